"""The HTTP framework and the schemas that features share. It has no routes."""
