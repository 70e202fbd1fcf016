"""Profiles, match history and leaderboard routes."""
