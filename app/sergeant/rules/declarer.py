"""The declarer's actions: naming the contract, discarding and taking the talon."""

from msgspec.structs import replace

from sergeant.errors import ContractNotAllowedError
from sergeant.rules import formulas, pulls
from sergeant.rules.actions import Discard, NameTrump
from sergeant.rules.cards import CardSet, filter_outranking
from sergeant.rules.deal import (
    Deal,
    DealTransition,
    get_declarer,
    get_first_leader,
    get_targets,
    get_used_contracts,
    validate_selection,
)
from sergeant.rules.events import Event, PrivateField, build_hand_fields
from sergeant.rules.formulas import Contract
from sergeant.rules.notation import CONTRACTS, list_card_names
from sergeant.rules.rulesets import Rules
from sergeant.rules.value import replace_seat_value


def list_legal_contracts(deal: Deal, rules: Rules) -> list[Contract]:
    """Return the contracts that the declarer, who must be the seat to act, may name."""
    used = sum(1 << contract for contract in get_used_contracts(deal, rules, deal.actor))
    legal = formulas.get_legal_contracts(rules.no_trump, rules.contracts, used)
    return [contract for contract in range(formulas.CONTRACT_COUNT) if legal >> contract & 1]


def name_contract(deal: Deal, rules: Rules, secret: str, action: NameTrump) -> DealTransition:
    """Set the contract, complete any first packets, and start the next phase. Raises ContractNotAllowedError."""
    contract, legal_contracts = action.suit, list_legal_contracts(deal, rules)
    if contract not in legal_contracts:
        raise ContractNotAllowedError(CONTRACTS[contract], [CONTRACTS[legal] for legal in legal_contracts])
    history = deal.contract_history + contract.to_bytes() if rules.contracts else b""
    deal = replace(deal, contract=contract, contract_history=history)
    targets = list(get_targets(deal.dealer, rules, contract))
    events = [Event("trump_named", {"seat": deal.actor, "suit": CONTRACTS[contract], "targets": targets})]
    if undealt := deal.undealt:
        hands = deal.hands[0] | undealt[0], deal.hands[1] | undealt[1], deal.hands[2] | undealt[2]
        deal = replace(deal, hands=hands, undealt=None)
        events.append(Event("hands_completed", {}, build_hand_fields(hands)))
    if not rules.talon_size:
        deal, pull_events = pulls.start_next_pull(deal, rules, secret)
        return deal, events + pull_events
    deal = replace(deal, phase="discard")
    return _take_talon(deal, rules, events) if rules.talon_before_discard else (deal, events)


def apply_discard(deal: Deal, rules: Rules, action: Discard) -> DealTransition:
    """Discard, take the talon if it hasn't been taken, and start play. Raises as `validate_selection` does."""
    declarer = deal.actor
    discards = validate_selection(deal.hands[declarer], action.cards, rules.talon_size)
    hands = replace_seat_value(deal.hands, declarer, deal.hands[declarer] & ~discards)
    deal = replace(deal, phase="play", actor=get_first_leader(deal.dealer, rules), hands=hands, discards=discards)
    events = [Event("discarded", {"seat": declarer}, (PrivateField("cards", list_card_names(discards), (declarer,)),))]
    return (deal, events) if deal.talon_taken else _take_talon(deal, rules, events)


def get_shown_talon(deal: Deal, rules: Rules) -> dict[int, CardSet]:
    """Return the talon cards that a declarer who was down has shown, by trading partner."""
    if not (rules.shows_talon and deal.talon_taken):
        return {}
    declarer = get_declarer(deal.dealer, rules)
    return {
        exchange.giver: filter_outranking(deal.talon, exchange.returned)
        for exchange in deal.exchanges
        if exchange.receiver == declarer
    }


def _take_talon(deal: Deal, rules: Rules, earlier_events: list[Event]) -> DealTransition:
    declarer, names = get_declarer(deal.dealer, rules), list_card_names(deal.talon)
    hands = replace_seat_value(deal.hands, declarer, deal.hands[declarer] | deal.talon)
    deal = replace(deal, hands=hands, talon_taken=True)
    if rules.talon_face_up:
        taken_event = Event("talon_taken", {"seat": declarer, "cards": names})
    else:
        taken_event = Event("talon_taken", {"seat": declarer}, (PrivateField("cards", names, (declarer,)),))
    shown_events = [
        Event(
            "talon_shown",
            {"seat": declarer, "to": partner},
            (PrivateField("cards", list_card_names(cards), (declarer, partner)),),
        )
        for partner, cards in get_shown_talon(deal, rules).items()
    ]
    return deal, [*earlier_events, taken_event, *shown_events]
