"""A tournament's state transitions, from its start through each round to its end. Times are wall milliseconds."""

from collections.abc import Container, Mapping
from random import Random

from msgspec.structs import replace

from sergeant.errors import ConflictError
from sergeant.features.tournaments.models import entries
from sergeant.features.tournaments.models.pairing import pair_round
from sergeant.features.tournaments.models.standings import compute_standings
from sergeant.features.tournaments.models.tournament import (
    MAX_START_DELAY_MS,
    Cancellation,
    CancellationReason,
    Round,
    TableResult,
    Tournament,
)
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.scoring import compute_ranks
from sergeant.rules.table import Table

DEFAULT_HUMAN_BREAK_S = 5


def start_tournament(tournament: Tournament, now: int) -> Tournament:
    """Start a waiting tournament. Raises ConflictError if it is cancelled or has no active entry."""
    if tournament.status == "cancelled":
        raise ConflictError("This tournament has been cancelled.")
    if tournament.status != "waiting":
        return tournament
    if not entries.list_active_player_ids(tournament):
        raise ConflictError("Nobody has entered this tournament yet.")
    return replace(tournament, status="playing", started_at=now, next_round_at=now)


def start_if_due(tournament: Tournament, now: int) -> Tournament:
    """Start a waiting tournament whose start time has come, or cancel it if it has no entries or has expired."""
    if tournament.status != "waiting" or now < (get_next_step_time(tournament, now) or 0):
        return tournament
    return (
        start_tournament(tournament, now)
        if tournament.config.starts_at and entries.list_active_player_ids(tournament)
        else cancel_tournament(tournament, "no_players" if tournament.config.starts_at else "expired", now)
    )


def cancel_tournament(tournament: Tournament, reason: CancellationReason, now: int) -> Tournament:
    """Return the tournament as cancelled, unchanged if it already is. Raises ConflictError if it has finished."""
    if tournament.status == "cancelled":
        return tournament
    if tournament.status == "finished":
        raise ConflictError("This tournament has finished.")
    return replace(tournament, status="cancelled", next_round_at=None, cancellation=Cancellation(reason, now))


def is_final(tournament: Tournament) -> bool:
    """Return whether it has ended and has every table's result, after which nothing changes it."""
    return tournament.ended and tournament.open_round is None


def get_next_step_time(tournament: Tournament, now: int) -> int | None:
    """Return when the tournament's job is next due, or None if it only waits for tables or has ended."""
    if tournament.status == "waiting":
        return tournament.config.starts_at or tournament.created_at + MAX_START_DELAY_MS
    if current_round := tournament.open_round:
        return now if tournament.ended or not current_round.opened else None
    return tournament.next_round_at


def start_next_round(
    tournament: Tournament, idle_ids: Container[str], departed_ids: Container[str], secret: str, now: int
) -> Tournament:
    """Pair the round that is due, skipping `idle_ids` and withdrawing `departed_ids`.

    The tournament ends if nobody is left to pair.
    """
    if tournament.next_round_at is None or now < tournament.next_round_at:
        return tournament
    tournament = entries.set_entry_status(tournament, departed_ids, "withdrawn")
    present = [row for row in compute_standings(tournament) if row.status == "active" and row.player_id not in idle_ids]
    if not present and tournament.rounds:
        return replace(tournament, status="finished", next_round_at=None)
    if not present:
        return cancel_tournament(tournament, "no_players", now)

    Random(f"{tournament.id}:{len(tournament.rounds)}").shuffle(present)
    ranked_ids = [row.player_id for row in sorted(present, key=lambda row: row.rank)]
    previous_tables = [round_table for round_ in tournament.rounds for round_table in round_.tables]
    config = tournament.config
    next_round = Round(
        pair_round(ranked_ids, previous_tables, AI_PLAYERS[config.ai].id), secret if config.duplicate else None
    )
    return replace(tournament, rounds=(*tournament.rounds, next_round), next_round_at=None)


def record_results(
    tournament: Tournament, round_number: int, results: Mapping[int, TableResult], now: int
) -> Tournament:
    """Mark round `round_number` as opened, and record `results` by table index. No-shows are withdrawn."""
    current_round = tournament.open_round
    if current_round is None or round_number != len(tournament.rounds):
        return tournament
    new_results = {index: result for index, result in results.items() if current_round.tables[index].result is None}
    tables = tuple(
        replace(round_table, result=new_results.get(index, round_table.result))
        for index, round_table in enumerate(current_round.tables)
    )
    current_round = replace(current_round, tables=tables, opened=True)
    tournament = replace(tournament, rounds=(*tournament.rounds[:-1], current_round))

    no_shows = {tables[index].seats[result.forfeited or 0] for index, result in new_results.items() if result.no_show}
    tournament = entries.set_entry_status(
        tournament, no_shows.intersection(entries.list_active_player_ids(tournament)), "withdrawn"
    )
    if not current_round.is_complete or tournament.ended:
        return tournament
    if round_number == tournament.config.rounds:
        return replace(tournament, status="finished")
    return replace(tournament, next_round_at=now + 1000 * _get_break_s(tournament))


def get_table_result(table: Table) -> TableResult | None:
    """Return the result of `table`, or None if it hasn't finished."""
    result, scores = table.match.result, table.match.scores
    if result is None:
        return None
    if not result.winners:
        return TableResult(scores, None)
    first, second, third = compute_ranks(result, scores)
    never_moved = result.forfeited is not None and table.last_actions[result.forfeited] is None
    return TableResult(scores, (first, second, third), result.forfeited, result.reason == "timeout" and never_moved)


def _get_break_s(tournament: Tournament) -> int:
    if tournament.config.break_s is not None:
        return tournament.config.break_s
    has_humans = any(entry.kind == "human" and entry.status == "active" for entry in tournament.entries)
    return DEFAULT_HUMAN_BREAK_S if has_humans else 0
