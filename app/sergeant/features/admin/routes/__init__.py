"""HTTP operations for admins and probes."""
