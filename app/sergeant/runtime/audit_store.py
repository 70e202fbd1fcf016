"""The audit log's Redis stream."""

import re

from msgspec import Struct, msgpack

from sergeant.rules.value import Json
from sergeant.storage.redis import database
from sergeant.storage.redis.shards import format_key

MAX_ENTRIES = 100_000

_SHARD = 0
_KEY = format_key(_SHARD, "audit")

is_entry_id = re.compile(r"[1-9][0-9]{0,14}-[0-9]{1,9}").fullmatch


class AuditEntry(Struct, frozen=True):
    id: str
    at: int
    fields: Json


def append_entry(fields: Json) -> str:
    """Append an entry and return its id. The oldest entries beyond `MAX_ENTRIES` are trimmed."""
    command = "XADD", _KEY, "MAXLEN", "~", MAX_ENTRIES, "*", "", msgpack.encode(fields)
    entry_id: bytes = database.execute_replicated_command((_SHARD, command))
    return entry_id.decode()


def delete_entry(entry_id: str) -> None:
    """Delete an entry, if it exists."""
    database.execute_replicated_command((_SHARD, ("XDEL", _KEY, entry_id)))


def list_newest_entries(before: str | None, limit: int) -> list[AuditEntry]:
    """Return up to `limit` entries older than the id `before`, newest first."""
    entries = database.execute_command(
        (_SHARD, ("XREVRANGE", _KEY, f"({before}" if before else "+", "-", "COUNT", limit))
    )
    return [
        AuditEntry(entry_id.decode(), int(entry_id.partition(b"-")[0]), msgpack.decode(encoded_fields))
        for entry_id, (_, encoded_fields) in entries
    ]
