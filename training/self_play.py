"""Actor-critic self-play.

The critic values the state after every option, not only the one taken, so each decision trains the policy on all of
its options. The lambda-return corrects the value of the one taken. With a lookahead, every option is instead rolled out
for some tricks, as in the search, which is slower but removes more of the critic's bias.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from sergeant.ai.layers import Floats
from sergeant.ai.networks import (
    Activations,
    Weights,
    compute_log_probabilities,
    find_best_options,
    run_critic,
    run_policy,
)
from sergeant.ai.options import apply_options
from sergeant.ai.rollouts import follow_policy
from sergeant.rules.formulas import MISERE
from sergeant.simulation.state import ACTION_COUNT, Integers, States, concatenate_states, copy_states
from training.deals import DealGenerator
from training.gradients import Optimizer, compute_critic_gradients, compute_policy_gradients

DEALS_PER_ROUND = 768
BATCH_SIZE = 2048
LEARNING_RATE = 0.006
TD_LAMBDA = 0.85
RETURN_WEIGHT = 0.3
"""The share of the return's difference from the critic that is added to the value of the option taken."""
TEMPERATURES = (0.05, 0.012)
"""In tricks, at the start and the end: an option this much worse than another is chosen e times less often."""


class Experience(NamedTuple):
    states: States
    returns: Floats
    """The critic's targets, by state and seat."""
    action_values: Floats
    """By state and action, the expected result of the seat to act."""
    is_learner: Integers
    """By state, 1 if the seat to act follows the policy that is being trained."""


def sample_options(rng: np.random.Generator, logits: Floats, starts: Integers) -> Integers:
    """Return the index of one option of each state, drawn from the softmax of its `logits`."""
    return find_best_options(logits + rng.gumbel(size=len(logits)).astype(np.float32), starts)


def train_by_self_play(
    networks: dict[str, Weights],
    rng: np.random.Generator,
    schedule: Sequence[float],
    opponent: Weights | None = None,
    lookahead: int = 0,
) -> str:
    """Improve the policy and the critic in place on two threads, and return the last round's statistics.

    `schedule` has a progress from 0 to 1 for each round, which lowers the learning rate and the temperature. With an
    `opponent` policy, one seat of each table learns, and two take that policy's first choice. `lookahead` is in tricks.
    """
    policy, critic = Optimizer(networks["policy"]), Optimizer(networks["critic"])
    generators = [DealGenerator(child, DEALS_PER_ROUND // 2) for child in rng.spawn(2)]
    with ThreadPoolExecutor(2) as pool:
        for progress in schedule:
            learning_rate = LEARNING_RATE * min(1, 1.25 * (1 - progress) + 0.01)
            temperature = TEMPERATURES[0] * (TEMPERATURES[1] / TEMPERATURES[0]) ** progress
            states, *arrays = zip(
                *pool.map(lambda each: _play_round(networks, opponent, lookahead, each), generators), strict=True
            )
            experience = Experience(concatenate_states(list(states)), *map(np.concatenate, arrays))
            policy_batches = _split_batches(rng, np.flatnonzero(experience.is_learner))
            entropy = pool.submit(_update_policy, policy, experience, policy_batches, learning_rate, temperature)
            error = _update_critic(
                critic, experience, _split_batches(rng, np.arange(len(experience.states))), learning_rate
            )
            statistics = f"entropy {entropy.result():.3f}, critic error {error:.3f}"
    return statistics


def _split_batches(rng: np.random.Generator, indexes: Integers) -> list[Integers]:
    return np.array_split(rng.permutation(indexes), max(1, len(indexes) // BATCH_SIZE))


def _play_round(
    networks: dict[str, Weights], opponent: Weights | None, lookahead: int, generator: DealGenerator
) -> Experience:
    states = generator.create_deals()
    tables, steps = np.arange(len(states)), []
    while len(states):
        options, logits = run_policy(networks["policy"], states, {})
        parents, is_learner = options.state_indexes, (states["actor"] == tables % 3) | (opponent is None)
        if opponent is not None:
            logits = np.where(is_learner[parents], logits, 1000 * run_policy(opponent, states, {})[1])
        probabilities = np.exp(compute_log_probabilities(logits, options.starts))
        children = states.take(parents)
        apply_options(children, options.actions, True)
        results = run_critic(networks["critic"], children, {})
        chosen = sample_options(generator.rng, logits, options.starts)
        action_values = np.zeros((len(states), ACTION_COUNT), np.float32)
        option_results = results
        if lookahead:
            final_indexes = np.minimum(states["trick_index"] + lookahead, states["trick_count"])[parents]
            noise = generator.rng.gumbel(size=(len(states), ACTION_COUNT)).astype(np.float32)
            rollouts = copy_states(children)
            follow_policy(networks["policy"], rollouts, final_indexes, noise, parents)
            option_results = run_critic(networks["critic"], rollouts, {})
        action_values[parents, options.actions] = option_results[np.arange(len(parents)), states["actor"][parents]]
        values = np.add.reduceat(results * probabilities[:, None], options.starts[:-1])
        outcome = results[chosen], options.actions[chosen], probabilities[chosen]
        steps.append((states, action_values, is_learner, tables, values, *outcome))
        states, tables = generator.remove_finished(children.take(chosen), tables)

    next_returns, returns = generator.get_results().astype(np.float32), []
    for states, action_values, _, tables, values, predicted, actions, probabilities in reversed(steps):
        errors, indexes = next_returns[tables] - predicted, np.arange(len(states))
        if not lookahead:
            corrections = RETURN_WEIGHT * errors[indexes, states["actor"]] / probabilities.clip(0.1)
            action_values[indexes, actions] += corrections
        next_returns[tables] = values + TD_LAMBDA * errors
        returns.append(next_returns[tables])
    return Experience(
        concatenate_states([step[0] for step in steps]),
        np.concatenate(returns[::-1]),
        *(np.concatenate([step[field] for step in steps]) for field in (1, 2)),
    )


def _update_policy(
    optimizer: Optimizer, experience: Experience, batches: list[Integers], learning_rate: float, temperature: float
) -> float:
    """Return the mean entropy."""
    entropy = 0.0
    for batch in batches:
        activations: Activations = {}
        options, logits = run_policy(optimizer.weights, experience.states.take(batch), activations)
        log_probabilities, parents = compute_log_probabilities(logits, options.starts), options.state_indexes
        probabilities = np.exp(log_probabilities)
        advantages = experience.action_values[batch[parents], options.actions] - temperature * log_probabilities
        advantages -= np.add.reduceat(probabilities * advantages, options.starts[:-1])[parents]
        gradients = compute_policy_gradients(optimizer.weights, activations, -probabilities * advantages)
        optimizer.apply_gradients(gradients, learning_rate)
        entropy -= float(probabilities @ log_probabilities)
    return entropy / sum(map(len, batches))


def _update_critic(
    optimizer: Optimizer, experience: Experience, batches: list[Integers], learning_rate: float
) -> float:
    """Return the root mean squared error."""
    squared_error = 0.0
    for batch in batches:
        activations: Activations = {}
        states = experience.states.take(batch)
        errors = run_critic(optimizer.weights, states, activations) - experience.returns[batch]
        d_outputs = np.take_along_axis(errors, (states["actor"][:, None] + np.arange(3)) % 3, axis=1)
        d_outputs[states["contract"] == MISERE] *= -1
        optimizer.apply_gradients(compute_critic_gradients(optimizer.weights, activations, d_outputs), learning_rate)
        squared_error += float(np.square(errors).sum())
    return float(np.sqrt(squared_error / experience.returns.size))
