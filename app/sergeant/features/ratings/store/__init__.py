"""Ratings and leaderboards in Redis, and their ledger in SQL."""
