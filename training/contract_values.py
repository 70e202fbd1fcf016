"""The value of a seat's unused contracts, which is what makes a contract worth saving for a later deal."""

import numpy as np

from sergeant.ai.layers import Floats
from sergeant.ai.networks import Weights, run_critic
from sergeant.rules.formulas import CONTRACT_COUNT
from sergeant.rules.rulesets import RULESETS
from sergeant.simulation import engine
from sergeant.simulation.sampling import sample_states
from sergeant.simulation.state import FIRST_CONTRACT_ACTION, copy_states, create_states

HAND_COUNT = 1000
SAMPLES_PER_HAND = 100


def compute_contract_values(critic: Weights, seed: int) -> Floats:
    """Return a declarer's expected total result, by its number of turns to declare and its bit set of used contracts.

    It is backward induction over the critic's estimates of each contract on random first packets.
    """
    hands = create_states(HAND_COUNT, RULESETS["3-5-8-contracts"].rules, seed=seed)
    engine.start_matches(hands)
    samples = sample_states(hands, hands["declarer"], SAMPLES_PER_HAND, seed)
    results = np.empty((CONTRACT_COUNT, HAND_COUNT), np.float32)
    for contract in range(CONTRACT_COUNT):
        states = copy_states(samples)
        engine.apply_actions(states, np.full(len(states), FIRST_CONTRACT_ACTION + contract))
        declarer_results = run_critic(critic, states, {})[np.arange(len(states)), states["declarer"]]
        results[contract] = declarer_results.reshape(HAND_COUNT, -1).mean(axis=1)

    values = np.zeros((CONTRACT_COUNT, 1 << CONTRACT_COUNT), np.float32)
    for turn_count in range(1, CONTRACT_COUNT):
        for used in range(values.shape[1] - 1):
            totals = [
                results[contract] + values[turn_count - 1, used | 1 << contract]
                for contract in range(CONTRACT_COUNT)
                if not used >> contract & 1
            ]
            values[turn_count, used] = np.max(totals, axis=0).mean()
    return values
