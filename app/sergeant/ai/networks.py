"""The policy and the critic, and the architecture that they share with the belief network.

Each embeds every suit with the same table, pools the suits, and adds two dense layers. A forward pass stores its
layers in `activations`, for training's backward pass.
"""

from typing import Any

import numpy as np

from sergeant.ai import features
from sergeant.ai.features import Inputs, Options
from sergeant.ai.layers import Floats, embed_rows, multiply_sparse
from sergeant.rules.formulas import MISERE
from sergeant.rules.rulesets import MAX_TRICK_COUNT
from sergeant.simulation.compiled import kernel
from sergeant.simulation.state import Integers, States

type Weights = dict[str, Floats]
type Activations = dict[str, Any]


def run_policy(weights: Weights, states: States, activations: Activations) -> tuple[Options, Floats]:
    """Return the options of each state's seat to act, and their logits given only what that seat can see."""
    options = activations["options"] = features.list_options(states)
    inputs = features.build_inputs(states, features.encode_visible_suits(states), features.VISIBLE_SUIT.row_count)
    suits = run_suit_layers(weights, inputs, activations)
    activations["head"] = embed_rows(weights["option_table"], options.rows, suits, options.suit_indexes)
    return options, activations["head"] @ weights["out"]


def compute_log_probabilities(logits: Floats, starts: Integers) -> Floats:
    """Return the log-softmax of each state's `logits`."""
    sizes = np.diff(starts)
    logits = logits - np.maximum.reduceat(logits, starts[:-1]).repeat(sizes)
    result: Floats = logits - np.log(np.add.reduceat(np.exp(logits), starts[:-1])).repeat(sizes)
    return result


def find_best_options(logits: Floats, starts: Integers) -> Integers:
    """Return the index of each state's highest logit."""
    indexes = np.empty(len(starts) - 1, np.int64)
    _fill_argmax(logits, starts, indexes)
    return indexes


def run_critic(weights: Weights, states: States, activations: Activations) -> Floats:
    """Return each seat's expected result under the policy, judged from all three hands. It is exact once scored."""
    inputs = features.build_inputs(states, features.encode_full_suits(states), features.FULL_SUIT.row_count)
    results = np.empty((len(states), 3), np.float32)
    _fill_results(states, _run_trunk(weights, inputs, activations) @ weights["out"], results)
    return results


def run_suit_layers(weights: Weights, inputs: Inputs, activations: Activations) -> Floats:
    """Return a vector for each suit of each state, which combines that suit with the whole state."""
    context = multiply_sparse(_run_trunk(weights, inputs, activations), weights["context"])
    suits = multiply_sparse(activations["suits"], weights["suit"])
    suits.reshape(len(context), 4, -1)[:] += context[:, None]
    return suits


def _run_trunk(weights: Weights, inputs: Inputs, activations: Activations) -> Floats:
    count, width = len(inputs.deal_rows), weights["suit_table"].shape[1]
    zero_base = np.zeros((1, width), np.float32), np.zeros(4 * count, int)
    suits = embed_rows(weights["suit_table"], inputs.suit_rows, *zero_base)
    pooled = np.zeros((count, 3 * width), np.float32)
    _pool_suits(suits, inputs.pooled_suits, pooled)
    pooled_products = multiply_sparse(pooled, weights["first"])
    first = embed_rows(weights["deal_table"], inputs.deal_rows, pooled_products, np.arange(count))
    second = multiply_sparse(first, weights["second"])
    np.maximum(second, 0, out=second)
    second += first
    activations.update(inputs=inputs, suits=suits, pooled=pooled, first=first, second=second)
    return second


@kernel
def _pool_suits(suits: Floats, pooled_suits: Integers, pooled: Floats) -> None:
    """Concatenate the sum of the side suits, the trump suit and the suit led."""
    width = suits.shape[1]
    for index in range(len(suits)):
        state_index, suit = index >> 2, index & 3
        source = suits[index]
        target = pooled[state_index, width:] if suit == pooled_suits[state_index, 0] else pooled[state_index]
        for unit in range(width):
            target[unit] += source[unit]
        if suit == pooled_suits[state_index, 1]:
            target = pooled[state_index, 2 * width :]
            for unit in range(width):
                target[unit] = source[unit]


@kernel
def _fill_results(states: States, outputs: Floats, results: Floats) -> None:
    """`outputs`, by seat from the one to act, is the scaled deviation from an even share of the remaining tricks."""
    for index in range(len(states)):
        state, mean = states[index], (outputs[index, 0] + outputs[index, 1] + outputs[index, 2]) / 3
        remaining_count = 0.0 + state["trick_count"] - state["trick_index"]
        for offset in range(3):
            seat = (state["actor"] + offset) % 3
            deviation = (outputs[index, offset] - mean) * (remaining_count / MAX_TRICK_COUNT) ** 0.5
            surplus = state["taken"][seat] + remaining_count / 3 + deviation - state["targets"][seat]
            results[index, seat] = -surplus if state["contract"] == MISERE else surplus


@kernel
def _fill_argmax(logits: Floats, starts: Integers, indexes: Integers) -> None:
    for state_index in range(len(indexes)):
        best = starts[state_index]
        for index in range(best + 1, starts[state_index + 1]):
            if logits[index] > logits[best]:
                best = index
        indexes[state_index] = best
