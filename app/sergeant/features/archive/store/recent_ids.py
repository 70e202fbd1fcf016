"""A Bloom filter of the ids that left Redis today or yesterday. It has a fixed size, however many there are.

It lets a derived id, such as that of an idempotency key, be created at most once even while SQL is down.
"""

from collections.abc import Callable
from hashlib import blake2b
from typing import Literal

from sergeant.storage.redis import database
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard
from sergeant.storage.sql.engine import ArchiveUnavailableError

type IdSource = Literal["random", "job", "request"]
"""What an id is derived from. A job repeats within minutes. A client may repeat a request at any time."""

_DAY_MS = 24 * 3_600_000
_BIT_COUNT = 2**17
_HASH_COUNT = 3


def build_add_commands(item_id: str, now: int) -> list[Command]:
    """Return the commands, on the id's shard, that add it to the filter."""
    day = now // _DAY_MS
    key = _get_filter_key(item_id, day)
    operations = [word for bit in _compute_bits(item_id) for word in ("SET", "u1", bit, 1)]
    return [("BITFIELD", key, *operations), ("PEXPIREAT", key, (day + 2) * _DAY_MS)]


def find_archived[T](item_id: str, source: IdSource, now: int, load_archived: Callable[[], T | None]) -> T | None:
    """Return the archived item with an id that is about to be created, or None. Avoids SQL where that is safe.

    Raises ArchiveUnavailableError only if SQL is down and a request's id may have been archived in the last day.
    """
    if source == "random" or (source == "job" and not _may_contain(item_id, now)):
        return None
    try:
        return load_archived()
    except ArchiveUnavailableError:
        if source == "request" and _may_contain(item_id, now):
            raise
        return None


def _may_contain(item_id: str, now: int) -> bool:
    operations = [word for bit in _compute_bits(item_id) for word in ("GET", "u1", bit)]
    keys = [_get_filter_key(item_id, now // _DAY_MS - age) for age in (0, 1)]
    return any(
        map(all, database.execute_commands([(get_shard(item_id), ("BITFIELD_RO", key, *operations)) for key in keys]))
    )


def _compute_bits(item_id: str) -> list[int]:
    digest = int.from_bytes(blake2b(item_id.encode(), digest_size=8).digest())
    return [digest // _BIT_COUNT**index % _BIT_COUNT for index in range(_HASH_COUNT)]


def _get_filter_key(item_id: str, day: int) -> str:
    return format_key(get_shard(item_id), f"archived:{day}")
