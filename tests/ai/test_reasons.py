import random
from collections import Counter
from itertools import product

from sergeant.ai.observation import Observation, parse_choice
from sergeant.ai.reasons import Explainer
from sergeant.rules.cards import beats_card, filter_outranking, filter_suit, get_legal_cards, get_suit
from sergeant.rules.notation import list_cards
from sergeant.rules.reasons import DRAWBACKS, MERITS
from sergeant.rules.rulesets import RULESETS
from sergeant.sdk.players import choose_at_random
from tests.rules.matches import RandomMatch


def list_trick_outcomes(observation, hands, card):
    """Return the set of answers to "does `card` win this trick?", over all legal replies from the real `hands`."""
    rules, trump, is_lead = observation.rules, observation.trump, observation.position == 0
    if not is_lead and not beats_card(card, observation.best_card, trump):
        return {False}
    led = get_suit(card) if is_lead else observation.led
    replies = [
        list_cards(get_legal_cards(hands[(observation.seat + offset) % 3], led, card, trump, rules.must_trump, False))
        for offset in range(1, 3 - observation.position)
    ]
    return {not any(beats_card(reply, card, trump) for reply in line) for line in product(*replies)}


def assert_true(reason, choice, observation, hands):
    """Check the claims that `reason` makes about `choice` against the real `hands`."""
    hand, card = observation.hand, choice.bit_length() - 1
    opposing = (hands[0] | hands[1] | hands[2]) & ~hand
    match reason.code:
        case "sure_trick" | "takes_the_rest":
            assert list_trick_outcomes(observation, hands, card) == {True}
        case "wins_cheaply" | "misses_trick":
            assert all(list_trick_outcomes(observation, hands, other) == {True} for other in list_cards(reason.cards))
            assert reason.cards & choice == (reason.cards & -reason.cards if reason.code == "wins_cheaply" else 0)
        case "avoids_trick":
            assert list_trick_outcomes(observation, hands, card) == {False}
        case "cannot_win" | "risks_trick":
            cards = list_cards(reason.cards or observation.legal_choices)
            assert all(list_trick_outcomes(observation, hands, other) == {False} for other in cards)
        case "draws_last_trump":
            assert filter_suit(opposing, observation.trump) == reason.cards < choice
        case "draws_trumps":
            assert get_suit(card) == observation.trump and not filter_suit(opposing, observation.trump) & ~reason.cards
        case "opponent_can_trump" | "forces_trump":
            assert not filter_suit(hands[reason.seat], reason.suit)
            assert 0 < (reason.seat - observation.seat) % 3 < 3 - observation.position
        case "highest_in_suit":
            assert not filter_outranking(opposing, choice)
        case "keeps_winners" | "throws_winner":
            assert not filter_outranking(opposing, reason.cards)
            assert not reason.cards & ~(choice if reason.code == "throws_winner" else hand & ~choice)
        case "drives_out_higher":
            assert not filter_outranking(opposing, choice) & ~reason.cards
        case "creates_void":
            assert filter_suit(hand, reason.suit) and not filter_suit(hand & ~choice, reason.suit)
        case "lowest_cards":
            assert not filter_outranking(choice, hand & ~choice)
        case "sheds_high_cards":
            assert not filter_outranking(hand & ~choice, choice)
        case "wastes_high_card":
            assert filter_outranking(choice, hand & ~choice) & reason.cards == reason.cards
        case "longest_suit":
            others = list_cards(observation.legal_choices & 15)
            assert reason.cards.bit_count() == max(filter_suit(hand, suit).bit_count() for suit in others)
        case "shorter_suit":
            assert filter_suit(hand, card).bit_count() < filter_suit(hand, reason.suit).bit_count()


def test_every_reason_is_true_of_the_real_cards():
    counts = Counter()
    for ruleset_id, seed in product(RULESETS, range(12)):
        random.seed(seed)
        for simulator, seat in RandomMatch(ruleset_id, seed, max_deals=3):
            view = simulator.get_view(seat)
            if view["turn"]["type"] == "vote":
                continue
            observation, hands = Observation(view), simulator.table.match.deal.hands
            explainer = Explainer(observation)
            choice, best = (parse_choice(choose_at_random(view)) for _ in range(2))
            for reason in explainer.explain_choice(best), explainer.explain_mistake(choice, best):
                if reason:
                    counts[reason.code] += 1
                    assert_true(reason, choice if reason.code in DRAWBACKS else best, observation, hands)
    assert set(counts) == {*MERITS, *DRAWBACKS} - {"claim_is_certain", "claim_is_unproven"}
