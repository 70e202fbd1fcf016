"""Loads tables, and builds the writes that commit them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct, msgpack
from sqlalchemy import Connection

from sergeant.features.archive.store import matches, recent_ids
from sergeant.features.archive.store.matches import ArchivedMatch
from sergeant.features.archive.store.recent_ids import IdSource
from sergeant.features.tables.store import log, packed_logs, table_index, turn_index
from sergeant.features.tables.store.log import LogSegment
from sergeant.rules.events import Event, SequencedEvent
from sergeant.rules.match import list_pending_seats
from sergeant.rules.table import ClockReading, LogEntry, Table
from sergeant.rules.value import Value
from sergeant.rules.view_types import EventView
from sergeant.rules.views import serialize_event
from sergeant.storage.ids import is_id
from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.documents import ABSENT, ETAG_LENGTH, ConditionalWrite, decode_document, encode_document
from sergeant.storage.redis.game_time import load_with_time
from sergeant.storage.redis.shards import format_key, get_shard
from sergeant.storage.sql import transactions
from sergeant.storage.sql.engine import WRITE_TIMEOUT_S, ArchiveUnavailableError

# Long enough for a repeat of the request that created it to find it.
_DISSOLVED_TTL_S = 2 * 24 * 3600
_MAX_SEQ = 2**32


class StoredTable(Value, frozen=True):
    """A table with its open log segment, so that a move rewrites one small value however long the match is."""

    table: Table
    segment: LogSegment
    changed_at: int
    """The time of the latest event."""


class Snapshot(Struct, frozen=True, gc=False):
    """A table as it was at `now`."""

    table: Table
    now: ClockReading


class VersionedTable(Struct, frozen=True, gc=False):
    """The result of reading a table at `now`. `stored` is None if the table doesn't exist."""

    etag: bytes
    stored: StoredTable | None
    now: ClockReading
    is_archived: bool = False
    """If so, it has no etag, and `stored.segment` is empty."""


class CommitMessage(Struct, frozen=True, gc=False):
    """What a commit publishes to a table's subscribers. It follows the commit whose etag was `previous_etag`."""

    previous_etag: bytes
    etag: bytes
    snapshot: Snapshot
    events: list[SequencedEvent]
    public_events: list[EventView] | None
    """The events as every viewer sees them, or None if one has a private field."""
    pending_seats: list[int]


_decoder = msgpack.Decoder(StoredTable)
_message_decoder = msgpack.Decoder(tuple[bytes, ClockReading, list[Event]])
_encode = msgpack.Encoder().encode
_history_script = Script("time", "load_history")

_decode_cache: dict[bytes, tuple[bytes, StoredTable]] = {}
"""Documents and their values, by etag, since a written table is usually read twice soon after."""
_DECODE_CACHE_SIZE = 4096


def get_table_key(table_id: str) -> str:
    """Return the table's key, which is also the channel of its CommitMessages."""
    return format_key(get_shard(table_id), f"table:{table_id}")


def get_log_key(table_id: str) -> str:
    """Return the key of the list of the table's sealed log segments."""
    return format_key(get_shard(table_id), f"log:{table_id}")


def decode_table(blob: bytes) -> StoredTable:
    """Decode a table's document. Raises NewerFormatError if a later release wrote it."""
    cached = _decode_cache.get(blob[:ETAG_LENGTH])
    return cached[1] if cached and cached[0] == blob else _cache_decoded_table(blob, decode_document(blob, _decoder))


def load_tables(table_ids: Iterable[str]) -> dict[str, VersionedTable]:
    """Like `load_live_tables`, but from the archive too. Raises ArchiveUnavailableError only if it needs SQL."""
    tables = load_live_tables(table_ids)
    return tables | load_archived_tables(tables)


def load_reachable_tables(table_ids: Iterable[str]) -> dict[str, VersionedTable]:
    """Like `load_tables`, but while SQL is down an archived table is reported as missing."""
    tables = load_live_tables(table_ids)
    with suppress(ArchiveUnavailableError):
        tables |= load_archived_tables(tables)
    return tables


