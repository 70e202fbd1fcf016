"""The chaos run: bots and AI play while the service's processes are killed and paused. `scripts/chaos` starts it."""
