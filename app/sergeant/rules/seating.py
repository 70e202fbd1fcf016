"""Creating a table, and taking and leaving its seats."""

from collections.abc import Container, Iterable

from msgspec.structs import replace

from sergeant.errors import AlreadySeatedError, TableFullError
from sergeant.rules import clock
from sergeant.rules.match import Match, MatchConfig
from sergeant.rules.players import Player
from sergeant.rules.scoring import Result, build_forfeit_result
from sergeant.rules.steps import LeaveSeat, StartMatch, TakeSeat
from sergeant.rules.table import ClockReading, Origin, Table, TableSettings, TableTransition, apply_steps
from sergeant.rules.value import SEATS, replace_seat_value

WAITING_TIMEOUT_MS = 30 * 60_000
"""A waiting table dissolves when all its players have been absent this long."""


def open_table(
    table_id: str,
    now: ClockReading,
    config: MatchConfig,
    settings: TableSettings,
    players: Iterable[Player],
    origin: Origin,
) -> TableTransition:
    """Return a new table with `players` seated in order. At a hosted table the first of them is the host."""
    initial_ms = 1000 * settings.clock.initial_s if settings.clock else 0
    host = 0 if origin.kind == "hosted" else None
    table = Table(
        table_id,
        now.wall,
        settings,
        Match(config),
        origin,
        host=host,
        time_left_ms=(initial_ms, initial_ms, initial_ms),
    )
    entries = []
    for player in players:
        table, seat_entries = take_seat(table, now.game, player)
        entries += seat_entries
    return table, entries


def take_seat(table: Table, now: int, player: Player) -> TableTransition:
    """Seat `player` in the lowest free seat, and start the match if it was the last.

    Raises AlreadySeatedError or TableFullError.
    """
    if player.kind != "ai" and table.get_seat(player.id) is not None:
        raise AlreadySeatedError("You already have a seat at this table.")
    if table.status != "waiting":
        raise TableFullError("All three seats are taken. Join another table, or create one.")
    seat = table.seats.index(None)
    table = replace(table, seats=replace_seat_value(table.seats, seat, player))
    if None in table.seats:
        return apply_steps(table, TakeSeat(seat, player))
    table, entries = apply_steps(table, TakeSeat(seat, player), StartMatch())
    return replace(table, turn=table.version, turn_started_at=now), entries


def take_seat_evicting(table: Table, now: int, player: Player, absent_ids: Container[str]) -> TableTransition:
    """Call `take_seat` after freeing the seats of `absent_ids`, so that no clock starts on an absent player."""
    entries, host = [], table.host
    for seat, other in enumerate(table.seats):
        if other and other.id in absent_ids:
            table, leave_entries = _free_seat(table, seat)
            entries += leave_entries
    table, seat_entries = take_seat(table, now, player)
    if host is not None and table.host is None:
        table = replace(table, host=table.get_seat(player.id))
    return table, entries + seat_entries


def leave_table(table: Table, now: int, seat: int) -> TableTransition:
    """Free `seat` at a waiting table, or forfeit a match in progress. A table left with only AI seats dissolves."""
    if table.seats[seat] is None or table.status == "finished":
        return table, []
    if table.status == "playing":
        return clock.end_match(table, now, build_forfeit_result("left", seat))
    table, entries = _free_seat(table, seat)
    if table.host is not None:
        return table, entries
    table, end_entries = clock.end_match(table, now, Result("abandoned", ()))
    return table, entries + end_entries


def dissolve_table(table: Table, now: int) -> TableTransition:
    """Free every seat of a waiting table that isn't an AI's, which ends it as abandoned."""
    entries = []
    for seat in SEATS:
        if not table.is_ai(seat):
            table, leave_entries = leave_table(table, now, seat)
            entries += leave_entries
    return table, entries


def _free_seat(table: Table, seat: int) -> TableTransition:
    """If `seat` was the host's, the next human or bot becomes the host, or else nobody."""
    player = table.seats[seat]
    assert player is not None
    table = replace(table, seats=replace_seat_value(table.seats, seat, None))
    if table.host in (seat, None):
        other_seats = (seat + 1) % 3, (seat + 2) % 3
        table = replace(
            table, host=next((other for other in other_seats if table.seats[other] and not table.is_ai(other)), None)
        )
    return apply_steps(table, LeaveSeat(seat, player))
