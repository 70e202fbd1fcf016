"""HTTP operations on tables."""
