"""Random draws from a state's own generator, SplitMix64, so that a copy of a state repeats its future."""

import numpy as np

from sergeant.rules.cards import Card, CardSet, count_cards, get_lowest_card
from sergeant.simulation.compiled import jitable
from sergeant.simulation.state import State

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


@jitable
def draw_bits(state: State) -> np.uint64:
    """Return 64 random bits, which are also a good `random_state` for another state."""
    state["random_state"] += _INCREMENT
    bits: np.uint64 = state["random_state"]
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST_MULTIPLIER
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND_MULTIPLIER
    return bits ^ bits >> np.uint64(31)


@jitable
def draw_fraction(state: State) -> float:
    """Return a uniform number in [0, 1)."""
    return float(draw_bits(state) >> np.uint64(11)) * 2.0**-53


@jitable
def draw_index(state: State, count: int) -> int:
    """Return a uniform integer in `range(count)`."""
    return int(np.int64(draw_bits(state) >> np.uint64(32))) * count >> 32


@jitable
def draw_card(state: State, cards: CardSet) -> Card:
    """Return a uniform member of `cards`, or of any other bit set, which must not be empty."""
    for _ in range(draw_index(state, count_cards(cards))):
        cards &= cards - 1
    return get_lowest_card(cards)


@jitable
def draw_cards(state: State, cards: CardSet, count: int) -> CardSet:
    """Return a uniform subset of `cards` with `count` members, or all of `cards` if it has fewer."""
    drawn = 0
    for _ in range(min(count, count_cards(cards))):
        drawn |= 1 << draw_card(state, cards & ~drawn)
    return drawn
