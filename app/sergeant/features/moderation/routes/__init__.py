"""HTTP operations for moderation."""
