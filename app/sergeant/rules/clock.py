"""Clocks, the vote timeout, and their expiry. Times are game milliseconds."""

from msgspec.structs import replace

from sergeant.rules.scoring import Result, build_forfeit_result
from sergeant.rules.steps import EndMatch, ExpireVote
from sergeant.rules.table import Table, TableTransition, apply_steps
from sergeant.rules.value import Trio, replace_seat_value

VOTE_TIMEOUT_MS = 20_000
FIRST_MOVE_TIMEOUT_MS = 30_000
"""For each player's first move in a quick match, whatever their clock allows."""
IDLE_TIMEOUT_MS = 30 * 24 * 3_600_000


def get_running_seat(table: Table) -> int | None:
    """Return the seat whose clock is running, or None. An AI seat's clock never runs."""
    deal = table.match.deal
    if deal is None or deal.phase == "claim" or table.settings.clock is None:
        return None
    player = table.seats[deal.actor]
    return None if player is not None and player.kind == "ai" else deal.actor


def get_time_left(table: Table, now: int) -> Trio[int]:
    """Return each seat's remaining milliseconds at game time `now`, never below 0."""
    seat = get_running_seat(table)
    if seat is None or now <= table.turn_started_at:
        return table.time_left_ms
    return replace_seat_value(table.time_left_ms, seat, max(0, table.time_left_ms[seat] + table.turn_started_at - now))


def get_deadline(table: Table) -> int | None:
    """Return the game time at which the running clock or the vote expires, or None."""
    seat = get_running_seat(table)
    if seat is not None:
        if table.last_actions[seat] is None and table.origin.kind == "quick":
            return table.turn_started_at + min(table.time_left_ms[seat], FIRST_MOVE_TIMEOUT_MS)
        return table.turn_started_at + table.time_left_ms[seat]
    deal = table.match.deal
    return table.turn_started_at + VOTE_TIMEOUT_MS if deal is not None and deal.phase == "claim" else None


def get_expiry_time(table: Table) -> int | None:
    """Return the game time from which `apply_expired_deadline` changes `table`: its deadline or idle timeout."""
    deadline = get_deadline(table)
    if deadline is None and table.settings.clock is None and table.match.deal is not None:
        return table.turn_started_at + IDLE_TIMEOUT_MS
    return deadline


def apply_expired_deadline(table: Table, now: int) -> TableTransition:
    """Expire the vote or end the match if `now` has reached the expiry time. Otherwise return `table` unchanged."""
    deadline, deal = get_expiry_time(table), table.match.deal
    if deadline is None or now < deadline or deal is None:
        return table, []
    if deal.phase == "claim":
        table, entries = apply_steps(table, ExpireVote())
        return replace(table, turn=table.version, turn_started_at=now), entries
    return end_match(
        table, now, build_forfeit_result("timeout", deal.actor) if table.settings.clock else Result("abandoned", ())
    )


def end_match(table: Table, now: int, result: Result) -> TableTransition:
    """End the match at `now` with `result`, leaving the deal in progress unscored. A no-show makes it unrated."""
    if is_no_show(table, result):
        table = replace(table, origin=replace(table.origin, rated=False))
    return apply_steps(replace(table, time_left_ms=get_time_left(table, now)), EndMatch(result))


def is_no_show(table: Table, result: Result) -> bool:
    """Return whether `result` is a quick match's forfeit by a player who has made no move."""
    return (
        table.origin.kind == "quick" and result.forfeited is not None and table.last_actions[result.forfeited] is None
    )
