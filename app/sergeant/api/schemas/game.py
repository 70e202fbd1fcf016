"""Fields for cards, suits, seats and rulesets."""

from typing import Any

from marshmallow import fields, validate

from sergeant.api.schemas.base import AnyOf, Component, build_metadata, define_enum, define_integer, define_list
from sergeant.rules.notation import CARD_NAMES, CONTRACTS, SUITS
from sergeant.rules.rulesets import RULESETS

_CARD, _SUIT, _CONTRACT = (
    Component(name, {"type": "string", "enum": list(values), "description": description})
    for name, values, description in (
        ("Card", CARD_NAMES, "Rank then suit. In a request, the server also accepts lower case, and `10` for `T`."),
        ("Suit", SUITS, "Clubs, diamonds, hearts or spades."),
        ("Contract", CONTRACTS, "A trump suit, `N` for no-trump or `M` for misère. A request may use lower case."),
    )
)


def define_card(description: str = "", **options: Any) -> AnyOf:
    """Return a field for a card's name, such as `AS`."""
    return AnyOf(_CARD, metadata=build_metadata(description), **options)


def define_cards(description: str = "", **options: Any) -> fields.List[Any]:
    """Return a field for an array of cards."""
    return define_list(define_card(), description, **options)


def define_suit(description: str = "", **options: Any) -> AnyOf:
    """Return a field for a suit's letter."""
    return AnyOf(_SUIT, metadata=build_metadata(description), **options)


def define_contract(description: str = "", **options: Any) -> AnyOf:
    """Return a field for a suit, `N` (no-trump) or `M` (misère)."""
    return AnyOf(_CONTRACT, metadata=build_metadata(description), **options)


def define_seat(description: str = "", **options: Any) -> fields.Integer:
    """Return a field for a seat index."""
    return define_integer(description, 0, 2, **options)


def define_seat_list(item: Any, description: str = "", **options: Any) -> fields.List[Any]:
    """Return a field for an array with one `item` per seat."""
    return define_list(item, description, validate=validate.Length(equal=3), **options)


def define_ruleset(description: str = "See `GET /v1/rulesets`.", **options: Any) -> fields.String:
    """Return a field for a ruleset's id."""
    return define_enum(RULESETS, description, **options)
