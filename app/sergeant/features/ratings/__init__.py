"""Rating updates and leaderboards."""
