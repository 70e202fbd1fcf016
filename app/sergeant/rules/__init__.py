"""The game as plain values and functions: no I/O, no clock reads, no framework."""
