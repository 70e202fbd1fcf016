"""Tables: the commit path, seats, moves, the log and records."""
