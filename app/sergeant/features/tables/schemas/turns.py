"""Schemas of `POST /v1/turns`."""

from marshmallow import ValidationError, fields, validate

from sergeant.api.schemas.base import (
    BodySchema,
    ProblemSchema,
    ResponseSchema,
    StrictNumber,
    build_metadata,
    define_integer,
    define_list,
    define_nested,
    define_string,
)
from sergeant.api.schemas.game import define_seat, define_seat_list
from sergeant.api.schemas.requests import MAX_WAIT_S
from sergeant.features.tables.schemas.actions import TABLE_ACTION
from sergeant.features.tables.schemas.table import ResultSchema, TableSchema

MAX_ACTIONS = 500


class _ActionList(fields.Raw):
    """A list whose items are checked one by one later, so that a malformed one fails only its own result."""

    def _validate(self, value: object) -> None:
        if not isinstance(value, list) or len(value) > MAX_ACTIONS:
            raise ValidationError(f"Must be a list of at most {MAX_ACTIONS} actions.")


class TurnsRequestSchema(BodySchema):
    actions = _ActionList(metadata=build_metadata(type="array", items=TABLE_ACTION.reference, maxItems=MAX_ACTIONS))
    wait = StrictNumber(
        validate=validate.Range(0, MAX_WAIT_S),
        load_default=0,
        metadata=build_metadata(
            "The most seconds to wait while there is no turn, ending, refusal or new challenge to return."
        ),
    )
    since = define_string("The `since` of the previous reply. Without it, `finished` starts from now.", allow_none=True)


class ActionResultSchema(ResponseSchema):
    table = define_string("Null if the action named none.", allow_none=True)
    problem = define_nested(ProblemSchema, "Null if the action was accepted.", allow_none=True)


class EndingSchema(ResponseSchema):
    table = define_string()
    you = define_seat()
    result = define_nested(ResultSchema)
    scores = define_seat_list(define_integer())


class TurnsSchema(ResponseSchema):
    results = define_list(ActionResultSchema, "One for each action, in order.")
    tables = define_list(TableSchema, "Every table where you have a turn, most urgent first.")
    finished = define_list(EndingSchema, "Your matches that ended after the cursor that you sent.")
    # By name, since challenges are in a higher layer.
    challenges = define_list(
        fields.Nested("ChallengeSchema"), "Every challenge that awaits your answer. Only a new one ends the wait."
    )
    since = define_string("The cursor to send next.")
