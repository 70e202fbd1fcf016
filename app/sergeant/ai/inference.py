"""Policy inference: each sampled deal is weighted by how likely the opponents' actual plays would have been in it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sergeant.ai.networks import Weights, compute_log_probabilities, run_policy
from sergeant.ai.options import get_option, get_options
from sergeant.rules.cards import count_cards
from sergeant.simulation import engine
from sergeant.simulation.compiled import kernel
from sergeant.simulation.state import STATE, Integers, States, copy_states

# The model of an opponent, fitted to the plays of `medium` and `hard`: a softened policy with a share of random plays.
_INVERSE_TEMPERATURE = 0.5
_RANDOM_SHARE = 0.05
_EXPONENT = 0.65
"""Discounts each likelihood, because the belief network has already used some of the same evidence."""
_PRUNING_THRESHOLD = 0.4
"""Relative to the mean weight. A sample below it is either dropped or raised to it, which adds no bias."""
_BATCH_SIZE = 800
"""The number of plays, over all samples, to replay between prunings."""


class WeightedSamples(NamedTuple):
    states: States
    probabilities: NDArray[np.float64]
    cost: int
    """The network evaluations that the probabilities took."""

    def draw_states(self, count: int, rng: np.random.Generator) -> States:
        """Return `count` of `states` by systematic resampling, which repeats one as seldom as its weight allows."""
        quantiles = (np.arange(count) + rng.random()) / count
        return self.states.take(np.searchsorted(self.probabilities.cumsum()[:-1], quantiles))


def weight_samples(policy: Weights, samples: States, rng: np.random.Generator) -> WeightedSamples:
    """Replay the plays in each of `samples`, which are full states of one position, for its seat to act.

    A Table doesn't say when a claim was made, so a claimant's hand counts as shown from the first trick.
    """
    viewer, play_count = int(samples["actor"][0]), engine.count_plays(samples[0])
    plays = samples["plays"][0, :play_count].astype(np.int64)
    states, indexes, sample_weights, cost = copy_states(samples), np.arange(len(samples)), np.ones(len(samples)), 0
    _rewind_plays(states)
    step = max(3, _BATCH_SIZE // len(samples))
    for start in range(0, play_count, step):
        cards = plays[start : start + step]
        capacity = len(states) * len(cards)
        decision_states, taken_options, state_indexes = np.empty(capacity, STATE), *np.empty((2, capacity), np.int64)
        count = _replay_cards(states, viewer, cards, decision_states, taken_options, state_indexes)
        if count:
            likelihoods = _compute_likelihoods(policy, decision_states[:count], taken_options[:count])
            np.multiply.at(sample_weights, state_indexes[:count], likelihoods)
            cost += count
        if start + step < play_count:
            sample_weights /= _PRUNING_THRESHOLD * sample_weights.mean()
            kept_indexes = np.flatnonzero(rng.random(len(sample_weights)) < sample_weights)
            states, indexes = states.take(kept_indexes), indexes[kept_indexes]
            sample_weights = np.maximum(sample_weights[kept_indexes], 1)
    return WeightedSamples(samples.take(indexes), sample_weights / sample_weights.sum(), cost)


def _compute_likelihoods(policy: Weights, states: States, taken_options: Integers) -> NDArray[np.float64]:
    options, logits = run_policy(policy, states, {})
    log_probabilities = compute_log_probabilities(_INVERSE_TEMPERATURE * logits, options.starts)
    probabilities = np.exp(log_probabilities[options.actions == taken_options[options.state_indexes]], dtype=float)
    mixed_probabilities: NDArray[np.float64] = (1 - _RANDOM_SHARE) * probabilities + _RANDOM_SHARE / np.diff(
        options.starts
    )
    return mixed_probabilities**_EXPONENT


@kernel
def _rewind_plays(states: States) -> None:
    for index in range(len(states)):
        state = states[index]
        for seat in range(3):
            state["hands"][seat] |= state["played"][seat]
        engine.reset_play(state)
        engine.start_play(state)


@kernel
def _replay_cards(
    states: States,
    viewer: int,
    cards: Integers,
    decision_states: States,
    taken_options: Integers,
    state_indexes: Integers,
) -> int:
    """Play `cards` in each of `states`, and return the number of times that an opponent of `viewer` had a choice.

    For each, the last three arrays get the state, the option that stands for the card, and the index in `states`.
    """
    count = 0
    for index in range(len(states)):
        state = states[index]
        for card in cards:
            options = get_options(state)
            if state["actor"] != viewer and count_cards(options) > 1:
                decision_states[count], state_indexes[count] = state, index
                taken_options[count] = get_option(card, options)
                count += 1
            engine.play_card(state, card)
    return count
