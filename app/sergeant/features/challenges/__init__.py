"""Invitations to a match, addressed to named players."""
