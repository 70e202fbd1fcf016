"""The sampler draws every game that agrees with a seat's Table, and no other."""

from collections import Counter
from copy import copy
from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from sergeant.errors import IllegalActionError
from sergeant.rules import exchange, shuffle
from sergeant.rules.actions import Discard, Give, NameTrump, Play
from sergeant.rules.cards import get_pack
from sergeant.rules.deal import get_declarer
from sergeant.rules.match import apply_step
from sergeant.rules.notation import build_card_set, list_cards
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.steps import Move
from sergeant.simulation.conversion import load_match, load_table
from sergeant.simulation.sampling import sample_match, sample_states
from tests.rules.matches import RandomMatch

CARD_FIELDS = ["hands", "undealt", "talon", "discards", "given", "returned"]


def replay_deal(match):
    """Recover the cards as dealt from the deal in `match`, and replay its moves through the server's engine.

    Returns the resulting deal. The engine raises an IllegalActionError if one of the moves is illegal.
    """
    deal, rules = match.deal, match.config.rules
    declarer, hands = get_declarer(deal.dealer, rules), list(deal.hands)
    leaders = [declarer if rules.declarer_leads else (declarer + 1) % 3, *deal.winners]
    for index, card in enumerate(deal.plays):
        hands[(leaders[index // 3] + index) % 3] |= 1 << card
    hands[declarer] = (hands[declarer] | deal.discards) & ~deal.talon
    for item in reversed(deal.exchanges):
        hands[item.giver] = hands[item.giver] & ~item.returned | item.given
        hands[item.receiver] = (hands[item.receiver] | item.returned) & ~item.given
    piles = [*hands, *(deal.undealt or ()), deal.talon]
    assert sorted(card for pile in piles for card in list_cards(pile)) == list_cards(get_pack(rules.pack_size))

    gives = [Give(tuple(list_cards(item.given))) for item in deal.exchanges if item.given]
    contract = [NameTrump(deal.contract)] if deal.contract >= 0 else []
    actions = [*gives, *contract] if rules.exchange == "give" else [*contract, *gives]
    actions += [Discard(tuple(list_cards(deal.discards)))] if deal.discards else []
    exchanges = tuple(replace(item, given=0, returned=0) for item in deal.exchanges)
    phase, actor = ("exchange", exchanges[0].giver) if exchanges and rules.exchange == "give" else ("trump", declarer)
    start = type(deal)(deal.number, deal.dealer, phase, actor, tuple(hands), deal.talon, exchanges)
    match = replace(match, deal=replace(start, contract_history=deal.contract_history[: deal.number - 1]))
    with pytest.MonkeyPatch.context() as monkeypatch:
        pulled = [item.returned.bit_length() - 1 for item in deal.exchanges]
        monkeypatch.setattr(shuffle, "choose_pulled_card", lambda secret, number, pull, hand: pulled[pull - 1])
        for action in [*actions, *map(Play, deal.plays)]:
            match, _ = apply_step(match, Move(match.deal.actor, action))
    return match.deal


def get_view(simulator, match, viewer):
    twin = copy(simulator)
    twin.table = replace(simulator.table, match=match)
    return twin.get_view(viewer)


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_a_sample_gives_the_same_view_and_has_a_legal_history(ruleset_id):
    for seed in range(12):
        random_match = RandomMatch(ruleset_id, seed, max_deals=4)
        for simulator, _ in random_match:
            is_playing = simulator.table.match.deal.phase == "play"
            for viewer in [random_match.rng.randrange(3)] if is_playing else range(3):
                if is_playing and random_match.rng.random() < 0.6:
                    continue
                view = simulator.get_view(viewer)
                sample = sample_match(view, random_match.rng.getrandbits(63))
                assert get_view(simulator, sample, viewer) | {"commitment": view["commitment"]} == view
                replayed = replay_deal(sample)
                assert (replayed.hands, replayed.exchanges) == (sample.deal.hands, sample.deal.exchanges)


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_samples_of_a_full_state_depend_only_on_the_table(ruleset_id):
    for seed in range(4):
        for simulator, seat in RandomMatch(ruleset_id, seed):
            deal = simulator.table.match.deal
            if any(not deal.hands[claimant] for claimant in deal.claimants):
                continue  # The Table doesn't say that a seat with no cards left has claimed.
            sources = load_match(simulator.table.match), load_table(simulator.get_view(seat))
            from_match, from_table = (sample_states(source, seat, 1, seed) for source in sources)
            assert all(np.array_equal(from_match[name], from_table[name]) for name in CARD_FIELDS)


def count_hidden_cards(deal, viewer):
    return sum(hand.bit_count() for seat, hand in enumerate(deal.hands) if seat != viewer)


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_the_true_hands_can_be_drawn(ruleset_id):
    checked_count = 0
    for seed in range(12):
        for simulator, seat in RandomMatch(ruleset_id, seed, max_deals=4):
            deal = simulator.table.match.deal
            if count_hidden_cards(deal, seat) == 4:
                samples = sample_states(load_table(simulator.get_view(seat)), seat, 10_000, seed)
                assert (samples["hands"] == deal.hands).all(axis=1).any()
                checked_count += 1
    assert checked_count > 20


def test_without_exchanges_every_legal_layout_is_equally_likely():
    checked_count = 0
    for seed in range(16):
        for simulator, seat in RandomMatch("5-3-2", seed, max_deals=1):
            match, view = simulator.table.match, simulator.get_view(seat)
            deal, left, right = match.deal, (seat + 1) % 3, (seat + 2) % 3
            if deal.phase != "play" or deal.claimants or count_hidden_cards(deal, seat) != 7:
                continue
            hidden, expected = deal.hands[left] | deal.hands[right], set()
            for cards in combinations(list_cards(hidden), deal.hands[left].bit_count()):
                by_seat = {seat: deal.hands[seat], left: build_card_set(cards), right: hidden - build_card_set(cards)}
                hands = by_seat[0], by_seat[1], by_seat[2]
                try:
                    replay_deal(replace(match, deal=replace(deal, hands=hands)))
                except IllegalActionError:
                    continue
                expected.add(hands)
            samples = sample_states(load_table(view), seat, 400 * len(expected), seed)
            counts = Counter(map(tuple, samples["hands"].tolist()))
            assert set(counts) == expected
            assert 310 < min(counts.values()) <= max(counts.values()) < 490
            checked_count += len(expected) > 1
    assert checked_count > 5


@pytest.mark.parametrize("ruleset_id", ["5-3-2", "sergeant-major"])
def test_a_card_that_the_viewer_passed_may_have_moved_on_in_a_later_exchange(ruleset_id):
    moved_count = 0
    for seed in range(0, 80, 4):
        for simulator, _ in RandomMatch(ruleset_id, seed, max_deals=3):
            deal = simulator.table.match.deal
            if deal.phase != "play" or deal.plays or exchange.get_exchange_index(deal) < 2:
                continue
            first, last = deal.exchanges[0], deal.exchanges[-1]
            if first.giver != last.giver:
                samples = sample_states(load_table(simulator.get_view(first.giver)), first.giver, 2000, seed)
                moved_count += (samples["hands"][:, last.giver] & first.given).any()
    assert moved_count > 3


def test_a_table_that_no_game_produces_is_refused():
    simulator, seat = next(turn for turn in RandomMatch("3-5-8", 0) if turn[0].table.match.deal.plays)
    view = simulator.get_view(seat)
    view["deal"]["shown"][(seat + 1) % 3] = view["deal"]["hand"]

    with pytest.raises(ValueError, match="No game agrees"):
        sample_match(view, 0)
    with pytest.raises(ValueError, match="spectator"):
        sample_match(simulator.get_view(None), 0)
