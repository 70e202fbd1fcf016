"""Initial weights for the networks of `sergeant.ai.networks`, their backward passes, and the optimizer.

A parameter named `d_x` is the loss's gradient with respect to `x`.
"""

from collections.abc import Mapping

import numba
import numpy as np

from sergeant.ai import beliefs, features
from sergeant.ai.encoding import Rows
from sergeant.ai.layers import Floats
from sergeant.ai.networks import Activations, Weights
from sergeant.simulation.state import Integers

WIDTH = 64


def create_networks(rng: np.random.Generator) -> dict[str, Weights]:
    """Return random weights for the policy, the critic and the belief network."""
    suit_layers = {"context": (2 * WIDTH, WIDTH), "suit": (WIDTH, WIDTH)}
    policy_head = suit_layers | {"option_table": (2 * features.OPTION.row_count, WIDTH), "out": (WIDTH,)}
    return {
        "policy": _create_weights(rng, features.VISIBLE_SUIT.row_count, policy_head),
        "critic": _create_weights(rng, features.FULL_SUIT.row_count, {"out": (2 * WIDTH, 3)}),
        "belief": _create_weights(rng, beliefs.SUIT_ROW_COUNT, suit_layers | {"out": (WIDTH, 3 * beliefs.SCORE_COUNT)}),
    }


