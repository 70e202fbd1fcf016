"""Parts of requests that several resources take."""

from typing import Any

from marshmallow import fields, post_load, validate

from sergeant.api.schemas.base import BodySchema, QuerySchema, build_metadata, define_integer, define_string
from sergeant.rules.table import TimeControl
from sergeant.rules.value import Json

MAX_WAIT_S = 30
MAX_DEALS = 300

_DAY_S = 86_400


def define_wait(description: str) -> fields.Float:
    """Return the `wait` parameter of a long poll."""
    return fields.Float(validate=validate.Range(0, MAX_WAIT_S), load_default=0, metadata=build_metadata(description))


def define_duration(description: str) -> fields.Integer:
    """Return an optional field for a number of seconds, up to ten years."""
    return define_integer(description, 1, 3660 * _DAY_S, load_default=None)


def define_after(description: str, **options: Any) -> fields.Integer:
    """Return the `after` parameter, a sequence number."""
    return define_integer(description, 0, 2**53 - 1, strict=False, **options)


class TimeControlSchema(BodySchema):
    initial_s = define_integer("Each seat's bank at the start.", 1, _DAY_S, load_default=TimeControl().initial_s)
    increment_s = define_integer("Added after each move.", 0, _DAY_S, load_default=TimeControl().increment_s)

    @post_load
    def _build_time_control(self, data: Json, **_: Any) -> TimeControl:
        return TimeControl(**data)


class InviteQuery(QuerySchema):
    invite = define_string("Needed to watch a private table.")
