import numpy as np

from sergeant.ai.beliefs import SCORE_COUNT
from sergeant.ai.features import list_options
from sergeant.ai.habits import add_habit_scores
from sergeant.ai.options import apply_options
from sergeant.rules.cards import filter_suit
from sergeant.rules.notation import CARD_NAMES, CARDS, build_card_set, list_cards
from sergeant.rules.rulesets import RULESETS
from sergeant.simulation import engine
from sergeant.simulation.knowledge import get_unseen_cards
from sergeant.simulation.state import DEAL_OVER, PLAY, create_states


def compute_factors(states):
    """Return the factors that aren't 1, by seat and card name, for the seat to act in the one state."""
    scores, actor = np.zeros((1, 4, 3, SCORE_COUNT), np.float32), int(states["actor"][0])
    add_habit_scores(states, scores)
    unseen = int(get_unseen_cards(states[0], actor))
    return {
        ((actor + 1 + location) % 3, CARD_NAMES[list_cards(filter_suit(unseen, suit))[-1 - rank]]): round(
            float(np.exp(scores[0, suit, location, rank])), 2
        )
        for suit, location, rank in np.argwhere(scores[0]).tolist()
    }


def play_cards(plays, hand):
    """Return a state without trumps in which seat 1 has led the first of `plays`, and the seat to act holds `hand`."""
    states = create_states(1, RULESETS["sergeant-major"].rules)
    engine.reset_deal(states[0], 0)
    engine.set_contract(states[0], 4)
    engine.start_play(states[0])
    for name in plays.split():
        engine.apply_actions(states, np.array([CARDS[name]]))
    states["hands"][0, states["actor"][0]] = build_card_set(CARDS[name] for name in hand.split())
    return states


def test_a_king_makes_the_queen_unlikely_and_the_ace_likely():
    assert compute_factors(play_cards("KS", hand="2S")) == {(1, "QS"): 0.35, (1, "AS"): 1.65}


def test_the_card_that_is_winning_the_trick_separates_its_neighbours():
    assert compute_factors(play_cards("QS KS", hand="AS")) == {(1, "JS"): 0.35}


def test_a_pair_in_rising_order_is_evidence_of_the_habit():
    assert compute_factors(play_cards("KS 2S 3S AS", hand="4S 5S"))[1, "QS"] < 0.3


def test_the_scores_of_an_opponent_who_has_broken_the_habit_are_unchanged():
    assert not [card for seat, card in compute_factors(play_cards("AS 2S 3S KS", hand="4S 5S")) if seat == 1]


def test_no_card_is_made_unlikely_for_a_holder_who_has_the_habit():
    rng, checked_count = np.random.default_rng(0), 0
    for seed in range(20):
        states = create_states(1, RULESETS["3-5-8"].rules, seed=seed)
        engine.start_matches(states)
        while states["phase"][0] < DEAL_OVER:
            for (seat, name), factor in compute_factors(states).items() if states["phase"][0] == PLAY else ():
                checked_count += factor < 1
                assert factor > 1 or not states["hands"][0, seat] >> CARDS[name] & 1
            apply_options(states, rng.choice(list_options(states).actions, 1), False)
    assert checked_count > 1000
