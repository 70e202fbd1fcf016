"""Request and response schemas of tables."""
