"""Swiss tournaments at three-seat tables, as plain values and functions."""
