"""Properties of random matches, under every preset and random house rules."""

from copy import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sergeant.errors import SergeantError
from sergeant.rules import cards
from sergeant.rules.events import filter_event_fields
from sergeant.rules.notation import CARD_NAMES, CARDS, RANKS, build_card_set, list_card_names, list_cards
from tests.rules.matches import draw_action, matches

VIEWERS = (0, 1, 2, None)
SHORT_PACK = [name for name in CARD_NAMES if name[0] in "89TJQKA" or name in ("7H", "7S")]


@given(matches)
@settings(max_examples=50)
def test_cards_are_conserved(match):
    for simulator, _ in match:
        deal = simulator.table.match.deal
        piles = [*deal.hands, *(deal.undealt or ()), deal.discards, 0 if deal.talon_taken else deal.talon]
        piles += [exchange.given for exchange in deal.exchanges if not exchange.returned]
        names = [name for pile in piles for name in list_card_names(pile)] + [CARD_NAMES[card] for card in deal.plays]
        assert sorted(names) == sorted(SHORT_PACK if match.config.ruleset == "5-3-2" else CARD_NAMES)


@given(matches)
@settings(max_examples=50)
def test_results_sum_to_zero_and_add_up_to_the_scores(match):
    list(match)
    deals = [event.public for entry in match.entries for event in entry.events if event.type == "deal_scored"]

    assert deals
    assert all(sum(deal["taken"]) == match.rules.trick_count and sum(deal["results"]) == 0 for deal in deals)
    scores = match.simulator.table.match.scores
    assert [sum(deal["results"][seat] for deal in deals) for seat in range(3)] == list(scores)


def get_error_code(simulator, seat, action):
    """Return the code with which `action` is refused, or None. `simulator` isn't changed."""
    trial = copy(simulator)
    try:
        trial.apply_action(seat, action)
    except SergeantError as error:
        assert trial.table is simulator.table
        return error.code
    return None


def get_expected_play_error(view, card):
    """The rules of play, restated on the card names in a view."""
    rules, hand, trick, trump = view["settings"]["rules"], *map(view["deal"].get, ("hand", "trick", "trump"))
    if card not in hand:
        return "card_not_held"
    if not trick["cards"]:
        return None
    led, held_suits = trick["cards"][0][1], {held[1] for held in hand}
    required_suit = led if led in held_suits else trump if rules["must_trump"] and trump in held_suits else None
    if required_suit and card[1] != required_suit:
        return "must_follow_suit" if required_suit == led else "must_trump"

    def get_strength(name):
        return name[1] == trump, name[1] == led, RANKS.index(name[0])

    best_strength = max(map(get_strength, trick["cards"]))
    beating = [held for held in hand if held[1] == required_suit and get_strength(held) > best_strength]
    return "must_beat" if rules["must_beat"] and beating and card not in beating else None


def list_expected_contracts(view):
    rules = view["settings"]["rules"]
    if rules["contracts"]:
        return [name for name in "CDHSNM" if name not in view["deal"]["used_contracts"][view["you"]]]
    return list("CDHSN" if rules["no_trump"] else "CDHS")


def list_expected_selections(view):
    hand = view["deal"]["hand"]
    if view["turn"]["type"] == "discard" or view["settings"]["rules"]["exchange"] == "give":
        return hand
    (pulled,) = next(exchange["returned"] for exchange in view["deal"]["exchanges"] if not exchange["done"])
    return [card for card in hand if card != pulled and sum(held[1] == card[1] for held in hand) > 2]


