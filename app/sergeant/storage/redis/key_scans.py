"""Finds the store's keys by pattern. The broker's keys and those of other programs never match."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from sergeant.storage.redis import database
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import SHARDS, format_key

type Execute = Callable[[Sequence[Command]], list[Any]]
"""Sends commands to one server, and returns their replies."""

_SCAN_COUNT = 500
_PREFIXES = tuple(format_key(shard, "").encode() for shard in SHARDS)


def is_store_key(key: bytes) -> bool:
    """Return whether `key` belongs to one of the shards."""
    return key.startswith(_PREFIXES)


def scan_keys(execute: Execute, pattern: str = "*") -> Iterator[list[bytes]]:
    """Yield batches of one server's keys whose names, after the shard's prefix, match `pattern`. Keys may repeat."""
    cursor = None
    while cursor != b"0":
        ((cursor, keys),) = execute([("SCAN", cursor or 0, "MATCH", f"{{??}}:{pattern}", "COUNT", _SCAN_COUNT)])
        yield list(filter(is_store_key, keys))


def scan_store(pattern: str = "*") -> Iterator[tuple[int, list[bytes]]]:
    """Yield the batches of `scan_keys` from every primary, each with a shard of that primary."""
    for shard in database.list_primary_shards():
        yield from ((shard, keys) for keys in scan_keys(partial(_execute_on_shard, shard), pattern))


def delete_keys(pattern: str, kept_keys: Sequence[str] = ()) -> None:
    """Delete every key of the store that matches `pattern`, except `kept_keys`."""
    for shard, keys in scan_store(pattern):
        _execute_on_shard(shard, [("DEL", key) for key in keys if key.decode() not in kept_keys])


def _execute_on_shard(shard: int, commands: Sequence[Command]) -> list[Any]:
    return database.execute_commands([(shard, command) for command in commands])
