"""Points, tie-breaks and ranks.

A seat earns from 0 to 2 points a round: twice the share of its rivals that it beats, with a tie as half a win. The
rivals are the other two at its table or, in duplicate, those who held the same seat at the other tables.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from sergeant.features.tournaments.models.tournament import EntryStatus, Round, TableResult, Tournament
from sergeant.rules.players import AI_LEVELS
from sergeant.rules.value import SEATS

AVERAGE_POINTS = 1.0
ABOVE_AVERAGE_POINTS = 1.2
"""In duplicate, for the two whose match a forfeit cut short, since it can't be compared."""

_DECIMALS = 3


class Award(Struct, frozen=True, gc=False):
    """What one seat earns in one round."""

    points: float
    score: float
    """The match score. In duplicate, less the mean of those who held the seat."""


class Standing(Struct, gc=False):
    """One player's row in the standings."""

    player_id: str
    status: EntryStatus
    rank: int = 1
    points: float = 0.0
    opponents_points: float = 0.0
    score: float = 0.0
    played: int = 0

    @property
    def sort_key(self) -> tuple[float, float, float]:
        return self.points, self.opponents_points, self.score


def compute_awards(round_: Round) -> list[list[Award] | None]:
    """Return the awards of each table's three seats, or None for a table whose awards aren't known yet."""
    results = [round_table.result for round_table in round_.tables]
    if round_.secret is None:
        return [_award_by_rank(result) if result else None for result in results]
    if not round_.is_complete:
        return [None] * len(results)
    complete_results = [result for result in results if result and _is_complete(result)]
    scores_by_seat = [sorted(result.scores[seat] for result in complete_results) for seat in SEATS]
    return [_award_by_seat(result, scores_by_seat) if result else None for result in results]


def compute_standings(tournament: Tournament) -> list[Standing]:
    """Return the rows by points, then opponents' points, then score. Players equal in all three share a rank."""
    rows = {entry.player_id: Standing(entry.player_id, entry.status) for entry in tournament.entries}
    opponents: defaultdict[str, list[str]] = defaultdict(list)
    scored_round_count = 0
    for round_ in tournament.rounds:
        scored_round_count += round_.is_complete
        for round_table, awards in zip(round_.tables, compute_awards(round_), strict=True):
            for player_id, award in zip(round_table.seats, awards or (), strict=False):
                if row := rows.get(player_id):
                    row.points = round(row.points + award.points, _DECIMALS)
                    row.score = round(row.score + award.score, _DECIMALS)
                    row.played += 1
                    opponents[player_id] += [other for other in round_table.seats if other != player_id]

    points = dict.fromkeys(AI_LEVELS, AVERAGE_POINTS * scored_round_count) | {
        player_id: row.points for player_id, row in rows.items()
    }
    for player_id, opponent_ids in opponents.items():
        rows[player_id].opponents_points = round(sum(points[other] for other in opponent_ids), _DECIMALS)

    ranked = [row for row in rows.values() if row.played or row.status == "active"]
    ranked.sort(key=lambda row: row.sort_key, reverse=True)
    for index, row in enumerate(ranked[1:], start=1):
        row.rank = ranked[index - 1].rank if row.sort_key == ranked[index - 1].sort_key else index + 1
    return ranked


def _is_complete(result: TableResult) -> bool:
    return result.ranks is not None and result.forfeited is None


def _award_by_rank(result: TableResult) -> list[Award]:
    if result.ranks is None:
        return [Award(AVERAGE_POINTS, 0)] * 3
    sorted_values = sorted(-rank for rank in result.ranks)
    return [
        Award(_compute_points(-rank, sorted_values), score)
        for rank, score in zip(result.ranks, result.scores, strict=True)
    ]


def _award_by_seat(result: TableResult, scores_by_seat: Sequence[Sequence[int]]) -> list[Award]:
    if result.forfeited is not None:
        return [Award(0.0 if seat == result.forfeited else ABOVE_AVERAGE_POINTS, 0) for seat in SEATS]
    if result.ranks is None or len(scores_by_seat[0]) < 2:
        return _award_by_rank(result)
    return [
        Award(_compute_points(score, sorted_values), round(score - fmean(sorted_values), _DECIMALS))
        for score, sorted_values in zip(result.scores, scores_by_seat, strict=True)
    ]


def _compute_points(value: int, sorted_values: Sequence[int]) -> float:
    """Return the points of `value` among `sorted_values`, which include it."""
    lower_count, lower_or_equal_count = bisect_left(sorted_values, value), bisect_right(sorted_values, value) - 1
    return round((lower_count + lower_or_equal_count) / (len(sorted_values) - 1), _DECIMALS)
