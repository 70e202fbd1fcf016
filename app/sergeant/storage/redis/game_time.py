"""The game time and wall time of each shard, as `lua/time.lua` defines them."""

from sergeant.rules.table import ClockReading
from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.shards import SHARDS

HEARTBEAT_INTERVAL_S = 0.15
PAUSE_MS = 2000
"""Long enough for a refused client to wait for its Retry-After, and send its move again."""

load_with_time = Script("time", "load")
_heartbeat_script = Script("time", "heartbeat")
_pause_script = Script("time", "pause_clock")


def read_clock(shard: int) -> ClockReading:
    """Return the current time of `shard`. Raises StorageUnavailableError."""
    game, wall, _ = database.execute_command(load_with_time(shard))
    return ClockReading(game, wall)


def write_heartbeat() -> None:
    """Confirm game time on every shard, counting a long gap since the previous heartbeat as downtime."""
    # Replicated like a move, so that clocks don't run while moves can't be acknowledged.
    database.execute_replicated_commands(
        [_heartbeat_script(shard, int(HEARTBEAT_INTERVAL_S * 500), PAUSE_MS) for shard in SHARDS]
    )


def pause_clocks() -> None:
    """Stop game time on every shard for `PAUSE_MS`, whatever other processes' heartbeats, even if Redis is full."""
    with database.ignore_memory_limit():
        database.execute_commands([_pause_script(shard, PAUSE_MS) for shard in SHARDS])