@given(matches)
@settings(max_examples=25)
def test_each_turn_has_a_legal_answer_and_every_other_answer_is_refused(match):
    for simulator, seat in match:
        view = simulator.get_view(seat)
        turn, hand = view["turn"], view["deal"]["hand"]
        fields_by_type = {
            "give": {"cards": hand[:1]},
            "trump": {"suit": "C"},
            "discard": {"cards": hand[:4]},
            "play": {"card": "2C"},
            "claim": {},
            "vote": {"accept": True},
        }
        for action_type, fields in fields_by_type.items():
            if action_type != turn["type"] and (action_type, turn["type"]) != ("claim", "play"):
                assert get_error_code(simulator, seat, {"type": action_type, **fields}) == "wrong_action"
        for other in {0, 1, 2} - set(simulator.pending_seats):
            assert get_error_code(simulator, other, {"type": "play", "card": "2C"}) == "stale_turn"

        def submit(simulator=simulator, seat=seat, turn=turn, **fields):
            return get_error_code(simulator, seat, {"type": turn["type"], **fields})

        match turn["type"]:
            case "play":
                codes = {card: submit(card=card) for card in CARD_NAMES}
                assert codes == {card: get_expected_play_error(view, card) for card in CARD_NAMES}
                assert turn["cards"] == [card for card in CARD_NAMES if codes[card] is None] != []
                has_claims = match.rules.claims and view["deal"]["contract"] != "M"
                can_claim = has_claims and len(hand) > 1 and not view["deal"]["shown"][seat]
                assert turn["can_claim"] == can_claim
                assert submit(type="claim") == (None if can_claim else "cannot_claim")
            case "give" | "discard":
                assert turn["cards"] == list_expected_selections(view)
                assert len(turn["cards"]) >= turn["count"]
                others = match.rng.sample(hand, turn["count"] - 1)
                expected_codes = dict.fromkeys(CARD_NAMES, "card_not_held") | dict.fromkeys(hand, "cannot_return_card")
                expected_codes |= dict.fromkeys(turn["cards"]) | dict.fromkeys(others, "wrong_card_count")
                assert {card: submit(cards=[*others, card]) for card in CARD_NAMES} == expected_codes
                assert submit(cards=others) == submit(cards=hand[: turn["count"] + 1]) == "wrong_card_count"
            case "trump":
                assert turn["suits"] == list_expected_contracts(view) != []
                for name in "CDHSNM":
                    assert submit(suit=name) == (None if name in turn["suits"] else "contract_not_allowed")
            case "vote":
                assert submit(accept=True) is submit(accept=False) is None


@given(st.integers(0, 51), st.integers(0, 51), st.integers(0, 3), st.integers(0, 4), st.booleans(), st.booleans())
@settings(max_examples=500)
def test_a_play_excludes_exactly_the_cards_that_would_have_made_it_illegal(
    card, best_card, led, trump, must_trump, must_beat
):
    best_card = best_card if cards.get_suit(best_card) == trump else 13 * led + best_card % 13
    trick = led, best_card, trump, must_trump, must_beat

    expected = [other for other in range(52) if not cards.get_legal_cards(1 << card | 1 << other, *trick) >> card & 1]

    assert list_cards(cards.get_excluded_cards(card, *trick)) == expected


def get_declarer(deal, rules):
    return (deal.dealer + (rules.declarer == "left")) % 3


