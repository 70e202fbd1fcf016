"""Turns, and the actions that answer them. `sergeant.rules.actions` parses actions."""

from typing import Any

from marshmallow import Schema, fields, validate

from sergeant.api.schemas.base import (
    BodySchema,
    OneOf,
    ResponseSchema,
    define_boolean,
    define_integer,
    define_list,
    define_string,
    define_tag,
    define_timestamp,
)
from sergeant.api.schemas.game import define_card, define_cards, define_contract, define_seat
from sergeant.rules.actions import ACTION_TYPES
from sergeant.rules.value import Json


class _TurnSchema(ResponseSchema):
    id = define_integer("Send it back as the action's `turn`. It lasts until the turn is answered or lapses.")


class GiveTurnSchema(_TurnSchema):
    """Give `count` of `cards` to the seat `to`. After a pull, `cards` has only those that may be given back."""

    type = define_tag("give")
    cards = define_cards()
    count = define_integer()
    to = define_seat()


class TrumpTurnSchema(_TurnSchema):
    """Name the contract, which is usually a trump suit."""

    type = define_tag("trump")
    suits = define_list(define_contract(), "The legal values of `suit`, in the order C D H S N M.")


class DiscardTurnSchema(_TurnSchema):
    """Put down `count` of `cards`."""

    type = define_tag("discard")
    cards = define_cards()
    count = define_integer()


class PlayTurnSchema(_TurnSchema):
    """Play one of `cards`, or claim the rest of the tricks."""

    type = define_tag("play")
    cards = define_cards("The legal cards.")
    can_claim = define_boolean()


class VoteTurnSchema(_TurnSchema):
    """Accept or object to an opponent's claim."""

    type = define_tag("vote")


TURN = OneOf(
    "Turn",
    "What the caller must do now.",
    [GiveTurnSchema, TrumpTurnSchema, DiscardTurnSchema, PlayTurnSchema, VoteTurnSchema],
)


_ACTION_FIELDS: dict[str, fields.Field[Any]] = {
    "card": define_card(required=True),
    "cards": define_cards(required=True, validate=validate.Length(max=52)),
    "suit": define_contract("One of the turn's `suits`.", required=True),
    "accept": define_boolean(required=True),
}

_ACTION_EXAMPLES: Json = {
    "play": {"turn": 58, "type": "play", "card": "2C"},
    "give": {"turn": 58, "type": "give", "cards": ["3H"]},
    "trump": {"turn": 58, "type": "trump", "suit": "S"},
    "discard": {"turn": 58, "type": "discard", "cards": ["2C", "3C", "4D", "7H"]},
    "claim": {"turn": 58, "type": "claim"},
    "vote": {"turn": 58, "type": "vote", "accept": False},
}


def _define_action_union(name: str, description: str, base: type[Schema], examples: Json | None = None) -> OneOf:
    variants = []
    for tag, action_type in ACTION_TYPES.items():
        schema_fields = {field: _ACTION_FIELDS[field] for field in action_type.__struct_fields__}
        variants.append(type(f"{tag.title()}{name}Schema", (base,), {"type": define_tag(tag), **schema_fields}))
    return OneOf(name, description, variants, examples)


class _ActionSchema(BodySchema):
    turn = define_integer("The `id` of the turn that this answers.", required=True)


class _TableActionSchema(_ActionSchema):
    table = define_string("The table's id.", required=True)


class _RecordedActionSchema(ResponseSchema):
    seat = define_seat()
    at = define_timestamp()
    deal = define_integer("The number of its deal.")
    seq = define_integer("The number of the first event that it caused.")


ACTION = _define_action_union("Action", "The answer to a turn.", _ActionSchema, _ACTION_EXAMPLES)
TABLE_ACTION = _define_action_union("TableAction", "The answer to a turn at a given table.", _TableActionSchema)
RECORDED_ACTION = _define_action_union("RecordedAction", "An action that was accepted.", _RecordedActionSchema)
ADVISED_ACTION = _define_action_union("AdvisedAction", "An action, without the `turn` that it answers.", ResponseSchema)
