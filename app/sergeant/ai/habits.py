"""What follows if an opponent always plays the lowest of equivalent cards, as most bots and many people do.

Such a player who plays the king doesn't hold the queen. The belief network assumes a random one of equivalent cards.
"""

import math

import numpy as np

from sergeant.ai.layers import Floats
from sergeant.rules.cards import CardSet, count_cards, filter_suit, get_highest_card, get_lowest_card, get_suit
from sergeant.simulation.compiled import jitable, kernel
from sergeant.simulation.engine import count_plays
from sergeant.simulation.knowledge import get_unseen_cards
from sergeant.simulation.state import State, States

_PRIOR_ODDS = 2.0
"""That an opponent has the habit. Each pair of equivalent cards that it has played in rising order doubles them."""
_LAPSE_PROBABILITY = 0.03


@kernel
def add_habit_scores(states: States, all_scores: Floats) -> None:
    """Adjust the belief network's `all_scores` for `states`, except those of an opponent who broke the habit."""
    for index in range(len(states)):
        state, scores = states[index], all_scores[index]
        unseen = get_unseen_cards(state, state["actor"])
        for location in range(2):
            played = state["played"][(state["actor"] + 1 + location) % 3]
            lower_cards, higher_cards = _find_adjacent_cards(state, played)
            if lower_cards & played:
                continue
            odds = _PRIOR_ODDS * 2.0 ** count_cards(higher_cards & played)
            probability = (1 - _LAPSE_PROBABILITY) * odds / (1 + odds)
            for cards, factor in ((lower_cards & unseen, 1 - probability), (higher_cards & unseen, 1 + probability)):
                while cards:
                    card = get_lowest_card(cards)
                    rank = count_cards(filter_suit(unseen, get_suit(card)) >> card) - 1
                    scores[get_suit(card), location, rank] += math.log(factor)
                    cards &= cards - 1


@jitable
def _find_adjacent_cards(state: State, played: CardSet) -> tuple[CardSet, CardSet]:
    """The cards that were next below, and next above, one of `played` among those unplayed when it was played."""
    unplayed, best_card_set, lower_cards, higher_cards = state["pack"], 0, 0, 0
    for index in range(count_plays(state)):
        card = int(np.int64(state["plays"][index]))
        unplayed &= ~(1 << card)
        if played >> card & 1:
            # The card that is winning the trick separates those on either side of it.
            live = filter_suit(unplayed | best_card_set * (index % 3 > 0), get_suit(card))
            lower, higher = live & (1 << card) - 1, live & -(1 << card)
            if lower:
                lower_cards |= 1 << get_highest_card(lower) & unplayed
            higher_cards |= higher & -higher & unplayed
        if (state["leads"] | state["overtakes"]) >> card & 1:
            best_card_set = 1 << card
    return lower_cards, higher_cards
