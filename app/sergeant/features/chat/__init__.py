"""Room and table chat."""
