"""A player's notice feed."""
