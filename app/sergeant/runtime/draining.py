"""The switch that stops new matches before maintenance."""

from sergeant.storage.redis import database
from sergeant.storage.redis.shards import format_key

_SHARD = 0
KEY = format_key(_SHARD, "draining")


def is_draining() -> bool:
    """Return whether new matches are disabled. Raises StorageUnavailableError."""
    return bool(database.execute_command((_SHARD, ("EXISTS", KEY))))


def set_draining(draining: bool) -> None:
    """Disable or enable new matches, for all processes. Raises StorageUnavailableError."""
    database.execute_replicated_command((_SHARD, ("SET", KEY, "") if draining else ("DEL", KEY)))
