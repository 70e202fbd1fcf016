"""The second stage of sampling: exchanges that lead to a layout, found by undoing them from the last to the first."""

from sergeant.rules import cards
from sergeant.rules.cards import CardSet, count_cards, filter_suit
from sergeant.simulation import knowledge, layouts
from sergeant.simulation.compiled import jitable
from sergeant.simulation.randomness import draw_card, draw_cards, draw_index
from sergeant.simulation.state import Integers, State


@jitable
def draw_history(state: State, viewer: int, hands: Integers) -> bool:
    """Fill in at random the exchanges that `viewer` didn't see, and return whether all are then legal.

    `hands` holds the three hands after the exchanges, and is overwritten. Every legal history can be drawn.
    """
    is_guided = layouts.has_later_hidden_exchange(state, viewer)
    for index in range(knowledge.count_started_exchanges(state) - 1, -1, -1):
        giver, receiver = state["givers"][index], state["receivers"][index]
        if not knowledge.is_trader(state, index, viewer):
            if state["has_pulls"]:
                _draw_pull(state, index, viewer, hands, is_guided)
            else:
                _draw_give(state, index, viewer, hands, is_guided)
        given, returned = state["given"][index], state["returned"][index]
        if returned & ~hands[giver] or given & ~(hands[receiver] | returned):
            return False
        hands[giver], hands[receiver] = hands[giver] & ~returned | given, (hands[receiver] | returned) & ~given
        if knowledge.is_exchange_done(state, index) and count_cards(given) != state["exchange_sizes"][index]:
            return False
        if state["has_pulls"]:
            if given & ~cards.get_returnable_cards(hands[giver] | returned, returned):
                return False
        elif cards.get_returned_cards(hands[receiver], given) != returned:
            return False
    return True


@jitable
def _draw_give(state: State, index: int, viewer: int, hands: Integers, is_guided: bool) -> None:
    """With `is_guided`, the receiver's hand before this give must agree with its earlier one with `viewer`."""
    giver, receiver = state["givers"][index], state["receivers"][index]
    passed = knowledge.get_passed_cards(state, viewer, receiver) * is_guided
    ceiling = knowledge.get_ceiling(state, viewer, receiver) * is_guided
    candidates = 0
    for suit in range(4):
        highest = cards.get_highest_card(filter_suit(hands[receiver], suit))
        candidates |= filter_suit(hands[giver], suit) & -(1 << highest + 1)
    if state["exchange_count"] == 2 and state["givers"][0] == state["givers"][1]:
        # Both gives came from the hand as dealt, so no card is in both.
        candidates &= ~(state["given"][1 - index] | state["returned"][1 - index])

    returned = passed & hands[giver]
    returned |= draw_cards(state, candidates & ~returned, state["exchange_sizes"][index] - count_cards(returned))
    given = returned & ceiling
    for suit in range(4):
        pool = filter_suit(hands[receiver] | returned, suit) & ~(passed | given)
        given |= draw_cards(state, pool, count_cards(filter_suit(returned & ~ceiling, suit)))
    state["given"][index], state["returned"][index] = given, returned


@jitable
def _draw_pull(state: State, index: int, viewer: int, hands: Integers, is_guided: bool) -> None:
    """With `is_guided`, it prefers to return cards to where `viewer` last saw them."""
    giver, receiver = state["givers"][index], state["receivers"][index]
    passed_to_giver = knowledge.get_passed_cards(state, viewer, giver) * is_guided
    passed_to_receiver = knowledge.get_passed_cards(state, viewer, receiver) * is_guided
    candidates = 0
    if knowledge.is_exchange_done(state, index):
        for suit in range(4):
            if count_cards(filter_suit(hands[giver], suit)) >= 2:
                candidates |= filter_suit(hands[receiver], suit)
    state["given"][index] = _draw_preferred_card(state, candidates, passed_to_giver)
    state["returned"][index] = _draw_preferred_card(state, hands[giver], passed_to_receiver)


@jitable
def _draw_preferred_card(state: State, candidates: CardSet, preferred: CardSet) -> CardSet:
    """One of `candidates` as a set, usually from `preferred`. Empty if there are no candidates."""
    if candidates & preferred and draw_index(state, 8):
        candidates &= preferred
    return 1 << draw_card(state, candidates) if candidates else 0
