"""Use cases of history."""
