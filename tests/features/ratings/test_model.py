"""The conclusions of `benchmarks.ratings`, on smaller populations, and the invariants behind them."""

from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.ratings import measure_convergence, run_farming
from sergeant.features.ratings.models import Estimate, RatedMatch, Rating, apply_match, get_ai_rating

estimates = st.builds(Estimate, st.floats(0, 60), st.floats(1, 9))
ratings = st.builds(
    lambda estimate, verified, count: Rating(estimate.mu, estimate.sigma, count, verified, count),
    estimates,
    estimates,
    st.integers(0, 20),
)


@st.composite
def draw_match(draw, max_ai_count, forfeiters):
    """Seat 0 is always a player's."""
    ai_seats = (2, 1)[: draw(st.integers(0, max_ai_count))]
    seats = tuple(get_ai_rating("hard") if seat in ai_seats else draw(ratings) for seat in range(3))
    forfeited, scores = draw(forfeiters), draw(st.tuples(*[st.integers(-2, 2)] * 3))
    if forfeited is None:
        return RatedMatch(seats, ai_seats, tuple(1 + sum(other > own for other in scores) for own in scores), scores)
    return RatedMatch(seats, ai_seats, tuple(3 if seat == forfeited else 1 for seat in range(3)), scores, forfeited)


@pytest.mark.parametrize("prior_rounds", [0, 60])
def test_honest_players_converge_as_fast_as_without_verification(prior_rounds):
    options = {"ai_share": 0.3, "prior_rounds": prior_rounds, "player_count": 60, "checkpoints": (10, 30)}
    plain, verified = (
        [measure_convergence(model, seed, **options) for seed in range(2)] for model in ("plain", "verified")
    )

    def get_mean(runs, name):
        return fmean(value for run in runs for value in run[name])

    assert get_mean(verified, "mu_error") <= get_mean(plain, "mu_error")
    assert get_mean(verified, "rank_correlation") >= get_mean(plain, "rank_correlation") - 0.03
    assert not prior_rounds or max(run["matches_until_firm"] for run in verified) <= 13


@pytest.mark.parametrize("strategy", ["forfeits", "wins", "beside_ai", "tournament"])
@pytest.mark.parametrize("guest_count", [26, 200])
def test_fresh_guests_give_no_firm_rating(strategy, guest_count):
    assert run_farming("plain", 0, strategy, guest_count).is_firm
    assert run_farming("verified", 0, strategy, guest_count).verified_matches == 0


@pytest.mark.parametrize("strategy", ["ai_ratings", "wins_then_ai", "relayed_luck", "firm_guests"])
def test_farming_that_involves_the_ai_gains_little_or_nothing_over_honest_play(strategy):
    def get_mean_points(model, strategy):
        return fmean(run_farming(model, seed, strategy, 100).displayed.points for seed in range(3))

    assert get_mean_points("plain", strategy) > get_mean_points("plain", "honest") + 400
    assert get_mean_points("verified", strategy) < get_mean_points("verified", "honest") + 150


@given(draw_match(max_ai_count=1, forfeiters=st.none() | st.integers(0, 2)))
def test_no_match_with_two_players_raises_their_best_verified_rating_or_makes_the_first_one_firm(match):
    seats = [seat for seat in range(3) if seat not in match.ai_seats]
    before, after = (
        [match.ratings[seat] for seat in seats],
        [apply_match(match.ratings[seat], match, seat) for seat in seats],
    )

    assert max(rating.verified.points for rating in after) <= max(rating.verified.points for rating in before) + 1e-6
    assert any(rating.is_firm for rating in after) == any(rating.is_firm for rating in before)
    assert all(rating.displayed.points <= rating.verified.points for rating in after if rating.is_firm)


@given(draw_match(max_ai_count=2, forfeiters=st.none()).filter(lambda match: len(match.ai_seats) == 2))
def test_an_inherited_verified_rating_rises_only_as_far_as_the_players_own_record_against_the_ai(match):
    before = match.ratings[0]

    after = apply_match(before, match, 0)

    assert after.verified.points <= max(before.verified.points, after.against_ai.points) + 1e-6
    assert after.verified_matches == max(before.verified_matches, 1)


@given(draw_match(max_ai_count=2, forfeiters=st.just(0)))
def test_leaving_costs_at_least_as_much_as_coming_last(match):
    before, lost = match.ratings[0], RatedMatch(match.ratings, match.ai_seats, (3, 1, 1), (-2, 1, 1))

    after_leaving, after_losing = apply_match(before, match, 0), apply_match(before, lost, 0)

    assert after_leaving.displayed.points < before.displayed.points
    assert after_leaving.points <= after_losing.points + 1
    assert after_leaving.verified_matches == before.verified_matches


def test_an_accomplices_forfeit_does_not_spare_a_player_who_is_behind():
    strong = Rating(30, 2, 50, Estimate(30, 2), 50)
    match = RatedMatch((Rating(), strong, Rating()), (), (1, 1, 3), (-5, 5, 0), forfeited=2)

    assert apply_match(Rating(), match, 0).verified.points < Rating().verified.points
