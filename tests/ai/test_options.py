"""The options that the networks choose from, and the cards that they can't see."""

import numpy as np
import pytest

from sergeant.ai.beliefs import compute_beliefs
from sergeant.ai.features import list_options
from sergeant.ai.networks import run_policy
from sergeant.ai.observation import Observation
from sergeant.ai.options import apply_options
from sergeant.ai.weights import get_shipped_weights
from sergeant.rules.notation import list_cards
from sergeant.simulation.conversion import load_match
from sergeant.simulation.sampling import sample_states
from sergeant.simulation.state import GIVE
from tests.ai.playing import VARIANTS, iterate_turns
from training.deals import DealGenerator
from training.self_play import sample_options


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_options_are_the_lowest_of_each_run_of_equivalent_cards(variant):
    for simulator, seat, _ in iterate_turns(variant, seed=2):
        observation = Observation(simulator.get_view(seat))
        if observation.turn_type == "play":
            legal = observation.legal_choices
            in_play = list_cards(legal | observation.unseen | (1 << observation.best_card + 1 >> 1))
            assert list_options(load_match(observation.match)).actions.tolist() == [
                card
                for card, lower in zip(in_play, [-1, *in_play], strict=False)
                if legal >> card & 1 and (lower // 13 != card // 13 or not legal >> lower & 1)
            ]


def test_the_policy_and_belief_networks_see_no_hidden_card_in_a_rollout():
    weights, rng = get_shipped_weights(), np.random.default_rng(0)
    generator, exchange_rules = DealGenerator(rng, 80), set()
    for _ in range(3):
        states, tables = generator.create_deals(), np.arange(80)
        while len(states):
            resampled = sample_states(states, states["actor"], 1, int(rng.integers(1 << 62)))
            assert len(states) < 80 or not np.array_equal(resampled["hands"], states["hands"])
            exchange_rules.update(states["has_pulls"][states["phase"] == GIVE].tolist())

            options, logits = run_policy(weights["policy"], states, {})
            assert np.array_equal(logits, run_policy(weights["policy"], resampled, {})[1])
            scores = [compute_beliefs(weights["belief"], batch, {}).scores for batch in (states, resampled)]
            assert np.array_equal(*scores)
            apply_options(states, options.actions[sample_options(rng, logits, options.starts)], False)
            states, tables = generator.remove_finished(states, tables)
    assert exchange_rules == {False, True}, "Both gives and pulls must be covered."
