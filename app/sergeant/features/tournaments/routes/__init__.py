"""HTTP operations on tournaments."""
