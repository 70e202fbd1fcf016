import copy
import pickle
import subprocess
import sys
from collections import Counter
from math import comb
from random import Random
from types import MappingProxyType

import numpy as np
import pytest

import sergeant
from sergeant import GameState
from sergeant.rules.house_rules import find_house_rules
from sergeant.rules.rulesets import RULESETS
from tests.rules.matches import RandomMatch, draw_action

SECRET = "35" * 32


def create_state_at(turn_type):
    state = GameState.create(secret=SECRET)
    while state.get_view(state.current_seat)["turn"]["type"] != turn_type:
        state.apply_action(state.list_legal_actions()[0])
    return state


def test_importing_the_sdk_loads_no_framework():
    program = """
import sys, sergeant
assert [name for name in sys.modules if name.startswith("sergeant")] == ["sergeant"]
from sergeant import *
state = GameState.create()
state.apply_action(state.list_legal_actions()[0])
assert not {"flask", "celery", "redis", "numba", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_a_state_has_the_same_views_as_a_table_with_its_secret(ruleset_id):
    for seed in range(6):
        random_match = RandomMatch(ruleset_id, seed)
        simulator, config = random_match.simulator, random_match.config
        house_rules = find_house_rules(ruleset_id, config.rules)
        state = GameState.create(ruleset_id, house_rules=house_rules, max_deals=3, secret=config.secret.upper())
        while not state.is_terminal:
            assert state.current_seat == simulator.pending_seats[0]
            view = simulator.get_view(state.current_seat)
            assert state.get_view(state.current_seat) == view
            action = draw_action(view["turn"], random_match.rng, claim_probability=0.1)
            simulator.apply_action(state.current_seat, action)
            state.apply_action(action)
        assert state.get_view(None) == simulator.get_view(None)
        assert state.scores == list(simulator.table.match.scores)
        assert (state.current_seat, state.list_legal_actions()) == (None, [])


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_a_sample_has_the_same_deal_turn_and_legal_actions(ruleset_id):
    rng = Random(0)
    for seed in range(1, 4):
        for simulator, seat in RandomMatch(ruleset_id, seed, max_deals=2):
            table = simulator.get_view(seat)
            state = GameState.sample(table, rng)
            view, turn, actions = state.get_view(seat), table["turn"], state.list_legal_actions()
            assert (view["deal"], view["turn"]) == (table["deal"], turn)
            assert actions == GameState.sample(table, rng).list_legal_actions()
            if turn["type"] in ("give", "discard"):
                assert len({frozenset(action["cards"]) for action in actions}) == comb(
                    len(turn["cards"]), turn["count"]
                )
            elif turn["type"] != "vote":
                assert len(actions) == len(turn.get("cards") or turn["suits"]) + turn.get("can_claim", False)
            for action in actions[0], actions[-1]:
                child = state.clone()
                child.apply_action(action)
                assert sum(child.run_rollout(rng)) == 0
                copy.copy(simulator).apply_action(seat, action)
            assert state.get_view(seat) == view


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ({"type": "trump", "suit": "S"}, "wrong_action"),
        ({"type": "discard", "cards": ["AS"]}, "wrong_card_count"),
        ({"type": "discard", "cards": ["AS", "AH", "AD", "AC"]}, "card_not_held"),
        ({"type": "discard", "cards": iter(lambda: "AS", None)}, "invalid_request"),
        ({"type": "discard"}, "invalid_request"),
        (None, "invalid_request"),
    ],
)
def test_an_illegal_action_has_the_api_code_and_changes_nothing(action, code):
    state = create_state_at("discard")
    view = state.get_view(state.current_seat)
    with pytest.raises(sergeant.IllegalActionError) as raised:
        state.apply_action(action)
    assert raised.value.code == code
    assert state.get_view(state.current_seat) == view


@pytest.mark.parametrize("convert", [np.array, set, tuple, iter, dict.fromkeys, lambda cards: map(np.str_, cards)])
def test_cards_may_be_any_iterable(convert):
    expected, state = create_state_at("discard"), create_state_at("discard")
    action = expected.list_legal_actions()[7]
    expected.apply_action(action)
    state.apply_action(MappingProxyType({"type": np.str_("discard"), "cards": convert(action["cards"])}))
    assert [state.get_view(seat) for seat in np.arange(3)] == [expected.get_view(seat) for seat in range(3)]


@pytest.mark.parametrize("max_deals", [1, 2])
def test_a_rollout_after_the_action_that_ends_a_deal_has_the_results_of_that_deal(max_deals):
    state = GameState.create(secret=SECRET, max_deals=max_deals)
    while state.get_view(None)["last_deal"] is None:
        state.apply_action(state.list_legal_actions()[0])
    assert [state.clone().run_rollout(Random(seed)) for seed in range(5)] == [state.scores] * 5
    assert state.estimate_results(Random(0), 7) == state.scores
    if max_deals == 1:
        with pytest.raises(sergeant.IllegalActionError) as raised:
            state.apply_action({"type": "claim"})
        assert raised.value.code == "not_playing"


def test_rollouts_are_distributed_like_uniformly_random_actions():
    rng, root = Random(0), create_state_at("play")
    for _ in range(36):
        root.apply_action(root.list_legal_actions()[0])
    expected = Counter()
    for _ in range(3000):
        state = root.clone()
        for _ in range(12):
            state.apply_action(rng.choice([action for action in state.list_legal_actions() if "card" in action]))
        expected[tuple(state.scores)] += 1
    actual = Counter(tuple(root.run_rollout(rng)) for _ in range(3000))
    assert len(expected) > 2
    assert (actual - expected).total() < 150
    expected_means = np.mean(list(expected.elements()), axis=0)
    assert root.estimate_results(rng, 10_000) == pytest.approx(expected_means, abs=0.06)


@pytest.mark.parametrize("create_rng", [Random, np.random.default_rng])
def test_a_seed_repeats_a_sample_and_its_rollout(create_rng):
    table = create_state_at("play").get_view(0)

    def draw(seed):
        state = pickle.loads(pickle.dumps(GameState.sample(table, rng := create_rng(seed))))
        return state.get_view(1), state.run_rollout(rng)

    assert draw(1) == draw(1) != draw(2)


def test_arguments_are_normalized_or_rejected_by_name():
    for name in "Sergeant-Major", "sergeant major", " SERGEANT_MAJOR ":
        assert GameState.create(name).get_view(0)["settings"]["ruleset"] == "sergeant-major"
    with pytest.raises(sergeant.ValidationError, match="ruleset: Must be one of: 3-5-8"):
        GameState.create("bridge")
    with pytest.raises(sergeant.ValidationError, match=r"house_rules\.talon_face_up"):
        GameState.create("5-3-2", house_rules={"talon_face_up": True})
    with pytest.raises(ValueError, match="seat must be"):
        GameState.create().get_view(-1)
