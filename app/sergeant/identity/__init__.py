"""Authentication, player lookup, presence and ban state."""
