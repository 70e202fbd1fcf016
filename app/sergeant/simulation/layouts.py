"""The first stage of sampling: where each card that a seat can't see was when play started, drawn by exact counting.

A layout assigns each such card to one of five locations. The viewer's opponents are called first and second, and the
second is the declarer unless the viewer is.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sergeant.rules.cards import CardSet, count_cards, get_lowest_card
from sergeant.rules.rulesets import MAX_TALON_SIZE, MAX_TRICK_COUNT
from sergeant.simulation import knowledge
from sergeant.simulation.compiled import jitable
from sergeant.simulation.randomness import draw_fraction
from sergeant.simulation.state import GIVE, PLAY, Integers, State

FIRST_HAND, SECOND_HAND, KEPT_TALON, DISCARDED_HAND, UNUSED_TALON = range(5)
"""Locations. The declarer holds SECOND_HAND and KEPT_TALON. UNUSED_TALON is not yet taken, or else discarded."""
LOCATION_COUNT = 5

_USAGE = ((1, 0, 0), (0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1))
"""By location: whether it counts towards the first hand, the cards out of play and the talon. Those three totals fix
the size of every location, since the second hand has the rest."""
_MOVED_CARD_WEIGHT = 0.15
"""The odds that a card which the viewer passed has moved on in a later exchange. Any positive value is correct."""

type Constraints = Any
CONSTRAINTS = np.dtype(
    [
        ("allowed", "i8", LOCATION_COUNT),  # the cards that each location may have
        ("moved", "i8", LOCATION_COUNT),  # those of them that only a hidden exchange could have put there
        ("capacities", "i8", 3),  # the totals of _USAGE that `cards` must add up to
        ("fixed", "i8", LOCATION_COUNT),  # the cards that have only one location
        ("card_count", "i8"),
        ("cards", "i8", 52),  # the others
    ]
)

type LayoutCounts = NDArray[np.float64]
COUNTS_SHAPE = (53, MAX_TRICK_COUNT + 2, MAX_TALON_SIZE + 1, MAX_TALON_SIZE + 1)
"""The weighted number of ways to place the first `n` of `cards`, by `n` and the three totals."""


@jitable
def get_opponents(state: State, viewer: int) -> tuple[int, int]:
    """Return the first and the second opponent of `viewer`."""
    second = state["declarer"] if viewer != state["declarer"] else (viewer + 2) % 3
    return 3 - viewer - second, second


@jitable
def get_own_cards(state: State, viewer: int) -> CardSet:
    """Return the cards that `viewer` holds, has played, has discarded or is giving."""
    own: CardSet = state["hands"][viewer] | state["played"][viewer] | knowledge.get_pending_cards(state, viewer)
    return own | state["discards"] if viewer == state["declarer"] else own


@jitable
def has_later_hidden_exchange(state: State, viewer: int) -> bool:
    """Return whether the opponents have traded with each other since an exchange of `viewer`."""
    last = knowledge.count_started_exchanges(state) - 1
    return last > 0 and knowledge.is_trader(state, 0, viewer) and not knowledge.is_trader(state, last, viewer)


@jitable
def fill_allowed_cards(state: State, viewer: int, constraints: Constraints) -> None:
    """Set `allowed` and `moved` in `constraints`, from only what `viewer` knows. The hands must be fully dealt."""
    allowed, moved = constraints["allowed"], constraints["moved"]
    first, second = get_opponents(state, viewer)
    hidden, is_taken = state["pack"] & ~get_own_cards(state, viewer), state["talon_taken"]
    is_in_other_hand = is_taken and viewer != state["declarer"]
    has_discarded = is_in_other_hand and state["phase"] >= PLAY
    allowed[FIRST_HAND] = allowed[SECOND_HAND] = hidden
    allowed[KEPT_TALON] = hidden * is_in_other_hand
    allowed[DISCARDED_HAND] = hidden * has_discarded
    allowed[UNUSED_TALON] = hidden * (not is_taken or (has_discarded and state["talon_before_discard"]))

    # A card given to the first of two receivers stays there, as does one returned to a giver who chose both at once.
    can_move = has_later_hidden_exchange(state, viewer) and (
        state["has_pulls"] or state["receivers"][0] == state["receivers"][1]
    )
    visible_talon = knowledge.get_visible_talon(state, viewer)
    unshown = knowledge.get_showable_cards(state, viewer) & ~visible_talon
    for location in range(LOCATION_COUNT):
        holder, other = (first, second) if location == FIRST_HAND else (second, first)
        allowed[location] &= ~_get_held_cards(state, other)
        if location >= DISCARDED_HAND:
            allowed[location] &= ~_get_held_cards(state, holder)
        elif state["has_claimed"][holder]:
            allowed[location] &= _get_held_cards(state, holder)
        else:
            allowed[location] &= ~state["excluded"][holder] | state["played"][holder]

        passed_to_other = knowledge.get_passed_cards(state, viewer, other)
        if location in (KEPT_TALON, UNUSED_TALON):
            allowed[location] &= ~(unshown | passed_to_other | knowledge.get_passed_cards(state, viewer, holder))
            moved[location] = 0
        else:
            allowed[location] &= ~(visible_talon | knowledge.get_ceiling(state, viewer, holder))
            allowed[location] &= -1 if can_move else ~passed_to_other
            moved[location] = passed_to_other


@jitable
def count_layouts(state: State, viewer: int, constraints: Constraints, counts: LayoutCounts) -> bool:
    """Fill `constraints` and `counts`, whose shape is COUNTS_SHAPE. Return whether any layout exists."""
    fill_allowed_cards(state, viewer, constraints)
    allowed, capacities = constraints["allowed"], constraints["capacities"]
    talon_size = 0 if state["talon_taken"] and viewer == state["declarer"] else state["talon_size"]
    capacities[0] = _get_starting_hand_size(state, get_opponents(state, viewer)[0])
    capacities[1] = 0 if state["talon_taken"] and state["phase"] < PLAY else talon_size
    capacities[2] = talon_size

    placeable = ambiguous = 0
    for location in range(LOCATION_COUNT):
        ambiguous |= placeable & allowed[location]
        placeable |= allowed[location]
    for location in range(LOCATION_COUNT):
        constraints["fixed"][location] = allowed[location] & ~ambiguous
        for total in range(3):
            capacities[total] -= _USAGE[location][total] * count_cards(constraints["fixed"][location])
    if (
        placeable != state["pack"] & ~get_own_cards(state, viewer)
        or min(capacities[0], capacities[1], capacities[2]) < 0
    ):
        return False

    card_count = constraints["card_count"] = count_cards(ambiguous)
    _clear_counts(counts, 0, capacities)
    counts[0, 0, 0, 0] = 1
    for index in range(card_count):
        card = constraints["cards"][index] = get_lowest_card(ambiguous)
        ambiguous &= ambiguous - 1
        _clear_counts(counts, index + 1, capacities)
        for location in range(LOCATION_COUNT):
            weight = _get_weight(constraints, location, card)
            if weight:
                in_hand, is_out, in_talon = _USAGE[location]
                # The totals from which the remaining cards can still fill the first hand.
                min_hand = max(0, capacities[0] - card_count + index)
                for hand in range(min_hand, min(index, capacities[0] - in_hand) + 1):
                    for out in range(capacities[1] + 1 - is_out):
                        for talon in range(capacities[2] + 1 - in_talon):
                            ways = weight * counts[index, hand, out, talon]
                            counts[index + 1, hand + in_hand, out + is_out, talon + in_talon] += ways
    return bool(counts[card_count, capacities[0], capacities[1], capacities[2]] > 0)


@jitable
def draw_layout(state: State, constraints: Constraints, counts: LayoutCounts, layout: Integers) -> None:
    """Set `layout` to the cards of each location, in proportion to its weight, using the generator of `state`."""
    hand, out, talon = constraints["capacities"][0], constraints["capacities"][1], constraints["capacities"][2]
    for location in range(LOCATION_COUNT):
        layout[location] = constraints["fixed"][location]
    for index in range(constraints["card_count"] - 1, -1, -1):
        card, chosen = constraints["cards"][index], 0
        remaining_ways = draw_fraction(state) * counts[index + 1, hand, out, talon]
        for location in range(LOCATION_COUNT):
            in_hand, is_out, in_talon = _USAGE[location]
            if remaining_ways >= 0 and hand >= in_hand and out >= is_out and talon >= in_talon:
                ways = _get_weight(constraints, location, card)
                ways *= counts[index, hand - in_hand, out - is_out, talon - in_talon]
                if ways:
                    chosen, remaining_ways = location, remaining_ways - ways
        layout[chosen] |= 1 << card
        hand, out, talon = hand - _USAGE[chosen][0], out - _USAGE[chosen][1], talon - _USAGE[chosen][2]


@jitable
def _get_held_cards(state: State, seat: int) -> CardSet:
    """The cards that everyone knows `seat` held when play started."""
    played: CardSet = state["played"][seat]
    return played | state["hands"][seat] if state["has_claimed"][seat] else played


@jitable
def _get_starting_hand_size(state: State, seat: int) -> int:
    size: int = state["trick_count"]
    if state["has_pulls"] and state["phase"] == GIVE:
        index = state["exchange_index"]
        size += (state["givers"][index] == seat) - (state["receivers"][index] == seat)
    return size


@jitable
def _get_weight(constraints: Constraints, location: int, card: int) -> float:
    if not constraints["allowed"][location] >> card & 1:
        return 0.0
    return _MOVED_CARD_WEIGHT if constraints["moved"][location] >> card & 1 else 1.0


@jitable
def _clear_counts(counts: LayoutCounts, index: int, capacities: Integers) -> None:
    for hand in range(capacities[0] + 1):
        for out in range(MAX_TALON_SIZE + 1):
            for talon in range(MAX_TALON_SIZE + 1):
                counts[index, hand, out, talon] = 0
