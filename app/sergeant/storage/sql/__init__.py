"""The SQL database that holds history: SQLite by default, or PostgreSQL."""
