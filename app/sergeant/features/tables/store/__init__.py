"""Redis keys and queries of tables."""