def load_archived_tables(live_tables: Mapping[str, VersionedTable]) -> dict[str, VersionedTable]:
    """Return those that the archive has, of the tables that `load_live_tables` didn't find."""
    missing_ids = [table_id for table_id, loaded in live_tables.items() if loaded.stored is None and is_id(table_id)]
    if not missing_ids:
        return {}
    archived = transactions.run_read(lambda connection: matches.load_matches(connection, missing_ids))
    return {table_id: _wrap_archived_match(match, live_tables[table_id].now) for table_id, match in archived.items()}


def load_table_for_creation(table_id: str, source: IdSource) -> VersionedTable:
    """Return the table with an id that is about to be created. Raises as `recent_ids.find_archived` does."""
    tables = load_live_tables([table_id])
    loaded = tables[table_id]
    if loaded.stored is not None:
        return loaded
    return (
        recent_ids.find_archived(table_id, source, loaded.now.wall, lambda: load_archived_tables(tables).get(table_id))
        or loaded
    )


def load_live_tables(table_ids: Iterable[str]) -> dict[str, VersionedTable]:
    """Return each table in Redis by its id, with its shard's time, without applying expired deadlines."""
    ids_by_shard: dict[int, list[str]] = {}
    for table_id in table_ids:
        ids_by_shard.setdefault(get_shard(table_id), []).append(table_id)
    commands = []
    for shard, shard_ids in ids_by_shard.items():
        prefix = format_key(shard, "table:")
        commands.append(load_with_time(shard, *[prefix + table_id for table_id in shard_ids]))
    tables = {}
    for shard_ids, (game, wall, blobs) in zip(ids_by_shard.values(), database.execute_commands(commands), strict=True):
        now = ClockReading(game, wall)
        for table_id, blob in zip(shard_ids, blobs, strict=True):
            tables[table_id] = _decode_versioned_table(blob, now)
    return tables


def load_history(table_id: str, first_seq: int, last_seq: int) -> tuple[VersionedTable, list[LogSegment]]:
    """Return the table from either store, and the log segments with its events from `first_seq` to `last_seq`."""
    command = _history_script(get_shard(table_id), get_table_key(table_id), get_log_key(table_id), first_seq, last_seq)
    game, wall, blob, sealed_blobs = database.execute_command(command)
    loaded = _decode_versioned_table(blob, ClockReading(game, wall))
    if loaded.stored is None:
        match = transactions.run_read(
            lambda connection: matches.load_matches(connection, [table_id], with_log=True).get(table_id)
        )
        if match is None:
            return loaded, []
        return _wrap_archived_match(match, loaded.now), packed_logs.select_segments(match.log, first_seq, last_seq)
    open_segment = loaded.stored.segment
    if open_segment.first_seq <= first_seq:
        return loaded, [open_segment]
    segments = [log.decode_segment(segment_blob) for segment_blob in sealed_blobs]
    return loaded, [*segments, open_segment] if open_segment.first_seq <= last_seq else segments


def iterate_histories(table_ids: Sequence[str]) -> Iterator[tuple[VersionedTable, list[LogSegment]]]:
    """Yield what `load_history` returns for each table's whole log, reading the archived ones in one query."""
    live_tables = load_live_tables(table_ids)
    missing_ids = [table_id for table_id, loaded in live_tables.items() if loaded.stored is None]
    archived = transactions.run_read(lambda connection: matches.load_matches(connection, missing_ids, with_log=True))
    for table_id in table_ids:
        if match := archived.get(table_id):
            yield (
                _wrap_archived_match(match, live_tables[table_id].now),
                packed_logs.select_segments(match.log, 1, _MAX_SEQ),
            )
        else:
            yield load_history(table_id, 1, _MAX_SEQ)


