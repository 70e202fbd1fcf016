"""The exchanges that settle the previous deal's results: their order, and the `give` form. `pulls` has the other."""

from msgspec.structs import replace

from sergeant.rules import formulas
from sergeant.rules.actions import Give
from sergeant.rules.cards import get_returned_cards
from sergeant.rules.deal import Deal, DealTransition, Exchange, get_declarer, validate_selection
from sergeant.rules.events import Event, PrivateField
from sergeant.rules.notation import list_card_names
from sergeant.rules.rulesets import Rules
from sergeant.rules.value import Trio, replace_seat_value


def plan_exchanges(rules: Rules, results: Trio[int], targets: Trio[int]) -> tuple[Exchange, ...]:
    """Return the exchanges that settle `results`, in order, in a deal with `targets`. Each pull is one exchange."""
    if rules.exchange == "none":
        return ()
    pairs = [formulas.get_exchange(index, results, targets) for index in range(formulas.SEAT_PAIR_COUNT)]
    if rules.exchange == "pull":
        return tuple(Exchange(giver, receiver, 1) for giver, receiver, count in pairs for _ in range(count))
    return tuple(Exchange(giver, receiver, count) for giver, receiver, count in pairs if count)


def get_exchange_index(deal: Deal) -> int:
    """Return the index of the first exchange whose giver hasn't chosen, or the number of exchanges if all have."""
    return sum(exchange.given != 0 for exchange in deal.exchanges)


def replace_exchange(deal: Deal, index: int, exchange: Exchange) -> tuple[Exchange, ...]:
    """Return the exchanges of `deal` with the one at `index` replaced by `exchange`."""
    return (*deal.exchanges[:index], exchange, *deal.exchanges[index + 1 :])


def apply_give(deal: Deal, rules: Rules, action: Give) -> DealTransition:
    """Give cards, and complete the giver's exchanges if this was its last. Raises as `validate_selection` does."""
    index = get_exchange_index(deal)
    giver = deal.actor
    given = validate_selection(deal.hands[giver], action.cards, deal.exchanges[index].count)
    exchange = replace(deal.exchanges[index], given=given)
    hands = replace_seat_value(deal.hands, giver, deal.hands[giver] & ~given)
    deal = replace(deal, hands=hands, exchanges=replace_exchange(deal, index, exchange))
    events = [build_given_event(exchange)]

    pending = deal.exchanges[index + 1 :]
    if pending and pending[0].giver == giver:
        return deal, events
    deal, done_events = _complete_exchanges(deal)
    if pending:
        return replace(deal, actor=pending[0].giver), events + done_events
    return replace(deal, phase="trump", actor=get_declarer(deal.dealer, rules)), events + done_events


def build_given_event(exchange: Exchange) -> Event:
    """Return the `cards_given` event, whose cards only the giver sees."""
    return _build_event("cards_given", exchange, (exchange.giver,), given=exchange.given)


def build_pulled_event(exchange: Exchange) -> Event:
    """Return the `card_pulled` event, whose card only the two traders see."""
    return _build_event("card_pulled", exchange, (exchange.giver, exchange.receiver), returned=exchange.returned)


def build_done_event(exchange: Exchange) -> Event:
    """Return the `exchange_done` event, whose cards only the two traders see."""
    traders = exchange.giver, exchange.receiver
    return _build_event("exchange_done", exchange, traders, given=exchange.given, returned=exchange.returned)


def _build_event(event_type: str, exchange: Exchange, viewers: tuple[int, ...], **card_sets: int) -> Event:
    public = {"giver": exchange.giver, "receiver": exchange.receiver, "count": exchange.count}
    private_fields = (PrivateField(field, list_card_names(cards), viewers) for field, cards in card_sets.items())
    return Event(event_type, public, tuple(private_fields))


def _complete_exchanges(deal: Deal) -> DealTransition:
    """Complete every exchange whose cards have been chosen."""
    hands, exchanges, events = deal.hands, [], []
    for exchange in deal.exchanges:
        if exchange.given and not exchange.returned:
            giver, receiver, given = exchange.giver, exchange.receiver, exchange.given
            returned = get_returned_cards(hands[receiver], given)
            hands = replace_seat_value(hands, receiver, (hands[receiver] | given) & ~returned)
            hands = replace_seat_value(hands, giver, hands[giver] | returned)
            exchange = replace(exchange, returned=returned)
            events.append(build_done_event(exchange))
        exchanges.append(exchange)
    return replace(deal, hands=hands, exchanges=tuple(exchanges)), events
