"""Events, and the filter that removes the cards that a viewer may not see."""

from collections.abc import Mapping
from typing import Any

from sergeant.rules.cards import CardSet
from sergeant.rules.notation import list_card_names
from sergeant.rules.value import Json, Trio, Value


class PrivateField(Value, frozen=True):
    """Cards in an event's `field` that only `seats` may see."""

    field: str
    cards: list[str]
    seats: tuple[int, ...]


class Event(Value, frozen=True):
    type: str
    public: Mapping[str, Any]
    private_fields: tuple[PrivateField, ...] = ()


class SequencedEvent(Value, frozen=True):
    """An event with its number and its time, in milliseconds since 1970."""

    seq: int
    at: int
    event: Event


def build_hand_fields(hands: Trio[CardSet]) -> tuple[PrivateField, ...]:
    """Return the private fields that show each seat its own `hand`."""
    return tuple(PrivateField("hand", list_card_names(hand), (seat,)) for seat, hand in enumerate(hands))


def filter_event_fields(event: Event, viewer: int | None) -> Json:
    """Return the fields of `event` for the seat `viewer`, or a spectator (None). Hidden fields are None."""
    fields = {"type": event.type, **event.public}
    for private_field in event.private_fields:
        if viewer in private_field.seats:
            fields[private_field.field] = private_field.cards
        else:
            fields.setdefault(private_field.field, None)
    return fields
