"""Moves of the server's AI seats. They get the same view as a bot, and use the same commit path."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from sergeant.errors import NotPlayingError, SergeantError, StaleTurnError
from sergeant.features.tables.jobs import SEARCH_LEVELS
from sergeant.features.tables.service import commits
from sergeant.features.tables.store import table_store
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.rules import turns
from sergeant.rules.actions import parse_action
from sergeant.rules.match import list_pending_seats
from sergeant.rules.players import AI_LEVELS
from sergeant.rules.table import ClockReading, LogEntry, Table, TableTransition, TurnAction
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table

type AiMove = tuple[int, TurnAction]
"""A seat and its action."""


def load_pending_turns(requested: Sequence[tuple[str, int]]) -> Iterator[tuple[int, Snapshot]]:
    """Yield the index in `requested` and the table of each (table id, turn) that is still open."""
    # Not `refresh_tables`: a clock may expire only on game time that a web process's heartbeat has confirmed.
    tables = table_store.load_live_tables(table_id for table_id, _ in requested)
    for index, (table_id, turn) in enumerate(requested):
        loaded = tables[table_id]
        if loaded.stored is not None and loaded.stored.table.turn == turn:
            yield index, Snapshot(loaded.stored.table, loaded.now)


def choose_moves(snapshot: Snapshot, choose: Callable[[str, TableView], Json], max_count: int) -> list[AiMove]:
    """Return the answer of each AI seat to the open turn, as `choose` gives it for the seat's level and view.

    Up to `max_count` moves in all, the turns that directly follow are answered too if they need no search, which saves
    each a job and a commit. Raises an IllegalActionError if `choose` breaks the rules.
    """
    table, now = snapshot.table, snapshot.now
    moves: list[AiMove] = []
    while ai_seat := _find_pending_ai_seat(table):
        seat, level = ai_seat
        if table.turn != snapshot.table.turn and (len(moves) >= max_count or level in SEARCH_LEVELS):
            break
        turn_action = TurnAction(table.turn, parse_action(choose(level, serialize_table(table, seat, now))))
        moves.append((seat, turn_action))
        table, _ = turns.apply_turn_action(table, now.game, seat, turn_action)
    return moves


def commit_moves(moves_by_table: Sequence[tuple[str, list[AiMove]]]) -> None:
    """Commit each table's moves, up to the first whose turn has passed. Raises any other SergeantError."""
    for result in commits.update_tables(
        [(table_id, partial(_apply_moves, moves)) for table_id, moves in moves_by_table]
    ):
        if isinstance(result, SergeantError):
            raise result


def _find_pending_ai_seat(table: Table) -> tuple[int, str] | None:
    for seat in list_pending_seats(table.match):
        if (player := table.seats[seat]) and player.kind == "ai":
            return seat, AI_LEVELS[player.id]
    return None


def _apply_moves(moves: list[AiMove], table: Table, now: ClockReading) -> TableTransition:
    entries: list[LogEntry] = []
    # Each move was chosen for the position after the previous one, so none applies once one is stale.
    with suppress(StaleTurnError, NotPlayingError):
        for seat, turn_action in moves:
            table, new_entries = turns.apply_turn_action(table, now.game, seat, turn_action)
            entries += new_entries
    return table, entries
