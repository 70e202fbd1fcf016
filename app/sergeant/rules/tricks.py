"""Playing cards to tricks."""

from typing import Never

from msgspec.structs import replace

from sergeant.errors import MustBeatError, MustFollowSuitError, MustTrumpError
from sergeant.rules import formulas
from sergeant.rules.actions import Play
from sergeant.rules.cards import NO_CARD, NO_SUIT, Card, CardSet, Suit, beats_card, get_legal_cards, get_suit
from sergeant.rules.deal import Deal, DealTransition, get_first_leader, require_held
from sergeant.rules.events import Event
from sergeant.rules.formulas import get_trump
from sergeant.rules.notation import CARD_NAMES, SUIT_WORDS, list_card_names
from sergeant.rules.rulesets import Rules
from sergeant.rules.value import Value, replace_seat_value
from sergeant.rules.view_types import TrickView


class Trick(Value, frozen=True):
    leader: int
    cards: bytes
    winner: int


def serialize_trick(trick: Trick) -> TrickView:
    """Return a completed trick, with its cards in playing order."""
    return {"leader": trick.leader, "cards": [CARD_NAMES[card] for card in trick.cards], "winner": trick.winner}


def get_last_trick(deal: Deal, rules: Rules) -> Trick | None:
    """Return the latest completed trick of `deal`, or None."""
    count = len(deal.winners)
    if not count:
        return None
    leader = deal.winners[-2] if count > 1 else get_first_leader(deal.dealer, rules)
    return Trick(leader, deal.plays[3 * count - 3 : 3 * count], deal.winners[-1])


def get_trick_lead(plays: bytes, trump: Suit) -> tuple[Suit, Card]:
    """Return the suit led to the trick in progress after `plays` and its winning card, or NO_SUIT and NO_CARD."""
    position = len(plays) % 3
    if not position:
        return NO_SUIT, NO_CARD
    first, latest = plays[-position], plays[-1]
    return get_suit(first), latest if position == 2 and beats_card(latest, first, trump) else first


def get_playable_cards(deal: Deal, rules: Rules) -> CardSet:
    """Return the cards that the seat to act may play."""
    trump = get_trump(deal.contract)
    led, best_card = get_trick_lead(deal.plays, trump)
    return get_legal_cards(deal.hands[deal.actor], led, best_card, trump, rules.must_trump, rules.must_beat)


def play_card(deal: Deal, rules: Rules, action: Play) -> DealTransition:
    """Play a card for the seat to act. The phase becomes `over` if this ends the deal.

    Raises CardNotHeldError, MustFollowSuitError, MustTrumpError or MustBeatError, checked in that order.
    """
    seat, card, trump = deal.actor, action.card, get_trump(deal.contract)
    hand = deal.hands[seat]
    led, best_card = get_trick_lead(deal.plays, trump)
    if not get_legal_cards(hand, led, best_card, trump, rules.must_trump, rules.must_beat) >> card & 1:
        _raise_illegal_play(deal, rules, card)
    hands = replace_seat_value(deal.hands, seat, hand ^ 1 << card)
    plays = deal.plays + card.to_bytes()
    played_event = Event("card_played", {"seat": seat, "card": CARD_NAMES[card]})
    next_seat = (seat + 1) % 3
    if len(plays) % 3:
        return replace(deal, actor=next_seat, hands=hands, plays=plays), [played_event]

    # After the third card, the next seat is the one that led.
    cards = plays[-3:]
    winner = seat if beats_card(card, best_card, trump) else (next_seat + cards.index(best_card)) % 3
    taken = replace_seat_value(deal.taken, winner, deal.taken[winner] + 1)
    deal = replace(deal, actor=winner, hands=hands, plays=plays, winners=deal.winners + winner.to_bytes(), taken=taken)
    if formulas.is_deal_over(hands[seat].bit_count(), taken[winner], rules.winning_tricks or 0, rules.wins_at_once):
        deal = award_remaining_tricks(deal, rules, winner)
    return deal, [played_event, Event("trick_won", serialize_trick(Trick(next_seat, cards, winner)))]


def award_remaining_tricks(deal: Deal, rules: Rules, seat: int) -> Deal:
    """End the deal, with every trick not yet completed going to `seat`."""
    taken = replace_seat_value(deal.taken, seat, deal.taken[seat] + rules.trick_count - len(deal.winners))
    return replace(deal, phase="over", taken=taken)


def _raise_illegal_play(deal: Deal, rules: Rules, card: Card) -> Never:
    """Name the first rule that forbids `card`, by checking it against one more rule at a time."""
    hand, trump = deal.hands[deal.actor], get_trump(deal.contract)
    require_held(hand, 1 << card)
    led, best_card = get_trick_lead(deal.plays, trump)
    for error_type, must_trump in (MustFollowSuitError, False), (MustTrumpError, rules.must_trump):
        legal_cards = get_legal_cards(hand, led, best_card, trump, must_trump, False)
        if not legal_cards >> card & 1:
            raise error_type(SUIT_WORDS[led], list_card_names(legal_cards))
    raise MustBeatError(CARD_NAMES[best_card], list_card_names(get_playable_cards(deal, rules)))
