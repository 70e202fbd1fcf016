"""What one seat knows on its turn, read from its Table into integers. It needs no Numba."""

from sergeant.rules import cards
from sergeant.rules.cards import CardSet
from sergeant.rules.deal import get_first_leader
from sergeant.rules.formulas import MISERE, get_trump
from sergeant.rules.notation import CARD_NAMES, CARDS, CONTRACTS, build_card_set, list_card_names
from sergeant.rules.tricks import get_trick_lead
from sergeant.rules.view_parsing import parse_card_set, parse_table
from sergeant.rules.view_types import ActionView, TableView

type Choice = int
"""An answer to a turn, as a bit set: the cards to give, discard or play, or one bit for the contract to name."""


class Observation:
    """The position in a Table whose viewer has a turn. The constructor raises ValueError for any other Table."""

    def __init__(self, table: TableView) -> None:
        deal_view, turn, seat = table["deal"], table["turn"], table["you"]
        if deal_view is None or turn is None or seat is None:
            raise ValueError("The table has no `turn` for its viewer.")
        self.match = parse_table(table)
        assert self.match.deal is not None
        self.deal, self.rules = self.match.deal, self.match.config.rules
        self.seat, self.turn_type, self.hand_sizes = seat, turn["type"], deal_view["hand_sizes"]
        self.legal_choices: int = 0
        """A bit for each card or contract that the turn offers."""
        if turn["type"] == "trump":
            self.legal_choices = sum(1 << CONTRACTS.index(name) for name in turn["suits"])
        elif turn["type"] != "vote":
            self.legal_choices = parse_card_set(turn["cards"])
        self.choice_size = turn["count"] if turn["type"] == "give" or turn["type"] == "discard" else 1
        self.can_claim = turn["type"] == "play" and turn["can_claim"]
        self.hand = self.deal.hands[seat]
        self.trump, self.is_misere = get_trump(self.deal.contract), self.deal.contract == MISERE
        self.position = len(self.deal.plays) % 3
        self.led, self.best_card = get_trick_lead(self.deal.plays, self.trump)
        seen = self.hand | self.deal.discards | build_card_set(self.deal.plays)
        self.unseen = cards.get_pack(self.rules.pack_size) & ~seen

    @property
    def is_forced(self) -> bool:
        return self.legal_choices.bit_count() == self.choice_size

    @property
    def is_spending_contract(self) -> bool:
        """Whether the turn is to name a contract that the seat can't name again."""
        return self.turn_type == "trump" and self.rules.contracts

    def get_possible_cards(self, seat: int) -> CardSet:
        """Return every card that the plays and the claims so far leave possible for `seat`."""
        deal, rules = self.deal, self.rules
        if seat == self.seat or seat in deal.claimants:
            return deal.hands[seat]
        possible = self.unseen & ~deal.hands[3 - self.seat - seat]
        for trick_index, leader in enumerate((get_first_leader(deal.dealer, rules), *deal.winners)):
            index = 3 * trick_index + (seat - leader) % 3
            if index < len(deal.plays):
                led, best_card = get_trick_lead(deal.plays[:index], self.trump)
                possible &= ~cards.get_excluded_cards(
                    deal.plays[index], led, best_card, self.trump, rules.must_trump, rules.must_beat
                )
        return possible

    def build_action(self, choice: Choice) -> ActionView:
        """Return the action that makes `choice`. The turn must not be a vote."""
        match self.turn_type:
            case "trump":
                return {"type": "trump", "suit": CONTRACTS[choice.bit_length() - 1]}
            case "play":
                return {"type": "play", "card": CARD_NAMES[choice.bit_length() - 1]}
            case "give":
                return {"type": "give", "cards": list_card_names(choice)}
        return {"type": "discard", "cards": list_card_names(choice)}


def parse_choice(action: ActionView) -> Choice | None:
    """Return the choice that `action` makes, or None for a claim or a vote."""
    match action["type"]:
        case "trump":
            return 1 << CONTRACTS.index(action["suit"])
        case "play":
            return 1 << CARDS[action["card"]]
        case "give" | "discard":
            return parse_card_set(action["cards"])
    return None
