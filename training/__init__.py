"""Trains the weights that `sergeant.ai` ships. Run `python -m training --help`."""
