import numpy as np
from msgspec.structs import replace

from sergeant.ai.observation import Observation
from sergeant.ai.utility import compute_utility
from sergeant.ai.weights import get_shipped_weights
from sergeant.rules.formulas import MISERE
from sergeant.simulation.state import create_states
from tests.ai.playing import iterate_turns

CONTRACT_VALUES = get_shipped_weights()["contracts"]["values"]


def compute_utilities(ruleset_id, seat, *outcomes, scores=(0, 0, 0), **config_changes):
    """Return the utility to `seat` of each outcome: the tricks of seats 0, 1 and 2 in a first deal by seat 0."""
    simulator, actor, _ = next(iterate_turns(ruleset_id, seed=0, level="easy"))
    observation = Observation(simulator.get_view(actor))
    observation.seat, observation.deal = seat, replace(observation.deal, dealer=0)
    config = replace(observation.match.config, **config_changes)
    observation.match = replace(observation.match, config=config, scores=scores)
    tricks = np.array(outcomes, np.float32)
    results = tricks - np.array(observation.rules.targets, np.float32)
    states = create_states(len(outcomes), observation.rules)
    states["trick_index"] = states["trick_count"]
    return compute_utility(observation, states, tricks, results, CONTRACT_VALUES).tolist()


def test_a_twelfth_trick_is_worth_many_others():
    ten, eleven, twelve = compute_utilities("3-5-8", 0, (10, 3, 3), (11, 3, 2), (12, 2, 2))
    assert twelve - eleven > 5 * (eleven - ten) > 0


def test_stopping_a_twelfth_trick_is_worth_a_trick_of_ones_own():
    stopped, allowed = compute_utilities("sergeant-major", 1, (11, 2, 3), (12, 3, 1))
    assert stopped > allowed


def test_a_duplicate_table_counts_only_the_result():
    assert compute_utilities("3-5-8", 1, (11, 2, 3), (12, 3, 1), duplicate=True) == [-3, -2]


def test_the_last_deal_is_about_rank():
    first, second = compute_utilities("3-5-8", 2, (7, 6, 3), (10, 2, 4), scores=(2, -4, 2), max_deals=1)
    assert first > second


def test_an_opponent_is_kept_from_the_winning_score():
    stopped, allowed = compute_utilities("9-5-2", 2, (9, 5, 2), (10, 3, 3), scores=(9, -14, 5))
    assert stopped > allowed


def test_a_valuable_contract_is_saved_only_while_a_later_turn_can_use_it():
    differences = {}
    for deal_count in (3, 18):
        simulator, seat, _ = next(iterate_turns("3-5-8-contracts", seed=0, deal_count=deal_count))
        observation = Observation(simulator.get_view(seat))
        states, results = create_states(2, observation.rules), np.zeros((2, 3), np.float32)
        states["used_contracts"][:, seat] = 1, 1 << MISERE
        after_clubs, after_misere = compute_utility(observation, states, results, results, CONTRACT_VALUES)
        differences[deal_count] = after_clubs - after_misere
    assert differences[3] == 0
    assert differences[18] > 0.5
