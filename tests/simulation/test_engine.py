"""The compiled simulator agrees with the server's engine."""

import subprocess
import sys
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sergeant.rules import shuffle
from sergeant.rules.cards import get_pack
from sergeant.rules.match_config import create_match_config
from sergeant.rules.notation import CARDS, CONTRACTS, list_cards
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.simulator import TableSimulator
from sergeant.simulation import engine
from sergeant.simulation.conversion import load_match
from sergeant.simulation.state import (
    DEAL_OVER,
    FIRST_CONTRACT_ACTION,
    MATCH_OVER,
    STATE,
    copy_states,
    create_states,
)
from tests.rules.matches import draw_action, draw_house_rules


def list_action_indexes(fields):
    """Return the indexes of the cards or contracts that a turn offers or an action names."""
    contracts = fields.get("suits") or fields.get("suit", "")
    card_names = fields.get("cards") or ([fields["card"]] if "card" in fields else [])
    return [FIRST_CONTRACT_ACTION + CONTRACTS.index(name) for name in contracts] + [CARDS[name] for name in card_names]


def to_dict(state):
    return {name: state[name].tolist() for name in STATE.names if name != "random_state"}


def patch_shuffle(monkeypatch, state):
    """Make the server's engine deal and pull the cards that the simulator has just drawn for `state`."""

    def deal_cards(secret, deal_number, rules):
        hands = tuple((state["hands"] | state["undealt"]).tolist())
        packets = tuple(state["hands"].tolist()) if rules.first_packet else None
        return shuffle.DealtCards(hands, int(state["talon"]), packets)

    def choose_pulled_card(secret, deal_number, pull_number, hand):
        (card,) = list_cards(int(state["returned"][pull_number - 1]) & hand)
        return card

    monkeypatch.setattr(shuffle, "get_dealer", lambda secret, deal_number: int(state["dealer"]))
    monkeypatch.setattr(shuffle, "deal_cards", deal_cards)
    monkeypatch.setattr(shuffle, "choose_pulled_card", choose_pulled_card)


@pytest.mark.parametrize("ruleset_id", RULESETS)
@given(seed=st.integers(0, 2**32))
@settings(max_examples=20)
def test_a_random_match_has_the_same_states_in_both_engines(ruleset_id, seed):
    rng = Random(seed)
    config = create_match_config(ruleset_id, "", rng.choice([2, 7]), house_rules=draw_house_rules(ruleset_id, rng))
    states, legal_actions = create_states(1, config.rules, config.max_deals, seed), np.zeros(1, np.int64)
    engine.start_matches(states)
    state = states[0]
    with pytest.MonkeyPatch.context() as monkeypatch:
        patch_shuffle(monkeypatch, state)
        simulator = TableSimulator(config)
        while simulator.pending_seats:
            assert to_dict(state) == to_dict(load_match(simulator.table.match)[0])
            (seat,) = simulator.pending_seats
            turn = simulator.get_view(seat)["turn"]
            engine.fill_legal_actions(states, legal_actions)
            assert legal_actions[0] == sum(1 << index for index in list_action_indexes(turn))

            action = draw_action(turn, rng, claim_probability=0)
            for index in list_action_indexes(action):
                engine.apply_actions(states, np.array([index]))
            engine.start_next_deals(states)
            simulator.apply_action(seat, action)

    match = simulator.table.match
    assert state["phase"] == MATCH_OVER
    assert (tuple(state["scores"]), tuple(state["taken"])) == (match.scores, match.last_deal.taken)
    assert tuple(list_cards(int(state["winners"]))) == match.result.winners


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_rollouts_finish_whole_matches_and_a_seed_repeats_them(ruleset_id):
    rules = RULESETS[ruleset_id].rules
    runs = [create_states(200, rules, 18, seed) for seed in (1, 1, 2)]
    for states in runs:
        engine.start_matches(states)
        for _ in range(18):
            engine.run_rollouts(states)
            assert (states["phase"] >= DEAL_OVER).all()
            assert (states["taken"].sum(axis=1) == rules.trick_count).all()
            engine.start_next_deals(states)
        assert (states["phase"] == MATCH_OVER).all()
        assert not states["scores"].sum(axis=1).any()
    assert runs[0]["scores"].tolist() == runs[1]["scores"].tolist() != runs[2]["scores"].tolist()


@pytest.mark.parametrize("ruleset_id", ["3-5-8-contracts", "5-3-2"])
def test_the_shuffle_is_uniform(ruleset_id):
    rules = RULESETS[ruleset_id].rules
    states = create_states(20_000, rules, seed=0)
    engine.start_matches(states)

    piles = np.column_stack((states["hands"], states["undealt"], states["talon"]))
    sizes = [rules.first_packet] * 3 + [rules.trick_count - rules.first_packet] * 3 + [rules.talon_size]
    assert (np.bitwise_count(piles) == sizes).all()
    for card in list_cards(get_pack(rules.pack_size)):
        assert (piles >> card & 1).mean(axis=0) == pytest.approx(np.array(sizes) / rules.pack_size, abs=0.012)
    assert min(Counter(states["dealer"].tolist()).values()) > 6400


def test_a_copy_is_independent_and_repeats_the_originals_future():
    states = create_states(2, RULESETS["5-3-2"].rules, seed=0)
    engine.start_matches(states)
    copies = copy_states(states, 2)

    engine.run_rollouts(copies)

    assert not states["taken"].any()
    assert copies["plays"][:2].tolist() == copies["plays"][2:].tolist()


def test_importing_the_rules_does_not_load_numba():
    code = "import sys, sergeant.ai, sergeant.rules.simulator; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
