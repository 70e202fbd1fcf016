"""The typed responses of tournaments."""

import time
from collections.abc import Mapping
from typing import Literal, TypedDict

from sergeant.features.tournaments.models.entries import list_active_player_ids
from sergeant.features.tournaments.models.standings import Standing, compute_awards
from sergeant.features.tournaments.models.tournament import (
    Cancellation,
    CancellationReason,
    EntryStatus,
    Tournament,
    TournamentStatus,
)
from sergeant.features.tournaments.store import derive_table_id
from sergeant.rules.times import format_timestamp
from sergeant.rules.view_types import ClockView, HouseRulesView, PlayerView, RulesView
from sergeant.rules.views import serialize_clock, serialize_table_rules


class CancellationView(TypedDict):
    reason: CancellationReason
    at: str


class TournamentSummaryView(TypedDict):
    name: str
    ruleset: str
    rules: RulesView
    house_rules: HouseRulesView
    rounds: int
    deals_per_round: int
    clock: ClockView | None
    duplicate: bool
    players: Literal["all", "humans", "bots"]
    entry: Literal["open", "approval"]
    late_entry: bool
    starts_at: str | None
    break_s: int | None
    ai: str
    id: str
    version: int
    status: TournamentStatus
    organiser: PlayerView
    created_at: str
    rated: bool
    round: int
    next_round_at: str | None
    entrants: int
    applicants: int
    cancellation: CancellationView | None


class StandingView(TypedDict):
    rank: int
    player: PlayerView
    points: float
    opponents_points: float
    score: float
    played: int
    status: EntryStatus


class OwnEntryView(TypedDict):
    status: EntryStatus
    table: str | None
    sitting_out: bool


class TournamentView(TournamentSummaryView):
    standings: list[StandingView]
    you: OwnEntryView | None


class EntryView(TypedDict):
    player: PlayerView
    status: EntryStatus


class RoundTableView(TypedDict):
    id: str
    round: int
    players: list[PlayerView]
    finished: bool
    scores: list[int] | None
    points: list[float] | None


def serialize_summary(tournament: Tournament, organiser: PlayerView) -> TournamentSummaryView:
    """Return the tournament without its standings."""
    config = tournament.config
    rules, house_rules = serialize_table_rules(config.ruleset, config.rules)
    return {
        "name": config.name,
        "ruleset": config.ruleset,
        "rules": rules,
        "house_rules": house_rules,
        "rounds": config.rounds,
        "deals_per_round": config.deals_per_round,
        "clock": serialize_clock(config.clock),
        "duplicate": config.duplicate,
        "players": config.players,
        "entry": config.entry,
        "late_entry": config.late_entry,
        "starts_at": _format_optional_time(config.starts_at),
        "break_s": config.break_s,
        "ai": config.ai,
        "id": tournament.id,
        "version": tournament.version,
        "status": tournament.status,
        "organiser": organiser,
        "created_at": format_timestamp(tournament.created_at),
        "rated": tournament.is_rated(int(time.time() * 1000)),
        "round": len(tournament.rounds),
        "next_round_at": _format_optional_time(tournament.next_round_at),
        "entrants": len(list_active_player_ids(tournament)),
        "applicants": sum(entry.status == "pending" for entry in tournament.entries),
        "cancellation": _serialize_cancellation(tournament.cancellation) if tournament.cancellation else None,
    }


def serialize_standing(row: Standing, player: PlayerView) -> StandingView:
    """Return one row of the standings."""
    return {
        "rank": row.rank,
        "player": player,
        "points": row.points,
        "opponents_points": row.opponents_points,
        "score": row.score,
        "played": row.played,
        "status": row.status,
    }


def serialize_own_entry(tournament: Tournament, player_id: str | None) -> OwnEntryView | None:
    """Return the player's entry with the table where they are playing, or None if they haven't entered."""
    entry, current_round = tournament.get_entry(player_id), tournament.open_round
    if entry is None:
        return None
    if current_round is None:
        return {"status": entry.status, "table": None, "sitting_out": False}
    for index, round_table in enumerate(current_round.tables):
        if player_id in round_table.seats:
            is_playing = current_round.opened and not round_table.result
            table_id = derive_table_id(tournament.id, len(tournament.rounds), index) if is_playing else None
            return {"status": entry.status, "table": table_id, "sitting_out": False}
    return {"status": entry.status, "table": None, "sitting_out": entry.status == "active"}


def serialize_round_tables(
    tournament: Tournament, round_number: int, player_views: Mapping[str, PlayerView]
) -> list[RoundTableView]:
    """Return the tables of a round. Scores are omitted until their awards are known."""
    round_ = tournament.rounds[round_number - 1]
    return [
        {
            "id": derive_table_id(tournament.id, round_number, index),
            "round": round_number,
            "players": [player_views[player_id] for player_id in round_table.seats],
            "finished": round_table.result is not None,
            "scores": list(round_table.result.scores) if awards and round_table.result else None,
            "points": [award.points for award in awards] if awards else None,
        }
        for index, (round_table, awards) in enumerate(zip(round_.tables, compute_awards(round_), strict=True))
    ]


def _serialize_cancellation(cancellation: Cancellation) -> CancellationView:
    return {"reason": cancellation.reason, "at": format_timestamp(cancellation.at)}


def _format_optional_time(ms: int | None) -> str | None:
    return None if ms is None else format_timestamp(ms)
