"""Playing many states forward by the policy, for the search and for training."""

import numpy as np
from numpy.typing import NDArray

from sergeant.ai.networks import Weights, find_best_options, run_policy
from sergeant.ai.options import apply_options
from sergeant.simulation.state import Integers, States

NO_SEAT = -1


def follow_policy(
    policy: Weights,
    states: States,
    final_trick_indexes: int | Integers,
    noise: NDArray[np.floating],
    noise_rows: Integers,
    greedy_seat: int = NO_SEAT,
) -> int:
    """Play each of `states`, in place, until its `trick_index` is the final one. Return the network evaluations.

    Every seat but `greedy_seat` adds to its logits the state's row of `noise`, which is by action. States that share a
    row use common random numbers, which lowers the variance of their difference.
    """
    cost = 0
    while len(indexes := np.flatnonzero(states["trick_index"] < final_trick_indexes)):
        active = states.take(indexes)
        options, logits = run_policy(policy, active, {})
        is_noisy = active["actor"][options.state_indexes] != greedy_seat
        logits += noise[noise_rows[indexes[options.state_indexes]], options.actions] * is_noisy
        apply_options(active, options.actions[find_best_options(logits, options.starts)], True)
        states.put(indexes, active)
        cost += len(indexes)
    return cost
