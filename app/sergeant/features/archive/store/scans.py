"""Finds the archived matches that a TableFilter selects. A page's cost doesn't depend on the archive's size."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Table, exists, select

from sergeant.features.archive.models import MAX_SCAN_LENGTH, Scan, TableFilter
from sergeant.features.archive.store.matches import load_totals
from sergeant.rules.players import AI_LEVELS
from sergeant.rules.rulesets import RULESETS
from sergeant.storage.sql.schema import matches, participants

type Condition = ColumnElement[bool]
type PositionRange = tuple[str, str | None]
"""The first position included, and the first one excluded or None."""


def scan_matches(connection: Connection, selection: TableFilter, positions: PositionRange, count: int) -> list[Scan]:
    """Return scans that together hold the newest `count` selected matches in `positions`, up to their horizons."""
    player_ids = [player_id for player_id in (selection.player_id, selection.opponent) if player_id is not None]
    indexed_ids = [player_id for player_id in player_ids if player_id not in AI_LEVELS]
    if selection.player_id in AI_LEVELS or any("\0" in text for text in (*player_ids, selection.room or "")):
        return []
    if len(indexed_ids) > 1:
        # The shorter history drives the scan.
        indexed_ids.sort(key=lambda player_id: load_totals(connection, player_id, include_private=True).matches)

    table = participants if indexed_ids else matches
    conditions = [_has_seat(table, player_id) for player_id in set(player_ids) - set(indexed_ids[:1])]
    if selection.rated is not None:
        conditions.append(table.c.rated == selection.rated)
    if indexed_ids:
        conditions += _list_participant_conditions(selection)
        return [scan_index(connection, table, [table.c.player_id == indexed_ids[0]], conditions, positions, count)]

    prefixes: list[list[Condition]] = [[]]
    if selection.scope == "listed" and selection.room is None:
        conditions.append(matches.c.room.is_not(None))
    if selection.ruleset or selection.room:
        room_prefix = [matches.c.room == selection.room] if selection.room else []
        prefixes = [
            [*room_prefix, matches.c.ruleset == ruleset] for ruleset in RULESETS if selection.ruleset in (None, ruleset)
        ]
    return [scan_index(connection, matches, prefix, conditions, positions, count) for prefix in prefixes]


def scan_index(
    connection: Connection,
    table: Table,
    prefix: Sequence[Condition],
    conditions: Sequence[Condition],
    positions: PositionRange,
    count: int,
) -> Scan:
    """Return the newest `count` positions that meet `conditions`, in the index that starts with `prefix`."""
    position, (start, stop) = table.c.position, positions
    newest_first = select(position).where(*prefix).order_by(position.desc())
    if stop is not None:
        newest_first = newest_first.where(position < stop)
    horizon = None
    if conditions:
        horizon = connection.scalar(newest_first.where(position >= start).offset(MAX_SCAN_LENGTH).limit(1))
    # One lower bound only: given two, SQLite ends its scan at the first and merely filters by the second.
    query = newest_first.where(position >= (horizon or start), *conditions).limit(count)
    return Scan(list(connection.scalars(query)), horizon)


def _list_participant_conditions(selection: TableFilter) -> list[Condition]:
    conditions: list[Condition] = [] if selection.includes_vacated else [participants.c.seated]
    if selection.ruleset:
        conditions.append(participants.c.ruleset == selection.ruleset)
    if selection.scope == "public":
        conditions.append(~participants.c.private)
    elif selection.scope == "listed":
        is_in_room = matches.c.room == selection.room if selection.room else matches.c.room.is_not(None)
        conditions.append(exists().where(matches.c.position == participants.c.position, is_in_room))
    return conditions


def _has_seat(table: Table, player_id: str) -> Condition:
    other = participants.alias()
    return exists().where(other.c.player_id == player_id, other.c.position == table.c.position, other.c.seated)
