"""Redis access: topology, commands, compare-and-swap, indexes, journals and pub/sub."""
