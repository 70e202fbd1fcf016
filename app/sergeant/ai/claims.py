"""When the rest of the tricks are certain, however the unseen cards lie."""

from sergeant.ai.observation import Observation
from sergeant.rules.cards import NO_SUIT, Card, CardSet, Suit, filter_beating, filter_suit, get_legal_cards
from sergeant.rules.notation import list_cards


def find_claiming_card(observation: Observation, seat: int) -> Card | None:
    """Return a card with which `seat` is sure of every remaining trick, or None. It is always None in misère.

    It must be the turn of `seat`, whose hand the viewer knows. The only line tried is to win this trick, draw trumps
    and cash each suit from the top.
    """
    if observation.is_misere:
        return None
    hand, rules = observation.get_possible_cards(seat), observation.rules
    trump, led, best_card = observation.trump, observation.led, observation.best_card
    opponents = [
        (observation.get_possible_cards(other), observation.hand_sizes[other])
        for other in ((seat + 1) % 3, (seat + 2) % 3)
    ]
    if led == NO_SUIT:
        if all(_wins_every_trick(hand, possible, size, trump) for possible, size in opponents):
            return (filter_suit(hand, trump) or hand).bit_length() - 1
        return None
    legal = get_legal_cards(hand, led, best_card, trump, rules.must_trump, rules.must_beat)
    later_opponents, remaining_count = opponents[: 2 - observation.position], hand.bit_count() - 1
    for card in list_cards(filter_beating(legal, best_card, trump)):
        might_lose = any(can_beat(card, possible, size, led, trump) for possible, size in later_opponents)
        if not might_lose and all(
            _wins_every_trick(hand & ~(1 << card), possible, remaining_count, trump) for possible, _ in opponents
        ):
            return card
    return None


def can_beat(card: Card, possible: CardSet, hand_size: int, led: Suit, trump: Suit) -> bool:
    """Return whether some hand of `hand_size` of the cards `possible` could legally beat `card`."""
    following = filter_suit(possible, led)
    might_be_void = (possible & ~following).bit_count() >= hand_size
    return filter_beating(possible if might_be_void else following, card, trump) != 0


def _wins_every_trick(hand: CardSet, possible: CardSet, hand_size: int, trump: Suit) -> bool:
    """Whether a leader with `hand` takes every trick from an opponent with any `hand_size` of the cards `possible`."""
    if min(filter_suit(possible, trump).bit_count(), hand_size) > filter_suit(hand, trump).bit_count():
        return False
    for suit in range(4):
        own_cards, opposing_cards = filter_suit(hand, suit), filter_suit(possible, suit)
        master_count = (own_cards >> opposing_cards.bit_length()).bit_count()
        if master_count < min(own_cards.bit_count(), opposing_cards.bit_count()):
            return False
    return True
