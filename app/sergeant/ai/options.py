"""A seat's options: its legal actions, with equivalent cards merged."""

from sergeant.rules.cards import (
    ALL_CARDS,
    NO_CARD,
    Card,
    CardSet,
    count_cards,
    filter_suit,
    get_highest_card,
    get_lowest_card,
    get_suit,
)
from sergeant.simulation import engine
from sergeant.simulation.compiled import jitable, kernel
from sergeant.simulation.knowledge import get_unseen_cards
from sergeant.simulation.state import TRUMP, Integers, State, States

_TWOS = 1 | 1 << 13 | 1 << 26 | 1 << 39


@jitable
def merge_equivalent_cards(cards: CardSet, opposing_cards: CardSet) -> CardSet:
    """Return the lowest of each run of `cards` in a suit that none of `opposing_cards` interrupts."""
    # Adding carries each card's bit up through the gap above it, to the next card in play or the suit's end.
    gaps = ALL_CARDS & ~(cards | opposing_cards | _TWOS)
    return cards & ~((gaps + (cards << 1 & ~_TWOS)) & ~_TWOS)


@jitable
def get_option(card: Card, options: CardSet) -> Card:
    """Return the one of the merged `options` that stands for the legal `card`."""
    return get_highest_card(options & (2 << card) - 1)


@jitable
def get_equivalent_cards(option: Card, options: CardSet, legal_cards: CardSet) -> CardSet:
    """Return those of `legal_cards` that `option`, which is one of their merged `options`, stands for."""
    higher_options = options & -(2 << option)
    return filter_suit(legal_cards, get_suit(option)) & -(1 << option) & (higher_options & -higher_options) - 1


@jitable
def get_best_card_set(state: State) -> CardSet:
    """Return the card that is winning the trick in progress, as a set that is empty for the leader."""
    return 0 if state["best_card"] == NO_CARD else 1 << state["best_card"]


@jitable
def get_options(state: State) -> int:
    """Return a bit for each option of the seat to act. It is 0 once the deal is over."""
    legal = engine.get_legal_actions(state)
    if state["phase"] == TRUMP:
        return legal
    return merge_equivalent_cards(legal, get_unseen_cards(state, state["actor"]) | get_best_card_set(state))


@kernel
def apply_options(states: States, actions: Integers, skips_forced: bool) -> None:
    """Take one action in each state and, if `skips_forced`, each later one that is its seat's only option."""
    for index in range(len(states)):
        state, action = states[index], actions[index]
        while True:
            engine.apply_action(state, action)
            options = get_options(state)
            if not skips_forced or count_cards(options) != 1:
                break
            action = get_lowest_card(options)
