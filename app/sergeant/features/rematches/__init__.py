"""Rematch offers."""
