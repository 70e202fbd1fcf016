"""The deals of a match's record, built from its events. They reveal every card, so they are for finished matches."""

from typing import TypedDict, cast

from sergeant.rules import shuffle
from sergeant.rules.events import Event
from sergeant.rules.match_config import MatchConfig
from sergeant.rules.notation import list_card_names
from sergeant.rules.view_types import ExchangeView, TrickView


class DealtCardsView(TypedDict):
    number: int
    dealer: int
    declarer: int
    targets: list[int]
    hands: list[list[str]]
    first_packets: list[list[str]] | None
    talon: list[str]
    exchanges: list[ExchangeView]
    tricks: list[TrickView]


def record_deal_event(deals: list[DealtCardsView], event: Event, config: MatchConfig) -> None:
    """Update `deals`, which has an item for each deal started so far, with the next `event` of the match."""
    match event.type:
        case "deal_started":
            hands, talon, packets = shuffle.deal_cards(config.secret, event.public["number"], config.rules)
            dealt_cards = {
                "hands": [list_card_names(hand) for hand in hands],
                "first_packets": [list_card_names(packet) for packet in packets] if packets else None,
                "talon": list_card_names(talon),
            }
            deals.append(cast("DealtCardsView", {**event.public, **dealt_cards, "exchanges": [], "tricks": []}))
        case "trump_named":
            deals[-1]["targets"] = event.public["targets"]
        case "card_pulled" | "exchange_done":
            exchanges = deals[-1]["exchanges"]
            if exchanges and not exchanges[-1]["done"]:
                exchanges.pop()
            traded_cards = {private.field: private.cards for private in event.private_fields}
            fields = {**event.public, "done": event.type == "exchange_done", "given": None, **traded_cards}
            exchanges.append(cast("ExchangeView", fields))
        case "trick_won":
            deals[-1]["tricks"].append(cast("TrickView", event.public))
