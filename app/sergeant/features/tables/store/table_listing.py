"""Lists tables from Redis and the archive as one sequence, newest first."""

from sergeant.features.archive.models import Scan, TableFilter, merge_scans
from sergeant.features.archive.store import scans
from sergeant.features.archive.store.scans import PositionRange
from sergeant.features.tables.store import table_index, table_store
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.table import STATUSES
from sergeant.storage.ids import ID_LENGTH
from sergeant.storage.redis import indexes
from sergeant.storage.sql import transactions

_MAX_LIVE_SCAN_LENGTH = 500
_MAX_TIME = 16**11 - 1


def list_table_ids(selection: TableFilter, cursor: str | None, limit: int) -> tuple[list[str], str | None]:
    """Return up to `limit` ids of the selected tables, and the next cursor or None.

    A filter that few tables pass can give a short or empty page with a cursor. Raises ValidationError for a malformed
    cursor, and ArchiveUnavailableError if finished tables are selected and SQL is down.
    """
    indexes.validate_cursor(cursor)
    stops = [stop for stop in (cursor, _format_time(selection.until)) if stop]
    positions = _format_time(selection.since) or "", min(stops, default=None)
    # Redis is read first: a table that is archived in between is then found twice, rather than not at all.
    table_scans = [_scan_live_tables(selection, positions, limit + 1)]
    if selection.status in (None, "finished"):
        table_scans += transactions.run_read(
            lambda connection: scans.scan_matches(connection, selection, positions, limit + 1)
        )
    return merge_scans(table_scans, limit)


def _scan_live_tables(selection: TableFilter, positions: PositionRange, count: int) -> Scan:
    needs_tables = (selection.rated, selection.opponent, selection.ruleset) != (None, None, None)
    if selection.scope == "listed":
        needs_tables = (selection.rated, selection.opponent) != (None, None)
    max_count = max(count, _MAX_LIVE_SCAN_LENGTH) if needs_tables else count
    members = indexes.list_newest_members(_list_index_names(selection), positions[1], max_count)
    members = [member for member in members if member >= positions[0]]
    if not needs_tables:
        return Scan(members)
    tables = table_store.load_live_tables(member[-ID_LENGTH:] for member in members)
    accepted = [
        member
        for member in members
        if (stored := tables[member[-ID_LENGTH:]].stored) and selection.accepts(stored.table)
    ]
    return Scan(accepted, members[-1] if len(members) == max_count else None)


def _list_index_names(selection: TableFilter) -> list[str]:
    player_id, statuses = selection.player_id, [selection.status] if selection.status else STATUSES
    if selection.scope == "listed":
        rulesets = [selection.ruleset] if selection.ruleset else RULESETS
        room = selection.room or table_index.ANY_ROOM
        return [table_index.get_public_index(room, status, ruleset) for status in statuses for ruleset in rulesets]
    if player_id is None:
        return [name for status in statuses for name in table_index.list_status_indexes(status)]
    if selection.scope == "public":
        return [table_index.get_player_index(player_id, status) for status in statuses]
    if selection.includes_vacated:
        return table_index.list_player_history_indexes(player_id)
    return table_index.list_player_indexes(player_id, statuses)


def _format_time(time_ms: int | None) -> str | None:
    return None if time_ms is None else indexes.format_member(min(max(0, time_ms), _MAX_TIME), "")
