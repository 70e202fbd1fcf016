"""Swiss and duplicate tournaments."""