def _create_weights(rng: np.random.Generator, suit_row_count: int, head: Mapping[str, tuple[int, ...]]) -> Weights:
    shapes = {
        "suit_table": (2 * suit_row_count, WIDTH),
        "deal_table": (features.DEAL.row_count, 2 * WIDTH),
        "first": (3 * WIDTH, 2 * WIDTH),
        "second": (2 * WIDTH, 2 * WIDTH),
        **head,
    }
    return {
        name: rng.normal(0, 0.01 if _uses_adam(name) else shape[0] ** -0.5, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def _uses_adam(name: str) -> bool:
    return name == "out" or name.endswith("table")


def compute_policy_gradients(weights: Weights, activations: Activations, d_logits: Floats) -> Weights:
    """Return the gradient of each of `weights`, for the forward pass that filled `activations`."""
    options, head = activations["options"], activations["head"]
    d_head = np.outer(d_logits, weights["out"]) * (head > 0)
    d_suits = _scatter_rows(d_head, options.suit_indexes.astype(np.int32)[:, None], len(activations["suits"]))
    return {
        "out": d_logits @ head,
        "option_table": _scatter_rows(d_head, options.rows, len(weights["option_table"])),
    } | _compute_suit_layer_gradients(weights, activations, d_suits)


def compute_critic_gradients(weights: Weights, activations: Activations, d_outputs: Floats) -> Weights:
    """As `compute_policy_gradients`. `d_outputs` is by seat from the one to act."""
    d_second, d_suits = d_outputs @ weights["out"].T, np.zeros_like(activations["suits"])
    trunk_gradients = _compute_trunk_gradients(weights, activations, d_second, d_suits)
    return {"out": activations["second"].T @ d_outputs} | trunk_gradients


def compute_belief_gradients(weights: Weights, activations: Activations, d_scores: Floats) -> Weights:
    """As `compute_policy_gradients`. `d_scores` has a row for each suit of each state."""
    d_head = d_scores @ weights["out"].T * (activations["head"] > 0)
    return _compute_suit_layer_gradients(weights, activations, d_head) | {"out": activations["head"].T @ d_scores}


def _compute_suit_layer_gradients(weights: Weights, activations: Activations, d_outputs: Floats) -> Weights:
    d_context = d_outputs.reshape(len(d_outputs) // 4, 4, -1).sum(axis=1)
    return {
        "suit": activations["suits"].T @ d_outputs,
        "context": activations["second"].T @ d_context,
    } | _compute_trunk_gradients(weights, activations, d_context @ weights["context"].T, d_outputs @ weights["suit"].T)


def _compute_trunk_gradients(weights: Weights, activations: Activations, d_output: Floats, d_suits: Floats) -> Weights:
    inputs, first = activations["inputs"], activations["first"]
    d_second = d_output * (activations["second"] > first)
    d_first = (d_output + d_second @ weights["second"].T) * (first > 0)
    _unpool_gradients(d_first @ weights["first"].T, inputs.pooled_suits, activations["suits"], d_suits)
    return {
        "second": first.T @ d_second,
        "first": activations["pooled"].T @ d_first,
        "deal_table": _scatter_rows(d_first, inputs.deal_rows, len(weights["deal_table"])),
        "suit_table": _scatter_rows(d_suits, inputs.suit_rows, len(weights["suit_table"])),
    }


@numba.njit(cache=True, nogil=True)
def _scatter_rows(gradients: Floats, rows: Rows, row_count: int) -> Floats:
    table = np.zeros((row_count, gradients.shape[1]), np.float32)
    for index in range(len(rows)):
        for row in rows[index]:
            for unit in range(gradients.shape[1]):
                table[np.uint32(row), unit] += gradients[index, unit]
    return table


@numba.njit(cache=True, nogil=True)
def _unpool_gradients(d_pooled: Floats, pooled_suits: Integers, suits: Floats, d_suits: Floats) -> None:
    width = suits.shape[1]
    for index in range(len(suits)):
        state_index, suit = index >> 2, index & 3
        d_sum = d_pooled[state_index, width:] if suit == pooled_suits[state_index, 0] else d_pooled[state_index]
        d_led, is_led = d_pooled[state_index, 2 * width :], np.float32(suit == pooled_suits[state_index, 1])
        for unit in range(width):
            gradient = d_suits[index, unit] + d_sum[unit] + is_led * d_led[unit]
            d_suits[index, unit] = gradient * np.float32(suits[index, unit] > 0)


class Optimizer:
    """Adam for embedding tables and outputs, and orthogonalized momentum (Muon) for the dense layers."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._means = {name: np.zeros_like(values) for name, values in weights.items()}
        self._squares = {name: np.zeros_like(values) for name, values in weights.items()}
        self._step_count = 0

    def apply_gradients(self, gradients: Weights, learning_rate: float) -> None:
        """Update the weights in place. The learning rate ramps up over the first 100 calls."""
        self._step_count += 1
        learning_rate *= min(1, self._step_count / 100)
        for name, gradient in gradients.items():
            values, mean, squares = self.weights[name], self._means[name], self._squares[name]
            if _uses_adam(name):
                rate = learning_rate * (0.3 if name == "out" else 1) * (1 - 0.998**self._step_count) ** 0.5
                _apply_adam(values.ravel(), gradient.ravel(), mean.ravel(), squares.ravel(), np.float32(rate))
            else:
                mean *= 0.9
                mean += gradient
                values *= 1 - 0.02 * learning_rate
                values -= 2 * learning_rate * _orthogonalize(gradient + 0.9 * mean)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _apply_adam(values: Floats, gradients: Floats, means: Floats, squares: Floats, rate: np.float32) -> None:
    decay = np.float32(1) - np.float32(0.02) * rate
    for index in range(len(values)):
        gradient = gradients[index]
        means[index] += np.float32(0.1) * (gradient - means[index])
        squares[index] += np.float32(0.002) * (gradient * gradient - squares[index])
        values[index] = decay * values[index] - rate * means[index] / (np.sqrt(squares[index]) + np.float32(1e-3))


def _orthogonalize(matrix: Floats) -> Floats:
    """Newton-Schulz iterations towards the nearest matrix with orthonormal columns."""
    matrix = matrix / (np.linalg.norm(matrix) + np.float32(1e-12))
    for _ in range(4):
        gram = matrix.T @ matrix
        matrix = 3.4445 * matrix + matrix @ (-4.775 * gram + 2.0315 * gram @ gram)
    return matrix
