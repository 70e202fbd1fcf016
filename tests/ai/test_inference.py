import numpy as np
import pytest

from sergeant.ai import inference
from sergeant.ai.beliefs import get_layouts
from sergeant.ai.budgets import REVIEW_BUDGET
from sergeant.ai.inference import WeightedSamples, weight_samples
from sergeant.ai.observation import Observation
from sergeant.ai.search import Search
from sergeant.ai.weights import get_shipped_weights
from sergeant.rules.rulesets import RULESETS
from sergeant.simulation.conversion import load_match
from sergeant.simulation.state import create_states
from tests.ai.playing import VARIANTS, iterate_turns

POLICY = get_shipped_weights()["policy"]


def iterate_positions(variant, deal_count, sample_count):
    """Yield the actual state and samples from the belief network, at each third play of `hard`'s after the first."""
    for simulator, seat, action in iterate_turns(variant, seed=5, deal_count=deal_count, level="hard"):
        observation = Observation(simulator.get_view(seat))
        if action["type"] == "play" and len(observation.deal.plays) % 3 == 2:
            yield load_match(simulator.table.match), Search(observation, REVIEW_BUDGET).sample_states(sample_count)


def count_correct_cards(samples, actual):
    return np.bitwise_count(get_layouts(samples) & get_layouts(actual)).sum(axis=1)


@pytest.mark.parametrize("variant", VARIANTS)
def test_weighting_puts_more_cards_in_their_actual_location(variant):
    rng, gains = np.random.default_rng(0), []
    for actual, samples in iterate_positions(variant, deal_count=6, sample_count=200):
        weighted = weight_samples(POLICY, samples, rng)
        assert weighted.probabilities.sum() == pytest.approx(1)
        correct_count = count_correct_cards(weighted.states, actual) @ weighted.probabilities
        gains.append(correct_count - count_correct_cards(samples, actual).mean())
    assert np.mean(gains) > 0.05


def test_pruning_lowers_the_cost_and_adds_no_bias(monkeypatch):
    actual, samples = list(iterate_positions("sergeant-major", deal_count=1, sample_count=400))[8]
    pruned = [weight_samples(POLICY, samples, np.random.default_rng(seed)) for seed in range(30)]
    monkeypatch.setattr(inference, "_BATCH_SIZE", 48 * len(samples))
    exact = weight_samples(POLICY, samples, np.random.default_rng(0))
    expected, *estimates = (count_correct_cards(each.states, actual) @ each.probabilities for each in (exact, *pruned))
    assert len(exact.states) == len(samples)
    assert max(each.cost for each in pruned) < 0.9 * exact.cost
    assert np.mean(estimates) == pytest.approx(expected, abs=0.05)


def test_each_sample_is_drawn_in_proportion_to_its_probability():
    states = create_states(4, RULESETS["3-5-8"].rules)
    states["deal_number"] = np.arange(4)
    drawn = WeightedSamples(states, np.array([0.5, 0, 0.125, 0.375]), 0).draw_states(8, np.random.default_rng(0))
    assert np.bincount(drawn["deal_number"]).tolist() == [4, 0, 1, 3]
