"""The reasons that coaching gives: facts about a choice that its seat could see, as codes for clients to word."""

from typing import TypedDict

from sergeant.rules.cards import CardSet, Suit
from sergeant.rules.notation import SUITS, list_card_names
from sergeant.rules.value import Value

MERITS = {
    "only_choice": "Nothing else is legal.",
    "takes_the_rest": "Every remaining trick is certain, however the unseen cards lie.",
    "claim_is_certain": "The claimant takes every remaining trick, however the unseen cards lie.",
    "claim_is_unproven": "Drawing trumps and cashing from the top might lose the claimant a trick.",
    "draws_last_trump": "It draws `cards`, the opponents' last trump.",
    "draws_trumps": "It leads a trump while the opponents may hold the trumps `cards`.",
    "sure_trick": "Nobody can beat it in this trick.",
    "wins_cheaply": "It is the lowest of `cards`, each of which is certain to win this trick.",
    "highest_in_suit": "No opponent can hold a higher card of `suit`.",
    "trumps_trick": "It takes the lead in the trick with a trump.",
    "takes_lead": "It beats `cards`, which was winning the trick.",
    "forces_trump": "`seat` is out of `suit`, and must spend a trump if it has one.",
    "drives_out_higher": "It leads from a sequence that only `cards` outrank.",
    "creates_void": "It leaves no card of `suit` in a hand that has trumps.",
    "leads_long_suit": "It leads `suit`, and no other side suit in the hand is longer.",
    "cannot_win": "No legal card takes the lead in this trick, and it is the hand's lowest of `suit`.",
    "saves_high_cards": "It keeps `cards`, which could have taken the lead, for later tricks.",
    "keeps_winners": "It keeps `cards`, which no opponent can outrank in their suits.",
    "lowest_cards": "The hand has nothing lower than `cards` in their suits.",
    "asks_for_higher": "It gives cards in suits where the receiver may have to return the higher `cards`.",
    "longest_suit": "No other suit that may be named is longer than `suit`, in which the hand has `cards`.",
    "strongest_suit": "No other suit that may be named has more of the ace, king and queen than `suit`: `cards`.",
    "high_cards": "For no-trump: the hand has the aces and kings `cards`.",
    "low_cards": "For misère: at least half of the hand is below the 8, namely `cards`.",
    "avoids_trick": "In misère: it can't win this trick.",
    "sheds_high_cards": "In misère: the hand has nothing higher than `cards` in their suits.",
}
"""What each code states about the recommended action. Codes are stored, so none may be removed."""

DRAWBACKS = {
    "opponent_can_trump": "`seat`, which plays later, is out of `suit` and may hold a trump.",
    "misses_trick": "It gives up a trick that any of `cards` was certain to win.",
    "wastes_high_card": "It gives up `cards` and keeps a lower card of the same suit, with no effect on this trick.",
    "can_be_beaten": "An opponent who plays later may hold one of the higher `cards`.",
    "throws_winner": "It throws away `cards`, which no opponent can outrank in their suits.",
    "unguards_card": "It leaves `cards` with too few lower cards to outlast the higher ones.",
    "spends_trump": "It gives up the trumps `cards`.",
    "shorter_suit": "The hand has fewer cards of this suit than of `suit`, namely `cards`.",
    "weaker_suit": "The hand has fewer of this suit's ace, king and queen than of those of `suit`, namely `cards`.",
    "risks_trick": "In misère: it may win this trick, and `cards` could not have.",
    "keeps_high_card": "In misère: it keeps `cards`, and gives up a lower card of the same suit.",
}
"""What each code states about the action that was taken."""


class Reason(Value, frozen=True):
    code: str
    """A key of MERITS or DRAWBACKS."""
    cards: CardSet = 0
    suit: Suit | None = None
    seat: int | None = None


class ReasonView(TypedDict):
    code: str
    cards: list[str]
    suit: str | None
    seat: int | None


def serialize_reason(reason: Reason | None) -> ReasonView | None:
    """Return the JSON form of `reason`, or None for None."""
    if reason is None:
        return None
    suit = None if reason.suit is None else SUITS[reason.suit]
    return {"code": reason.code, "cards": list_card_names(reason.cards), "suit": suit, "seat": reason.seat}
