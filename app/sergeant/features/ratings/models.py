"""Skill estimates, and the rating that is shown for them.

Guests are free, so a result between players proves nothing by itself. Each player therefore has a second, verified
estimate, which caps their rating once it is firm. A match can raise it only to the verified rating of a player at the
table, or to what the player's own matches against two AI seats support. So no group of players can lift one of its
members above the best record that one of them has against the AI.
"""

import math
from collections.abc import Sequence

from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from sergeant.rules.value import SEATS, Value

POINTS_PER_MU = 40
FIRM_MATCH_COUNT = 10
"""The number of verified matches that ends the provisional period."""

AI_SKILLS = {"beginner": 17.0, "easy": 21.5, "medium": 25.0, "hard": 29.5, "expert": 30.5}
"""Each level's `mu`, from `benchmarks.ai`. It is constant, so that players can't move it by losing on purpose."""

# Unlike the default Plackett-Luce, it treats ties evenly, and every forfeit is a tie for first.
_MODEL = BradleyTerryFull()
# It sees only some of a player's matches, so it damps the reduction of `sigma` less than openskill's default.
_VERIFIED_MODEL = BradleyTerryFull(gamma=lambda *_: 0.75)
_INITIAL_POINTS = 1000
_AI_SIGMA = 2.0


class Estimate(Value, frozen=True):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def points(self) -> float:
        """A conservative lower bound on skill, so that a few wins don't put a new player first."""
        return _INITIAL_POINTS + POINTS_PER_MU * (self.mu - 3 * self.sigma)


class Rating(Estimate, frozen=True):
    matches: int = 0
    verified: Estimate = Estimate()
    verified_matches: int = 0
    against_ai: Estimate = Estimate()
    """From the player's own matches against two AI seats. If it could be inherited, a person could copy it to many
    guests, keep the luckiest, and repeat."""
    ai_matches: int = 0
    ledger_length: int = 0
    """The number of the player's entries in the ledger, voided ones included."""

    @property
    def is_firm(self) -> bool:
        return self.verified_matches >= FIRM_MATCH_COUNT

    @property
    def displayed(self) -> Estimate:
        """The estimate that is shown and ranked: once firm, the lower of the two."""
        return self.verified if self.is_firm and self.verified.points < self.points else self


class RatedMatch(Value, frozen=True):
    """All the input of one match's rating updates. Each tuple is indexed by seat."""

    ratings: tuple[Rating, ...]
    """Before the match."""
    ai_seats: tuple[int, ...]
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    forfeited: int | None = None


class LedgerRecord(Value, frozen=True):
    """A match that has been applied to ratings."""

    table_id: str
    ruleset: str
    player_ids: tuple[str | None, ...]
    """By seat. None where no rating changed."""
    match: RatedMatch


def get_ai_rating(level: str, match_count: int = 0) -> Rating:
    """Return the constant rating of an AI level."""
    mu = AI_SKILLS[level]
    return Rating(mu, _AI_SIGMA, match_count, Estimate(mu, _AI_SIGMA), FIRM_MATCH_COUNT)


def update_against_ai(estimate: Estimate, level: str, own_rank: int, ai_rank: int) -> Estimate:
    """Return `estimate` after a match in which its player had `own_rank`, and an AI of `level` had `ai_rank`."""
    return _update_estimate(_MODEL, estimate, [estimate, get_ai_rating(level)], (own_rank, ai_rank), 0)


def upgrade_rating(rating: Rating) -> Rating:
    """Return a stored rating in today's terms. One that was firm in release 1.0 stays firm, and keeps its points."""
    if rating.ledger_length or rating.matches < FIRM_MATCH_COUNT:
        return rating
    estimate = Estimate(rating.mu, rating.sigma)
    return replace(rating, verified=estimate, verified_matches=rating.matches)


def apply_match(rating: Rating, match: RatedMatch, seat: int) -> Rating:
    """Return what `match` makes of `rating` in `seat`, which takes the place of `match.ratings[seat]`."""
    player_opponents = [other for index, other in enumerate(match.ratings) if index not in (seat, *match.ai_seats)]
    is_complete = match.forfeited is None
    estimate = _update_estimate(_MODEL, rating, match.ratings, match.ranks, seat)
    if seat == match.forfeited:
        estimate = _keep_only_loss(rating, estimate)
    against_ai, ai_matches = rating.against_ai, rating.ai_matches
    if player_opponents:
        # An accomplice can also help to beat an AI seat, so one beside a player proves nothing.
        max_points = max(other.verified.points for other in player_opponents)
        max_count = max(math.inf if other.is_firm else other.verified_matches for other in player_opponents)
    else:
        against_ai, ai_matches = _update_verified(against_ai, match, seat), ai_matches + is_complete
        max_points, max_count = max(rating.verified.points, against_ai.points), ai_matches
    verified = rating.verified
    # This doesn't depend on who won, so it adds no bias.
    if max_points > verified.points or not player_opponents or seat == match.forfeited:
        verified = _limit_points(_update_verified(verified, match, seat), max(max_points, verified.points))
    verified_matches = rating.verified_matches + (is_complete and max_count > rating.verified_matches)
    return Rating(
        estimate.mu,
        estimate.sigma,
        rating.matches + 1,
        verified,
        verified_matches,
        against_ai,
        ai_matches,
        rating.ledger_length + 1,
    )


def _update_verified(before: Estimate, match: RatedMatch, seat: int) -> Estimate:
    estimates = [rating.verified for rating in match.ratings]
    if match.forfeited is None:
        return _update_estimate(_VERIFIED_MODEL, before, estimates, match.ranks, seat)
    if seat == match.forfeited:
        return _keep_only_loss(before, _update_estimate(_VERIFIED_MODEL, before, estimates, match.ranks, seat))
    # A forfeit proves nobody's skill, and doesn't spare the player who was behind the other.
    (other_seat,) = set(SEATS) - {seat, match.forfeited}
    if match.scores[seat] >= match.scores[other_seat]:
        return before
    return _keep_only_loss(
        before, _update_estimate(_VERIFIED_MODEL, before, [before, estimates[other_seat]], (2, 1), 0)
    )


def _update_estimate(
    model: BradleyTerryFull, before: Estimate, estimates: Sequence[Estimate], ranks: Sequence[int], seat: int
) -> Estimate:
    """`before` takes the place of `estimates[seat]`."""
    teams = [
        [model.rating(estimate.mu, estimate.sigma)] for estimate in (*estimates[:seat], before, *estimates[seat + 1 :])
    ]
    (updated,) = model.rate(teams, ranks=[float(rank) for rank in ranks])[seat]
    return Estimate(updated.mu, updated.sigma)


def _keep_only_loss(before: Estimate, after: Estimate) -> Estimate:
    """A smaller `sigma` could outweigh the lost `mu`, and make the points rise."""
    return Estimate(min(before.mu, after.mu), before.sigma)


def _limit_points(estimate: Estimate, max_points: float) -> Estimate:
    return Estimate(estimate.mu - max(0.0, estimate.points - max_points) / POINTS_PER_MU, estimate.sigma)
