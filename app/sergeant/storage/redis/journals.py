"""Journals: capped logs of numbered entries, for chat, a room's changes and a player's notices."""

import struct
from typing import Literal

from msgspec import Struct, msgpack

from sergeant.rules.value import Json
from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.documents import FORMAT_VERSION, decode_document
from sergeant.storage.redis.shards import format_key, get_key_shard, get_shard

_HEADER = struct.Struct(">xdd")
_DEDUPLICATION_WINDOW = 100
_DAY_S = 24 * 3600

_decoder = msgpack.Decoder(dict)
_append_script = Script("time", "permissions", "journal_append")
_range_script = Script("journal_range")


class Journal(Struct, frozen=True):
    key: str
    """Also the channel on which each append publishes a unique message."""
    max_count: int
    ttl_s: int = 0
    """The time to live after the latest append, or 0 for no expiry."""


class JournalEntry(Struct, frozen=True):
    seq: int
    at: int
    body: Json
    """Empty after `clear_entry`."""


class JournalPage(Struct, frozen=True):
    """A range of entries, and the journal's first and last seq. Both are 0 while it is empty."""

    first_seq: int
    last_seq: int
    entries: list[JournalEntry]


def get_room_journal(room_id: str) -> Journal:
    """Return the journal of a room's changes."""
    return Journal(format_key(get_shard(room_id), f"room:{room_id}"), 1000)


def get_room_chat_journal(room_id: str) -> Journal:
    """Return the journal of a room's chat messages."""
    return Journal(format_key(get_shard(room_id), f"room-chat:{room_id}"), 500)


def get_table_chat_journal(table_id: str) -> Journal:
    """Return the journal of a table's chat messages."""
    return Journal(format_key(get_shard(table_id), f"chat:{table_id}"), 500, 7 * _DAY_S)


def get_tournament_list_journal() -> Journal:
    """Return the journal of changes to all tournaments."""
    return Journal(format_key(0, "tournament-list"), 100, _DAY_S)


def get_inbox_journal(player_id: str) -> Journal:
    """Return the journal of a player's notices."""
    return Journal(format_key(get_shard(player_id), f"inbox:{player_id}"), 200, 3600)


def append_entry(
    journal: Journal, body: Json, *, deduplicate: bool = False, request_id: str | None = None
) -> JournalEntry:
    """Append `body` and return its entry.

    An earlier entry is returned instead if it has the same `request_id`, or, with `deduplicate`, is recent and has the
    same body.
    """
    return _decode_entry(
        database.execute_replicated_command(_build_append_command(journal, body, deduplicate, request_id))
    )


def append_entries(entries: list[tuple[Journal, Json]], *, deduplicate: bool = False) -> None:
    """Append each body to its journal, as `append_entry` does, in one round trip."""
    database.execute_replicated_commands(
        [_build_append_command(journal, body, deduplicate, None) for journal, body in entries]
    )


def read_entries_after(journal: Journal, seq: int, max_count: int) -> JournalPage:
    """Return up to `max_count` entries after `seq`, or the first entries if the journal doesn't contain `seq`."""
    return _run_range_script(journal, "after", seq, max_count)


def read_entries_before(journal: Journal, seq: int, max_count: int) -> JournalPage:
    """Return up to `max_count` entries that immediately precede `seq`."""
    return _run_range_script(journal, "before", seq, max_count)


def clear_entry(journal: Journal, seq: int) -> bool:
    """Erase the body of entry `seq`, and return whether the entry exists."""
    return bool(_run_range_script(journal, "clear", seq, 1).entries)


def _build_append_command(
    journal: Journal, body: Json, deduplicate: bool, request_id: str | None
) -> database.ShardCommand:
    idempotency_key = f"{journal.key}:request:{request_id}" if request_id else ""
    entry = (
        FORMAT_VERSION.to_bytes(),
        msgpack.encode(body),
        _DEDUPLICATION_WINDOW if deduplicate else 0,
        idempotency_key,
    )
    channel = journal.key + database.get_topology().channel_suffix
    return _append_script(get_key_shard(journal.key), journal.key, journal.max_count, journal.ttl_s, *entry, channel)


def _run_range_script(
    journal: Journal, mode: Literal["after", "before", "clear"], seq: int, max_count: int
) -> JournalPage:
    execute = database.execute_replicated_command if mode == "clear" else database.execute_command
    first_seq, last_seq, blobs = execute(_range_script(get_key_shard(journal.key), journal.key, mode, seq, max_count))
    return JournalPage(first_seq, last_seq, [_decode_entry(blob) for blob in blobs])


def _decode_entry(blob: bytes) -> JournalEntry:
    seq, at = _HEADER.unpack_from(blob)
    return JournalEntry(
        int(seq), int(at), decode_document(blob, _decoder, _HEADER.size) if len(blob) > _HEADER.size else {}
    )
