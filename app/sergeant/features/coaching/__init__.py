"""Hints, analyses, retries and the suggested level."""
