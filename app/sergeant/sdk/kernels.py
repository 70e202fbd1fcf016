"""The compiled functions behind `GameState`. Importing this module loads Numba."""

import numpy as np

from sergeant.rules.match import Match
from sergeant.simulation import engine
from sergeant.simulation.compiled import kernel
from sergeant.simulation.conversion import load_match
from sergeant.simulation.randomness import draw_bits
from sergeant.simulation.sampling import sample_match as sample_match
from sergeant.simulation.state import STATE, States


def sum_rollouts(match: Match, seed: int, rollout_count: int) -> list[int]:
    """Return each seat's total result in `rollout_count` random rollouts of the deal in progress."""
    # `np.empty` visits each field of the dtype, which takes longer than a rollout.
    scratch = np.frombuffer(bytearray(STATE.itemsize), STATE)
    return list(_sum_rollouts(load_match(match, seed), scratch, rollout_count))


@kernel
def _sum_rollouts(roots: States, scratch: States, rollout_count: int) -> tuple[int, int, int]:
    first = second = 0
    for _ in range(rollout_count):
        scratch[0] = roots[0]
        state = scratch[0]
        state["random_state"] = draw_bits(roots[0])
        engine.run_rollout(state)
        first, second = first + state["results"][0], second + state["results"][1]
    return first, second, -first - second
