"""The typed responses of profiles."""

from typing import TypedDict

from sergeant.features.archive.models import Statistics
from sergeant.features.ratings.views import PlayerRatingView
from sergeant.rules.view_types import PlayerView


class StatisticsView(TypedDict):
    matches: int
    wins: int
    forfeits: int
    deals: int
    score: int


class ProfileView(PlayerView):
    created_at: str | None
    online: bool
    statistics: StatisticsView | None
    ratings: list[PlayerRatingView]


def serialize_statistics(totals: Statistics) -> StatisticsView:
    """Return `totals` as the `statistics` of a profile."""
    return {
        "matches": totals.matches,
        "wins": totals.wins,
        "forfeits": totals.forfeits,
        "deals": totals.deals,
        "score": totals.score,
    }