def build_table_write(loaded: VersionedTable, table: Table, entries: list[LogEntry]) -> ConditionalWrite:
    """Return the atomic write that stores `table`, logs `entries`, updates the indexes and notifies subscribers."""
    stored, now, shard = loaded.stored, loaded.now, get_shard(table.id)
    if stored is None:
        before, segment, seq, changed_at = None, LogSegment(1, now.wall), 0, now.wall
    else:
        before, segment, seq, changed_at = stored.table, stored.segment, stored.table.version, stored.changed_at
    at = max(now.wall, changed_at) if entries else changed_at
    segment, sealed = log.append_entries(segment, entries, seq, changed_at, at)

    table_key = format_key(shard, f"table:{table.id}")
    commands, channels = turn_index.build_update_commands(shard, before, table, now)
    for sealed_segment in sealed:
        commands.append(("RPUSH", get_log_key(table.id), log.encode_segment(sealed_segment)))
    is_in_play = before and before.match.deal and table.match.deal
    if before is None or before.seats is not table.seats or (not is_in_play and before.status != table.status):
        table_index.append_update_commands(commands, channels, shard, before, table, now)
        if table.dissolved:
            commands += ("EXPIRE", table_key, _DISSOLVED_TTL_S), ("EXPIRE", get_log_key(table.id), _DISSOLVED_TTL_S)
    elif before.match.last_deal is not table.match.last_deal:
        commands += table_index.build_new_deal_commands(shard, table, now)

    header = _encode((loaded.etag, now, [event for entry in entries for event in entry.events]))
    stored = StoredTable(table, segment, at)
    value = encode_document(stored)
    # Freeing the previous version now keeps the working set small enough for the processor's cache.
    _decode_cache.pop(loaded.etag, None)
    _cache_decoded_table(value, stored)
    return ConditionalWrite(table_key, loaded.etag, value, commands, len(header).to_bytes(4) + header, channels)


def update_archived_table(before: Table, after: Table) -> bool:
    """Replace a table in the archive, without changing its log. Return False if it is no longer `before`."""

    def update_if_unchanged(connection: Connection) -> bool:
        match = matches.load_matches(connection, [before.id]).get(before.id)
        if match is None or match.table != before:
            return False
        matches.update_match(connection, before, ArchivedMatch(after, match.finished_at))
        return True

    return transactions.run_write(update_if_unchanged, WRITE_TIMEOUT_S)


@lru_cache(maxsize=64)
def decode_commit_message(message: bytes) -> CommitMessage:
    """Decode a published commit. Cached, since all of a table's subscribers in a process get the same message."""
    end = 4 + int.from_bytes(message[:4])
    previous_etag, now, events = _message_decoder.decode(message[4:end])
    stored = decode_table(message[end:])
    first_seq = stored.table.version - len(events) + 1
    sequenced_events = [SequencedEvent(seq, stored.changed_at, event) for seq, event in enumerate(events, first_seq)]
    public_events = [serialize_event(item, None) for item in sequenced_events if not item.event.private_fields]
    return CommitMessage(
        previous_etag,
        message[end : end + ETAG_LENGTH],
        Snapshot(stored.table, now),
        sequenced_events,
        public_events if len(public_events) == len(events) else None,
        list_pending_seats(stored.table.match),
    )


def _decode_versioned_table(blob: bytes | None, now: ClockReading) -> VersionedTable:
    return VersionedTable(blob[:ETAG_LENGTH], decode_table(blob), now) if blob else VersionedTable(ABSENT, None, now)


def _wrap_archived_match(match: ArchivedMatch, now: ClockReading) -> VersionedTable:
    stored = StoredTable(match.table, LogSegment(match.table.version + 1, match.finished_at), match.finished_at)
    return VersionedTable(ABSENT, stored, now, is_archived=True)


def _cache_decoded_table(blob: bytes, stored: StoredTable) -> StoredTable:
    if len(_decode_cache) >= _DECODE_CACHE_SIZE:
        _decode_cache.clear()
    _decode_cache[blob[:ETAG_LENGTH]] = blob, stored
    return stored
