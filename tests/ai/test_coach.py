import copy
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import pytest

from sergeant.ai import coach
from sergeant.rules.notation import CARDS
from tests.ai.playing import VARIANTS, iterate_turns


@pytest.fixture(autouse=True)
def _reduce_the_hint_budget(monkeypatch):
    monkeypatch.setattr(coach, "HINT_BUDGET", replace(coach.HINT_BUDGET, max_cost=100))


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_hint_ranks_every_legal_card_and_suit(variant):
    for table, seat, _ in iterate_turns(variant, seed=1, deal_count=2):
        view = table.get_view(seat)
        choices = coach.rank_actions(view)
        for choice in choices:
            copy.copy(table).apply_action(seat, choice.action)
            taken = view["deal"]["taken"][seat]
            assert taken <= choice.expected_tricks <= taken + sum(view["deal"]["targets"]) - len(view["deal"]["tricks"])
        if view["turn"]["type"] == "play":
            named = [choice.action["card"] for choice in choices if choice.action["type"] == "play"]
            assert sorted(named) == sorted(view["turn"]["cards"])
        if view["turn"]["type"] == "trump":
            assert sorted(choice.action["suit"] for choice in choices) == sorted(view["turn"]["suits"])


def test_a_hint_on_a_false_claim_is_to_object():
    table, seat, _ = next(turn for turn in iterate_turns("3-5-8", seed=1) if turn[2]["type"] == "play")
    table.apply_action(seat, {"type": "claim"})
    assert [choice.action["accept"] for choice in coach.rank_actions(table.get_view((seat + 1) % 3))] == [False, True]


@pytest.mark.parametrize(("variant", "ratio"), [("sergeant-major", 3), ("3-5-8-contracts", 3)])
def test_random_play_loses_far_more_than_good_play(variant, ratio):
    losses = defaultdict(list)
    for level in (None, "hard"):
        for table, seat, action in iterate_turns(variant, seed=2, deal_count=2, level=level):
            if review := coach.review_action(table.get_view(seat), action):
                losses[level].append(review.loss)
                assert (review.loss > 0) == (review.best != action)
    assert fmean(losses[None]) > ratio * fmean(losses["hard"])


def test_equivalent_cards_get_the_same_review():
    compared_count = 0
    for table, seat, _ in iterate_turns("sergeant-major", seed=3, deal_count=1):
        view = table.get_view(seat)
        cards = view["turn"]["cards"] if view["turn"]["type"] == "play" else []
        for lower, higher in pairwise(sorted(cards, key=CARDS.get)):
            if lower[1] == higher[1] and CARDS[higher] == CARDS[lower] + 1:
                reviews = [coach.review_action(view, {"type": "play", "card": card}) for card in (lower, higher)]
                assert len({review and review.loss for review in reviews}) == 1
                compared_count += 1
    assert compared_count > 10
