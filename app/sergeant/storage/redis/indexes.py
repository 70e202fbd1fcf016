"""Secondary indexes: a sorted set per shard whose members sort by creation time, so that a member is also a cursor."""

import re
from collections.abc import Iterable
from heapq import nlargest
from itertools import batched

from sergeant.errors import ValidationError
from sergeant.storage.ids import ID_LENGTH
from sergeant.storage.redis import database
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import SHARDS, format_key

is_member = re.compile(f"[0-9a-f]{{11}}[a-z2-7]{{{ID_LENGTH}}}").fullmatch


def format_member(created_at: int, item_id: str) -> str:
    """Return the index member of an item created at `created_at` ms."""
    return f"{created_at:011x}{item_id}"


def build_reindex_commands(shard: int, member: str, old_indexes: set[str], new_indexes: set[str]) -> list[Command]:
    """Return the commands that move `member` from `old_indexes` to `new_indexes`."""
    removals: list[Command] = [("ZREM", format_key(shard, name), member) for name in old_indexes - new_indexes]
    return [*removals, *(("ZADD", format_key(shard, name), 0, member) for name in new_indexes - old_indexes)]


def validate_cursor(cursor: str | None) -> None:
    """Raise ValidationError unless `cursor` is empty or has the form of a member."""
    if cursor and not is_member(cursor):
        raise ValidationError.from_field("cursor", "Must be the `next` of an earlier page.")


def list_newest_members(index_names: Iterable[str], before: str | None, count: int) -> list[str]:
    """Return the greatest `count` members of the indexes that sort before `before`, in descending order."""
    start = f"({before}" if before else "+"
    commands = [
        (shard, ("ZRANGE", format_key(shard, name), start, "-", "BYLEX", "REV", "LIMIT", 0, count))
        for name in index_names
        for shard in SHARDS
    ]
    members = {member for members in database.execute_commands(commands) for member in members}
    return [member.decode() for member in nlargest(count, members)]


def list_newest_ids(index_names: Iterable[str], cursor: str | None, limit: int) -> tuple[list[str], str | None]:
    """Return up to `limit` ids from the union of the indexes, newest first, and the next cursor or None.

    Raises ValidationError if `cursor` is malformed.
    """
    validate_cursor(cursor)
    members = list_newest_members(index_names, cursor, limit + 1)
    return [member[-ID_LENGTH:] for member in members[:limit]], members[limit - 1] if len(members) > limit else None


def list_all_ids(index_names: Iterable[str]) -> list[str]:
    """Return every id in the indexes, newest first."""
    return list_newest_ids(index_names, None, 2**31)[0]


def count_members(index_names: Iterable[str]) -> int:
    """Return the total size of the indexes, over all shards."""
    return sum(count_members_by_index(index_names))


def count_members_by_index(index_names: Iterable[str]) -> list[int]:
    """Return the size of each index, over all shards."""
    counts = database.execute_commands(
        [(shard, ("ZCARD", format_key(shard, name))) for name in index_names for shard in SHARDS]
    )
    return [sum(shard_counts) for shard_counts in batched(counts, len(SHARDS), strict=True)]
