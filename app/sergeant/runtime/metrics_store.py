"""Counters summed over every process."""

from collections.abc import Mapping

from msgspec import json

from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.shards import format_key

type MetricKey = str | tuple[str, ...]
"""A counter, alone or followed by its labels."""

_SHARD = 0

_counters_script = Script("counters")
_decode_name = json.Decoder(str | tuple[str, ...]).decode


def increment_counters(counts: Mapping[MetricKey, int]) -> None:
    """Add `counts` to the shared counters. Raises StorageUnavailableError."""
    pairs = [argument for name, count in counts.items() for argument in (json.encode(name), count)]
    with database.ignore_memory_limit():
        database.execute_command(_counters_script(_SHARD, counts.get("moves", 0), *pairs))


def read_counters() -> dict[MetricKey, int]:
    """Return every shared counter."""
    reply = database.execute_command((_SHARD, ("HGETALL", format_key(_SHARD, "totals"))))
    return {_decode_name(name): int(count) for name, count in zip(reply[::2], reply[1::2], strict=True)}


def read_move_rate() -> float:
    """Return the moves per second over the last ten seconds."""
    moves, seconds = database.execute_command(_counters_script(_SHARD))
    return float(moves / seconds)
