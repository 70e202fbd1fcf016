"""`beginner`: the play of someone who has just learnt the rules.

It remembers no earlier trick, never draws trumps, and doesn't plan for voids. It still wins tricks when it can, and
otherwise plays its lowest cards. In misère it plays as `easy` does.
"""

from sergeant.ai.observation import Choice, Observation
from sergeant.rules.cards import NO_SUIT, Card, filter_beating, filter_suit
from sergeant.rules.notation import build_card_set, list_cards


def choose_cards(observation: Observation) -> Choice:
    """Return the cards to give, discard or play, outside misère."""
    legal, trump = observation.legal_choices, observation.trump

    def get_value(card: Card) -> tuple[bool, int]:
        return card // 13 == trump, card % 13

    if observation.turn_type == "play":
        if observation.led == NO_SUIT:
            return 1 << max(list_cards(legal & ~filter_suit(legal, trump) or legal), key=get_value)
        if winners := filter_beating(legal, observation.best_card, trump):
            is_last_or_trumping = observation.position == 2 or not filter_suit(winners, observation.led)
            return 1 << (min if is_last_or_trumping else max)(list_cards(winners), key=get_value)
    return build_card_set(sorted(list_cards(legal), key=get_value)[: observation.choice_size])
