import copy
import random
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
import threadpoolctl

from sergeant.ai import LEVELS, choose, levels, warm_up
from sergeant.ai.budgets import HARD_BUDGET
from sergeant.ai.observation import Observation
from sergeant.rules.notation import CARD_NAMES, CARDS
from sergeant.rules.rulesets import RULESETS
from sergeant.sdk import arena
from sergeant.sdk.players import choose_at_random
from tests.ai.playing import VARIANTS, iterate_turns
from tests.rules.matches import RandomMatch
from tests.rules.test_properties import permute_hidden_cards


def measure_lower_bound(level, opponent, variants, deal_count):
    """Return the lower end of the 95% interval of the result per deal of `level` against two of `opponent`."""
    total = arena.ArenaStatistics()
    for variant in variants:
        ruleset_id, house_rules = VARIANTS[variant]
        config = arena.ArenaConfig((level, opponent, opponent), ruleset_id, 5, False, tuple(house_rules.items()))
        for statistics in arena.play_shuffles(config, deal_count, job_count=1):
            total.add(statistics[0])
    summary = total.summarize()
    return summary["mean"] - summary["ci95"]


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_every_answer_is_legal_under_random_house_rules(ruleset_id):
    turn_types = set()
    for seed in range(6):
        for simulator, seat in RandomMatch(ruleset_id, seed, max_deals=2):
            view = simulator.get_view(seat)
            turn_types.add(view["turn"]["type"])
            for level in LEVELS:
                copy.copy(simulator).apply_action(seat, choose(level, view, effort=0.01))
    assert len(turn_types) >= 3


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("level", LEVELS)
def test_a_choice_does_not_depend_on_hidden_cards(level, variant):
    rng, compared_count = random.Random(0), 0
    for simulator, seat, _ in iterate_turns(variant, seed=2, deal_count=1):
        twin, _ = permute_hidden_cards(simulator, seat, rng)
        compared_count += twin.table != simulator.table
        assert choose(level, twin.get_view(seat), effort=0.02) == choose(level, simulator.get_view(seat), effort=0.02)
    assert compared_count > 25


@pytest.mark.parametrize(
    ("level", "opponent", "margin"),
    [("beginner", "random", 1), ("easy", "beginner", 0.15), ("medium", "easy", 0.15), ("hard", "medium", 0.15)],
)
def test_each_level_beats_the_one_below(level, opponent, margin):
    assert measure_lower_bound(level, opponent, VARIANTS, 20) > margin


@pytest.mark.parametrize("variant", VARIANTS)
def test_hard_beats_easy_under_all_rules(variant):
    assert measure_lower_bound("hard", "easy", [variant], 25) > 0


@pytest.mark.parametrize("level", ["beginner", "easy"])
def test_a_weak_level_never_plays_an_ace_to_a_trick_that_it_cannot_win_while_it_has_a_low_card(level):
    checked_count = 0
    for simulator, seat, action in iterate_turns("sergeant-major", seed=6, deal_count=9, level=level):
        view = simulator.get_view(seat)
        trick, trump = view["deal"]["trick"]["cards"], view["deal"]["contract"]
        if action["type"] == "play" and trick and action["card"][1] not in (trick[0][1], trump):
            checked_count += 1
            assert action["card"][0] != "A" or all(
                card[0] in "QKA" or card[1] == trump for card in view["turn"]["cards"]
            )
    assert checked_count > 20


@pytest.mark.parametrize(("level", "expected"), [("hard", {True}), ("expert", {True, False})])
def test_only_expert_varies_which_of_equivalent_cards_it_plays(level, expected):
    is_lowest = set()
    for simulator, seat, action in iterate_turns("sergeant-major", seed=8, deal_count=2):
        view = simulator.get_view(seat)
        if action["type"] == "play" and len(view["deal"]["tricks"]) < 8:
            card = CARDS[choose(level, view, effort=0.02)["card"]]
            is_lowest.add(card % 13 == 0 or CARD_NAMES[card - 1] not in view["turn"]["cards"])
    assert is_lowest == expected


def test_hard_names_misere_and_no_trump_before_they_are_its_only_contracts():
    turns = iterate_turns("3-5-8-contracts", seed=7, deal_count=18)
    views = [simulator.get_view(seat) for simulator, seat, action in turns if action["type"] == "trump"]
    chosen = [choose("hard", view)["suit"] for view in views if set(view["turn"]["suits"]) - {"M", "N"}]
    assert {"M", "N"} & set(chosen)
    assert set(chosen) - {"M", "N"}


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_avoids_tricks_in_misere(level):
    results = []
    for seed in range(10):
        simulator, declarer, _ = next(iterate_turns("3-5-8-contracts", seed, deal_count=1))
        simulator.apply_action(declarer, {"type": "trump", "suit": "M"})
        tested_seat = seed % 3
        while simulator.pending_seats:
            view = simulator.get_view(simulator.pending_seats[0])
            action = choose(level, view, effort=0.1) if view["you"] == tested_seat else choose_at_random(view)
            simulator.apply_action(view["you"], action)
        results.append(simulator.table.match.last_deal.taken[tested_seat])
    assert sum(results) / len(results) < 3, "Chance takes 16 / 3 tricks."


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_search_stays_near_its_budget(variant):
    costs = []
    for simulator, seat, _ in iterate_turns(variant, seed=3, deal_count=2):
        search = levels.create_search(Observation(simulator.get_view(seat)), replace(HARD_BUDGET, max_cost=2000))
        search.choose_best()
        costs.append(search.cost)
    assert 1000 < max(costs) < 4000


def test_a_turn_is_answered_while_another_thread_compiles(monkeypatch):
    started, may_finish = threading.Event(), threading.Event()
    monkeypatch.setattr(levels, "_ready", threading.Event())
    monkeypatch.setattr(levels, "_WARM_UP_TIMEOUT_S", 0.01)
    monkeypatch.setattr(threadpoolctl, "threadpool_limits", lambda *_: (started.set(), may_finish.wait()))
    thread = threading.Thread(target=warm_up)
    thread.start()
    try:
        assert started.wait(120)
        simulator, seat, _ = next(iterate_turns("3-5-8", seed=4))
        assert simulator.apply_action(seat, choose("expert", simulator.get_view(seat)))
        assert thread.is_alive()
    finally:
        may_finish.set()
        thread.join()


def test_no_kernel_is_first_compiled_during_a_turn():
    code = """
import gc
from numba.core.dispatcher import Dispatcher
from sergeant import ai
from tests.ai.playing import VARIANTS, iterate_turns
ai.warm_up()
def count_signatures():
    return sum(len(each.signatures) for each in gc.get_objects() if isinstance(each, Dispatcher))
expected = count_signatures()
for variant in VARIANTS:
    list(iterate_turns(variant, seed=1, deal_count=2, level="hard"))
assert count_signatures() == expected
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_an_unknown_level_is_named():
    simulator, seat, _ = next(iterate_turns("3-5-8", seed=4))
    with pytest.raises(ValueError, match="'grandmaster'"):
        choose("grandmaster", simulator.get_view(seat))
