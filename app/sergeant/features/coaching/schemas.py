"""Schemas of coaching."""

from marshmallow import fields

from sergeant.api.schemas.base import (
    AnyOf,
    BodySchema,
    ResponseSchema,
    build_metadata,
    define_enum,
    define_integer,
    define_list,
    define_nested,
)
from sergeant.api.schemas.game import define_cards, define_seat, define_suit
from sergeant.features.tables.schemas.actions import ADVISED_ACTION
from sergeant.rules.players import LEVELS
from sergeant.rules.reasons import DRAWBACKS, MERITS


def _list_codes(descriptions: dict[str, str]) -> str:
    return "\n".join(f"- `{code}`: {description}" for code, description in descriptions.items())


class ReasonSchema(ResponseSchema):
    """A fact about an action that its player could see. More codes may be added, so ignore unknown ones."""

    code = define_enum(
        [*MERITS, *DRAWBACKS],
        f"About the recommended action:\n\n{_list_codes(MERITS)}\n\nAbout the one taken:\n\n{_list_codes(DRAWBACKS)}",
    )
    cards = define_cards("Empty unless the code's description mentions it.")
    suit = define_suit(allow_none=True)
    seat = define_seat(allow_none=True)


class HintChoiceSchema(ResponseSchema):
    action = AnyOf(ADVISED_ACTION)
    expected_tricks = fields.Float(
        allow_none=True, metadata=build_metadata("Your total for this deal. Null for a vote.")
    )
    reason = define_nested(ReasonSchema, "What speaks for it. Null if nothing certain does.", allow_none=True)


class HintSchema(ResponseSchema):
    turn = define_integer("The `id` of the turn that this is about.")
    choices = define_list(
        HintChoiceSchema, "Best first. The order allows for the state of the match, not only for tricks."
    )


class DecisionSchema(ResponseSchema):
    """One action, judged on only what its player could see."""

    action = define_integer("Its index in the record's `actions`.")
    deal = define_integer()
    seat = define_seat()
    loss = fields.Float(metadata=build_metadata("How many fewer tricks it could expect than `best`."))
    best = AnyOf(ADVISED_ACTION)
    reason = define_nested(
        ReasonSchema,
        "Why `best` is better. Null if `loss` is below 0.1, or nothing certain explains it.",
        allow_none=True,
    )


class PlayerAnalysisSchema(ResponseSchema):
    seat = define_seat()
    decisions = define_integer()
    accuracy = fields.Float(
        allow_none=True,
        metadata=build_metadata(
            "From 0 to 1: the mean mark of the decisions. A mark halves with each 0.15 tricks lost."
        ),
    )
    loss = fields.Float(metadata=build_metadata("The expected tricks lost over the match."))
    worst = define_list(
        define_integer(), "The `action` of up to five decisions that lost 0.1 tricks or more, worst first."
    )


class AnalysisSchema(ResponseSchema):
    status = define_enum(["unasked", "running", "done"])
    progress = fields.Float(metadata=build_metadata("From 0 to 1."))
    players = define_list(PlayerAnalysisSchema, "By seat. Empty until it is done.")
    decisions = define_list(
        DecisionSchema, "Empty until it is done. Claims, votes and plays with no real choice are left out."
    )


class NewRetrySchema(BodySchema):
    action = define_integer("The index in the record's `actions` of the one to take again.", 0, required=True)
    ai = define_enum(
        LEVELS, "The level of both opponents. If left out, an AI seat keeps its level and any other gets `medium`."
    )


class SuggestedLevelSchema(ResponseSchema):
    level = define_enum(LEVELS)
    matches = define_integer("How many matches it rests on. With 0, it is the level for newcomers.")
