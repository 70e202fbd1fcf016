"""The verifiable shuffle: every card of a match, and every pull, follows from its secret."""

from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from sergeant.rules.cards import Card, CardSet, get_pack
from sergeant.rules.notation import CARD_NAMES, build_card_set, list_cards
from sergeant.rules.rulesets import Rules
from sergeant.rules.value import SEATS, Trio


class DealtCards(NamedTuple):
    hands: Trio[CardSet]
    talon: CardSet
    first_packets: Trio[CardSet] | None
    """The part of each hand that is dealt before the contract is named, if the rules have a `first_packet`."""


@lru_cache(maxsize=4096)
def compute_commitment(secret: str) -> str:
    """Return the hex SHA-256 of `secret`, which is public from the table's creation."""
    return _hash_text(secret)


def get_dealer(secret: str, deal_number: int) -> int:
    """Return the seat that deals deal `deal_number`, counted from 1."""
    first_dealer = min(SEATS, key=lambda seat: _hash_text(f"{secret}:dealer:{seat}"))
    return (first_dealer + deal_number - 1) % 3


def deal_cards(secret: str, deal_number: int, rules: Rules) -> DealtCards:
    """Return the cards of deal `deal_number`, counted from 1."""
    pack = list_cards(get_pack(rules.pack_size))
    pack.sort(key=lambda card: _hash_text(f"{secret}:{deal_number}:{CARD_NAMES[card]}"))
    hand_size = rules.trick_count

    def slice_hands(count: int) -> Trio[CardSet]:
        first, second, third = (build_card_set(pack[seat * hand_size : seat * hand_size + count]) for seat in SEATS)
        return first, second, third

    first_packets = slice_hands(rules.first_packet) if rules.first_packet else None
    return DealtCards(slice_hands(hand_size), build_card_set(pack[3 * hand_size :]), first_packets)


def choose_pulled_card(secret: str, deal_number: int, pull_number: int, hand: CardSet) -> Card:
    """Return the card that pull `pull_number` of deal `deal_number`, both counted from 1, takes from `hand`."""
    prefix = f"{secret}:{deal_number}:pull:{pull_number}:"
    return min(list_cards(hand), key=lambda card: _hash_text(prefix + CARD_NAMES[card]))


def _hash_text(text: str) -> str:
    return sha256(text.encode()).hexdigest()
