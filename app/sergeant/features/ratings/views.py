"""Views of ratings and leaderboards."""

from typing import TypedDict

from sergeant.features.ratings.models import FIRM_MATCH_COUNT, Rating
from sergeant.pages import Page
from sergeant.rules.view_types import PlayerView


class RatingView(TypedDict):
    rating: int
    mu: float
    sigma: float
    matches: int
    provisional: bool
    matches_until_firm: int


class PlayerRatingView(RatingView):
    ruleset: str
    rank: int | None


class LandmarkView(RatingView):
    player: PlayerView


class LeaderView(LandmarkView):
    rank: int


class LeaderboardView(Page[LeaderView]):
    landmarks: list[LandmarkView]


def serialize_rating(rating: Rating) -> RatingView:
    """Return the view of `rating`."""
    estimate = rating.displayed
    return {
        "rating": round(estimate.points),
        "mu": round(estimate.mu, 3),
        "sigma": round(estimate.sigma, 3),
        "matches": rating.matches,
        "provisional": not rating.is_firm,
        "matches_until_firm": max(0, FIRM_MATCH_COUNT - rating.verified_matches),
    }
