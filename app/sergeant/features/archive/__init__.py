"""Finished matches in SQL, and the means by which any finished document moves there from Redis."""
