"""The `pull` form of the exchange: the server moves a card to the up player, who gives another back."""

from msgspec.structs import replace

from sergeant.errors import CannotReturnCardError
from sergeant.rules import exchange, shuffle
from sergeant.rules.actions import Give
from sergeant.rules.cards import CardSet, get_returnable_cards
from sergeant.rules.deal import Deal, DealTransition, get_first_leader, validate_selection
from sergeant.rules.notation import list_card_names
from sergeant.rules.rulesets import Rules
from sergeant.rules.value import Trio, replace_seat_value


def start_next_pull(deal: Deal, rules: Rules, secret: str) -> DealTransition:
    """Pull the next card and wait for the up player, or start play if no pull remains."""
    index = exchange.get_exchange_index(deal)
    if index == len(deal.exchanges):
        return replace(deal, phase="play", actor=get_first_leader(deal.dealer, rules)), []
    pull = deal.exchanges[index]
    pulled = 1 << shuffle.choose_pulled_card(secret, deal.number, index + 1, deal.hands[pull.receiver])
    pull = replace(pull, returned=pulled)
    deal = replace(
        deal,
        phase="exchange",
        actor=pull.giver,
        hands=_move_cards(deal.hands, pulled, pull.receiver, pull.giver),
        exchanges=exchange.replace_exchange(deal, index, pull),
    )
    return deal, [exchange.build_pulled_event(pull)]


def get_legal_returns(deal: Deal) -> CardSet:
    """Return the cards that the up player may give back for the pull in progress."""
    return get_returnable_cards(deal.hands[deal.actor], deal.exchanges[exchange.get_exchange_index(deal)].returned)


def apply_return(deal: Deal, rules: Rules, secret: str, action: Give) -> DealTransition:
    """Give a card back, and start the next pull. Raises as `validate_selection` does, or CannotReturnCardError."""
    index, legal_cards = exchange.get_exchange_index(deal), get_legal_returns(deal)
    pull = replace(deal.exchanges[index], given=validate_selection(deal.hands[deal.actor], action.cards, 1))
    if not pull.given & legal_cards:
        card_name = list_card_names(pull.given)[0]
        raise CannotReturnCardError(card_name, pull.given == pull.returned, list_card_names(legal_cards))
    hands = _move_cards(deal.hands, pull.given, pull.giver, pull.receiver)
    deal = replace(deal, hands=hands, exchanges=exchange.replace_exchange(deal, index, pull))
    deal, next_events = start_next_pull(deal, rules, secret)
    return deal, [exchange.build_given_event(pull), exchange.build_done_event(pull), *next_events]


def _move_cards(hands: Trio[CardSet], cards: CardSet, source: int, destination: int) -> Trio[CardSet]:
    hands = replace_seat_value(hands, source, hands[source] & ~cards)
    return replace_seat_value(hands, destination, hands[destination] | cards)
