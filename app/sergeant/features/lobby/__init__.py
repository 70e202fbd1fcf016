"""Room routes, counts and feeds."""
