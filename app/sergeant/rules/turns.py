"""Answering a turn at a table."""

from msgspec.structs import replace

from sergeant.errors import NotPlayingError, StaleTurnError
from sergeant.rules import clock
from sergeant.rules.actions import Claim
from sergeant.rules.match import apply_step, list_pending_seats
from sergeant.rules.steps import Move
from sergeant.rules.table import LogEntry, Table, TableTransition, TurnAction
from sergeant.rules.value import replace_seat_value


def apply_turn_action(table: Table, now: int, seat: int, turn_action: TurnAction) -> TableTransition:
    """Apply the action of `seat` at game time `now`. A repeat of its latest action changes nothing.

    Raises NotPlayingError, StaleTurnError or an IllegalActionError, checked in that order.
    """
    if table.last_actions[seat] == turn_action:
        return table, []
    if table.match.deal is None:
        state = "hasn't started" if table.status == "waiting" else "is over"
        raise NotPlayingError(f"This match {state}.")
    if seat not in list_pending_seats(table.match):
        raise StaleTurnError("It isn't your turn. Read the table, and act when it has a `turn` for you.")
    if turn_action.turn != table.turn:
        raise StaleTurnError(f"Turn {turn_action.turn} isn't open. Read the table and answer turn {table.turn}.")

    step = Move(seat, turn_action.action)
    match, events = apply_step(table.match, step)
    version = table.version + len(events)

    time_left_ms = table.time_left_ms
    if table.settings.clock is not None and clock.get_running_seat(table) == seat:
        increment_ms = 0 if isinstance(turn_action.action, Claim) else 1000 * table.settings.clock.increment_s
        time_left_ms = replace_seat_value(time_left_ms, seat, clock.get_time_left(table, now)[seat] + increment_ms)

    # After one opponent accepts a claim, the other's turn and its deadline are unchanged.
    is_vote_pending = match.deal is not None and match.deal.accepted
    table = replace(
        table,
        match=match,
        version=version,
        turn=table.turn if is_vote_pending else version,
        turn_started_at=table.turn_started_at if is_vote_pending else max(now, table.turn_started_at),
        time_left_ms=time_left_ms,
        last_actions=replace_seat_value(table.last_actions, seat, turn_action),
    )
    return table, [LogEntry(step, events, match)]
