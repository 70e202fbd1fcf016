"""Trains the belief network, by maximum likelihood on the finished policy's self-play."""

from collections.abc import Sequence

import numba
import numpy as np

from sergeant.ai.beliefs import FIRST_LENGTH_SCORE, compute_beliefs, draw_layouts, get_layouts
from sergeant.ai.layers import Floats
from sergeant.ai.networks import Activations, Weights, run_policy
from sergeant.ai.options import apply_options, get_equivalent_cards, get_options
from sergeant.rules.cards import count_cards, filter_suit, get_lowest_card
from sergeant.simulation.engine import get_legal_actions
from sergeant.simulation.randomness import draw_card
from sergeant.simulation.sampling import sample_states
from sergeant.simulation.state import DISCARD, TRUMP, Integers, States, concatenate_states
from training.deals import DealGenerator
from training.gradients import Optimizer, compute_belief_gradients
from training.self_play import sample_options

DEALS_PER_ROUND = 1024
BATCH_SIZE = 1024
LEARNING_RATE = 0.003
INVERSE_TEMPERATURES = (1.0, 0.7, 0.4, 0.15)
"""Each seat draws one, so that the beliefs don't assume that an opponent plays as the policy does."""


def train_beliefs(networks: dict[str, Weights], rng: np.random.Generator, schedule: Sequence[float]) -> str:
    """Improve the belief network in place, and return the last round's statistics.

    `schedule` has a progress from 0 to 1 for each round, which lowers the learning rate.
    """
    weights, generator = networks["belief"], DealGenerator(rng, DEALS_PER_ROUND)
    optimizer = Optimizer(weights)
    for progress in schedule:
        turns = _collect_turns(networks["policy"], generator)
        correct_count = card_count = 0
        # Turns of one deal are strongly correlated, so half of them suffice.
        for batch in np.array_split(rng.permutation(len(turns))[::2], max(1, len(turns) // BATCH_SIZE // 2)):
            activations: Activations = {}
            states = turns.take(batch)
            beliefs = compute_beliefs(weights, states, activations)
            samples = sample_states(states, states["actor"], 1, int(rng.integers(1 << 62)))
            sampled, actual = draw_layouts(beliefs, samples, rng), get_layouts(states)
            d_scores = np.zeros_like(beliefs.scores)
            _add_score_counts(sampled, 1.0, d_scores)
            _add_score_counts(actual, -1.0, d_scores)
            gradients = compute_belief_gradients(weights, activations, d_scores.reshape(4 * len(states), -1))
            optimizer.apply_gradients(gradients, LEARNING_RATE * (1 - progress))
            correct_count += int(np.bitwise_count(sampled & actual).sum())
            card_count += int(np.bitwise_count(actual).sum())
    return f"{correct_count / card_count:.2%} of sampled cards in their actual location"


def _collect_turns(policy: Weights, generator: DealGenerator) -> States:
    """Play a round, and return the states at which a turn starts with the hands fully dealt."""
    rng, states = generator.rng, generator.create_deals()
    inverse_temperatures = rng.choice(np.array(INVERSE_TEMPERATURES, np.float32), (len(states), 3))
    tables, turns = np.arange(len(states)), []
    while len(states):
        is_giving = ((states["given"] != 0) & (states["returned"] == 0)).any(axis=1)
        is_discarding = (states["phase"] == DISCARD) & (states["discards"] != 0)
        turns.append(states.take(np.flatnonzero(~(is_giving | is_discarding | states["undealt"].any(axis=1)))))
        options, logits = run_policy(policy, states, {})
        logits *= inverse_temperatures[tables, states["actor"]][options.state_indexes]
        actions = options.actions[sample_options(rng, logits, options.starts)]
        _randomize_equivalent_cards(states, actions)
        apply_options(states, actions, False)
        states, tables = generator.remove_finished(states, tables)
    return concatenate_states(turns)


@numba.njit(nogil=True)
def _randomize_equivalent_cards(states: States, actions: Integers) -> None:
    """The policy chooses the lowest of equivalent cards, but other players needn't."""
    for index in range(len(states)):
        state = states[index]
        if state["phase"] != TRUMP:
            cards = get_equivalent_cards(actions[index], get_options(state), get_legal_actions(state))
            actions[index] = draw_card(state, cards)


@numba.njit(nogil=True)
def _add_score_counts(layouts: Integers, sign: float, d_scores: Floats) -> None:
    """Add `sign` to each item of `d_scores` whose score is part of the total of the layout at the same index."""
    for index in range(len(layouts)):
        unseen = layouts[index, 0] | layouts[index, 1] | layouts[index, 2]
        for suit in range(4):
            for location in range(3):
                cards, scores = filter_suit(layouts[index, location], suit), d_scores[index, suit, location]
                scores[FIRST_LENGTH_SCORE + count_cards(cards)] += sign
                while cards:
                    scores[count_cards(filter_suit(unseen, suit) >> get_lowest_card(cards)) - 1] += sign
                    cards &= cards - 1