def get_showable_cards(deal, viewer, rules):
    """Return the cards that `viewer` has been shown if they were in the talon."""
    if not (rules.shows_talon and deal.talon_taken):
        return 0
    trades = [item for item in deal.exchanges if (item.giver, item.receiver) == (viewer, get_declarer(deal, rules))]
    returned = [card for trade in trades for card in list_cards(trade.returned)]
    return build_card_set(card for lower in returned for card in range(lower + 1, lower // 13 * 13 + 13))


def get_visible_cards(deal, viewer, rules):
    """Return every card that the rules let `viewer` know of, computed without the views."""
    visible = build_card_set(deal.plays) | deal.talon & get_showable_cards(deal, viewer, rules)
    for seat in {viewer, *deal.claimants} - {None}:
        visible |= deal.hands[seat]
    is_declarer = viewer == get_declarer(deal, rules)
    if is_declarer:
        visible |= deal.discards
    if deal.talon_taken and (is_declarer or rules.talon_face_up):
        visible |= deal.talon
    for exchange in deal.exchanges:
        if viewer == exchange.giver or (viewer == exchange.receiver and exchange.returned):
            visible |= exchange.given | exchange.returned
    return visible


def permute_hidden_cards(simulator, viewer, rng):
    """Return a copy of `simulator` with the cards that `viewer` can't see permuted, and that permutation of names."""
    match = simulator.table.match
    deal, rules = match.deal, match.config.rules
    hidden = cards.get_pack(rules.pack_size) & ~get_visible_cards(deal, viewer, rules)
    # A partner who wasn't shown a card knows that it wasn't in the talon, so such cards stay out of it.
    showable = get_showable_cards(deal, viewer, rules)
    permutation = {card: card for card in range(52)}
    for group in list_cards(hidden & showable), list_cards(hidden & ~showable):
        permutation |= dict(zip(group, rng.sample(group, len(group)), strict=True))

    def permute(card_set):
        return build_card_set(permutation[card] for card in list_cards(card_set))

    deal = replace(
        deal,
        hands=tuple(map(permute, deal.hands)),
        undealt=deal.undealt and tuple(map(permute, deal.undealt)),
        talon=permute(deal.talon),
        discards=permute(deal.discards),
        exchanges=tuple(
            replace(item, given=permute(item.given), returned=permute(item.returned)) for item in deal.exchanges
        ),
    )
    twin = copy(simulator)
    twin.table = replace(simulator.table, match=replace(match, deal=deal))
    return twin, {CARD_NAMES[card]: CARD_NAMES[image] for card, image in permutation.items()}


@pytest.mark.parametrize("viewer", VIEWERS)
@given(match=matches)
@settings(max_examples=25)
def test_permuting_hidden_cards_changes_nothing_in_the_table(viewer, match):
    for simulator, _ in match:
        twin, _ = permute_hidden_cards(simulator, viewer, match.rng)
        assert twin.get_view(viewer) == simulator.get_view(viewer)


@pytest.mark.parametrize("viewer", VIEWERS)
@given(match=matches)
@settings(max_examples=20)
def test_permuting_hidden_cards_changes_nothing_in_the_events(viewer, match):
    """The same action is taken at both tables, and compared unless it rightly reveals cards that were permuted."""
    compared_count = 0
    for simulator, seat in match:
        twin, permutation = permute_hidden_cards(simulator, viewer, match.rng)
        action = draw_action(simulator.get_view(seat)["turn"], match.rng)
        twin_action = action | ({"cards": [permutation[card] for card in action["cards"]]} if "cards" in action else {})
        if get_error_code(twin, seat, twin_action):
            continue
        knowledge, events = [], []
        for trial, trial_action in (copy(simulator), action), (twin, twin_action):
            (entry,) = trial.apply_action(seat, trial_action)
            if deal := entry.match.deal:
                trades = [item for item in deal.exchanges if viewer in (item.giver, item.receiver) and item.returned]
                hand = None if viewer is None else deal.hands[viewer]
                knowledge.append((get_visible_cards(deal, viewer, match.rules), hand, trades))
            events.append([filter_event_fields(event, viewer) for event in entry.events])
        if knowledge[:1] == knowledge[1:]:
            assert events[0] == events[1]
            compared_count += 1
    assert compared_count


@given(matches)
@settings(max_examples=40)
def test_an_event_names_only_cards_that_its_viewer_may_know(match):
    list(match)
    for entry in match.entries:
        if entry.match.deal is None:
            continue
        types = [event.type for event in entry.events]
        events = entry.events[types.index("deal_started") :] if "deal_started" in types else entry.events
        for viewer in VIEWERS:
            text = repr([filter_event_fields(event, viewer) for event in events])
            named = build_card_set(card for name, card in CARDS.items() if repr(name) in text)
            assert not named & ~get_visible_cards(entry.match.deal, viewer, match.rules)


@given(matches)
@settings(max_examples=40)
def test_each_seat_holds_only_its_first_packet_until_the_contract_is_named(match):
    for simulator, _ in match:
        deal = simulator.table.match.deal
        if deal.phase == "trump":
            expected_size = match.rules.first_packet or match.rules.trick_count
            assert [hand.bit_count() for hand in deal.hands] == [expected_size] * 3
