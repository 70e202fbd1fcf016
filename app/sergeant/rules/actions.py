"""The actions that answer a turn, and their JSON form."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, get_args

from sergeant.errors import ValidationError
from sergeant.rules.cards import Card
from sergeant.rules.formulas import Contract
from sergeant.rules.notation import CARD_NAMES, CONTRACTS, parse_card, parse_contract
from sergeant.rules.value import Value
from sergeant.rules.view_types import ActionView


class Give(Value, frozen=True, tag=1):
    type: ClassVar[str] = "give"
    cards: tuple[Card, ...]


class NameTrump(Value, frozen=True, tag=2):
    type: ClassVar[str] = "trump"
    suit: Contract


class Discard(Value, frozen=True, tag=3):
    type: ClassVar[str] = "discard"
    cards: tuple[Card, ...]


class Play(Value, frozen=True, tag=4):
    type: ClassVar[str] = "play"
    card: Card


class Claim(Value, frozen=True, tag=5):
    type: ClassVar[str] = "claim"


class Vote(Value, frozen=True, tag=6):
    type: ClassVar[str] = "vote"
    accept: bool


type Action = Give | NameTrump | Discard | Play | Claim | Vote


def _parse_card_field(value: object) -> Card:
    return parse_card(value if isinstance(value, str) else "")


def _parse_cards_field(value: object) -> tuple[Card, ...]:
    if not isinstance(value, list | tuple) or len(value) > len(CARD_NAMES):
        raise ValueError('Must be a list of at most 52 cards, such as ["AS", "TD"].')
    return tuple(sorted(map(_parse_card_field, value)))


def _parse_suit_field(value: object) -> Contract:
    return parse_contract(value if isinstance(value, str) else "")


def _parse_boolean_field(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("Must be true or false.")
    return value


ACTION_TYPES: dict[str, type[Action]] = {action_type.type: action_type for action_type in get_args(Action.__value__)}
"""By the `type` of their JSON form, whose other fields are those of the class."""

_FIELD_PARSERS: dict[str, Callable[[object], Any]] = {
    "card": _parse_card_field,
    "cards": _parse_cards_field,
    "suit": _parse_suit_field,
    "accept": _parse_boolean_field,
}


def parse_action(data: object, extra_fields: tuple[str, ...] = ()) -> Action:
    """Return the action whose JSON form is `data`, ignoring its `extra_fields`.

    Raises ValidationError, which names the field that is missing, unknown or malformed.
    """
    if not isinstance(data, dict):
        raise ValidationError.from_field("action", 'Must be an object, such as {"type": "play", "card": "2C"}.')
    type_name = data.get("type")
    if not isinstance(type_name, str) or type_name not in ACTION_TYPES:
        raise ValidationError.from_field("type", f"Must be one of: {', '.join(ACTION_TYPES)}.")
    action_type = ACTION_TYPES[type_name]
    fields = action_type.__struct_fields__
    values = [_parse_field(data, field) for field in fields]
    for field in data:
        if field not in fields and field != "type" and field not in extra_fields:
            raise ValidationError.from_field(str(field), f"Unknown field for a {type_name} action.")
    return action_type(*values)


def _parse_field(data: Mapping[str, Any], field: str) -> Any:
    if field not in data:
        raise ValidationError.from_field(field, "Missing data for required field.")
    try:
        return _FIELD_PARSERS[field](data[field])
    except ValueError as error:
        raise ValidationError.from_field(field, str(error)) from None


def serialize_action(action: Action) -> ActionView:
    """Return the JSON form of `action`, which `parse_action` accepts."""
    match action:
        case Play(card):
            return {"type": "play", "card": CARD_NAMES[card]}
        case Give(cards):
            return {"type": "give", "cards": [CARD_NAMES[card] for card in cards]}
        case Discard(cards):
            return {"type": "discard", "cards": [CARD_NAMES[card] for card in cards]}
        case NameTrump(suit):
            return {"type": "trump", "suit": CONTRACTS[suit]}
        case Vote(accept):
            return {"type": "vote", "accept": accept}
        case Claim():
            return {"type": "claim"}
