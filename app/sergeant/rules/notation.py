"""The names of cards, suits and contracts: `AS`, `TD`, `2C`."""

from collections.abc import Iterable
from functools import cache

from sergeant.rules.cards import SUIT_MASK, Card, CardSet
from sergeant.rules.formulas import Contract

RANKS = "23456789TJQKA"
SUITS = "CDHS"
CONTRACTS = SUITS + "NM"
"""The suits, no-trump and misère."""
TRUMP_NAMES = dict(enumerate(SUITS))
"""By contract, for those that have a trump suit."""
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
CARD_NAMES = tuple(rank + suit for suit in SUITS for rank in RANKS)
CARDS = {name: card for card, name in enumerate(CARD_NAMES)}

_CLUBS, _DIAMONDS, _HEARTS, _SPADES = (SUIT_MASK << 13 * suit for suit in range(4))


def parse_card(text: str) -> Card:
    """Return the card named `text`, in any letter case and with `10` or `T`. Raises ValueError for anything else."""
    card = CARDS.get(text.upper().replace("10", "T")) if text.isascii() else None
    if card is None:
        raise ValueError("Not a card. Write rank then suit, such as AS, TD or 2C.")
    return card


def parse_contract(text: str) -> Contract:
    """Return the contract named `text`, in any letter case. Raises ValueError for anything else."""
    if len(text) != 1 or text not in CONTRACTS + CONTRACTS.lower():
        raise ValueError("Not a suit. Write C, D, H or S; or N for no-trump or M for misère, where they are allowed.")
    return CONTRACTS.index(text.upper())


def list_cards(cards: CardSet) -> list[Card]:
    """Return the members of `cards` in ascending order."""
    return [card for card in range(52) if cards >> card & 1]


def build_card_set(cards: Iterable[Card]) -> CardSet:
    """Return the bit set of `cards`, ignoring duplicates."""
    return sum(1 << card for card in set(cards))


def list_card_names(cards: CardSet) -> list[str]:
    """Return the names of `cards`, sorted by suit and then from 2 up."""
    if not cards:
        return []
    return [
        *_list_suit_names(cards & _CLUBS),
        *_list_suit_names(cards & _DIAMONDS),
        *_list_suit_names(cards & _HEARTS),
        *_list_suit_names(cards & _SPADES),
    ]


@cache
def _list_suit_names(suit_cards: CardSet) -> tuple[str, ...]:
    """Cached per suit, which bounds the cache at 4 * 2**13 entries."""
    first_card = max(0, suit_cards.bit_length() - 13)
    return tuple(CARD_NAMES[card] for card in range(first_card, first_card + 13) if suit_cards >> card & 1)
