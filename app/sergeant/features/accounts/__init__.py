"""Guests, their tokens and their deletion."""
