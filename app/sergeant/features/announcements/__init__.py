"""Messages from the admins to everyone."""
