"""Feeds, streams and long polls, independent of their transport."""
