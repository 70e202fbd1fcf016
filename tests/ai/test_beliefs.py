from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from sergeant.ai.beliefs import FIRST_LENGTH_SCORE, SCORE_COUNT, compute_beliefs, get_layouts, swap_cards
from sergeant.ai.budgets import HARD_BUDGET
from sergeant.ai.observation import Observation
from sergeant.ai.search import Search
from sergeant.ai.weights import get_shipped_weights
from sergeant.rules.cards import filter_outranking
from sergeant.rules.notation import build_card_set
from sergeant.rules.view_parsing import parse_card_set
from sergeant.simulation.conversion import load_match, load_table
from tests.ai.playing import VARIANTS, iterate_turns


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_actual_layout_is_never_excluded(variant):
    for simulator, seat, _ in iterate_turns(variant, seed=1, deal_count=18):
        if not simulator.table.match.deal.undealt:
            beliefs = compute_beliefs(get_shipped_weights()["belief"], load_table(simulator.get_view(seat)), {})
            assert not (get_layouts(load_match(simulator.table.match)) & ~beliefs.allowed).any()


@pytest.mark.parametrize("variant", VARIANTS)
def test_reweighted_samples_agree_with_what_the_seat_knows(variant):
    checked_exchange_count = 0
    for simulator, seat, _ in iterate_turns(variant, seed=2, deal_count=8):
        view = simulator.get_view(seat)
        observation = Observation(view)
        deal = observation.deal
        for state in Search(observation, HARD_BUDGET).sample_states(4):
            hands = state["hands"].tolist()
            assert [hand.bit_count() for hand in hands] == observation.hand_sizes
            if observation.turn_type != "play":
                continue
            assert sum(hands) + state["discards"] == observation.hand | observation.unseen | deal.discards
            for other in range(3):
                assert not hands[other] & ~observation.get_possible_cards(other)
                assert not parse_card_set(view["deal"]["shown"][other]) & ~hands[other]
            last = deal.exchanges[-1] if deal.exchanges and observation.rules.exchange == "give" else None
            if last and last.giver == seat and last.receiver != deal.dealer:
                checked_exchange_count += 1
                assert not filter_outranking(hands[last.receiver], last.returned)
                assert not last.given & ~last.returned & observation.unseen & ~hands[last.receiver]
        if observation.can_claim and observation.hand.bit_count() == 9:
            simulator.apply_action(seat, {"type": "claim"})
            simulator.expire_vote()
    assert checked_exchange_count or observation.rules.exchange != "give"


def test_layouts_are_drawn_in_proportion_to_the_exponential_of_their_scores():
    cards, rng = [0, 5, 9, 13, 20], np.random.default_rng(0)
    all_cards = build_card_set(cards)
    allowed = [all_cards & ~(1 << 9), all_cards, all_cards & ~(1 << 13)]
    scores = rng.normal(0, 0.4, (4, 3, SCORE_COUNT)).astype(np.float32)

    def compute_weight(layout):
        total = 0
        for location, held in enumerate(layout):
            for suit in range(2):
                unseen = sorted((card for card in cards if card // 13 == suit), reverse=True)
                ranks = [rank for rank, card in enumerate(unseen) if held >> card & 1]
                total += scores[suit, location, ranks].sum() + scores[suit, location, FIRST_LENGTH_SCORE + len(ranks)]
        return np.exp(total)

    layouts = [
        (build_card_set(left), build_card_set(right), all_cards - build_card_set(left + right))
        for left in combinations(cards, 2)
        for right in combinations(set(cards) - set(left), 2)
    ]
    weights = {layout: compute_weight(layout) for layout in layouts if not any(np.array(layout) & ~np.array(allowed))}
    samples = np.array([next(iter(weights))] * 20_000)
    for _ in range(3):
        seeds = rng.integers(1 << 62, size=len(samples))
        swap_cards(np.array([allowed]), scores[None], seeds, samples, np.empty((4, 52), np.int64))
    counts = Counter(map(tuple, samples.tolist()))
    assert set(counts) <= set(weights)
    for layout, weight in weights.items():
        assert counts[layout] / 20_000 == pytest.approx(weight / sum(weights.values()), abs=0.015)
