"""HTTP operations on history."""
