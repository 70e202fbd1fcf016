"""Schemas of quick-match tickets."""

from typing import get_args

from sergeant.api.schemas import game
from sergeant.api.schemas.base import (
    BodySchema,
    QuerySchema,
    ResponseSchema,
    define_boolean,
    define_enum,
    define_integer,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.requests import TimeControlSchema, define_wait
from sergeant.features.matchmaking import service
from sergeant.features.matchmaking.models import TicketStatus
from sergeant.features.tables.schemas.table import ClockSchema
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.table import TimeControl


class NewTicketSchema(BodySchema):
    ruleset = game.define_ruleset(load_default=DEFAULT_RULESET)
    clock = define_nested(TimeControlSchema, "Rated if 600+5, the default, or 180+2 or 60+1.", load_default=TimeControl)
    with_bots = define_boolean("For a person: whether bots will do as opponents.", load_default=False)
    ai_after_s = define_integer(
        "Let the AI fill the free seats after this wait. Null for never.", 0, 3600, load_default=None
    )


class TicketSchema(ResponseSchema):
    """A player's latest request for a quick match."""

    status = define_enum(
        get_args(TicketStatus.__value__),
        "It lapses after 30 seconds with no sign of its holder, or when another timed match starts for a person.",
    )
    ruleset = game.define_ruleset()
    clock = define_nested(ClockSchema)
    with_bots = define_boolean()
    ai_after_s = define_integer(allow_none=True)
    rated = define_boolean()
    created_at = define_timestamp()
    table = define_string("The table's id, once matched.", allow_none=True)


class TicketQuery(QuerySchema):
    wait = define_wait(f"The most seconds to wait for a change. It never waits more than {service.MAX_WAIT_S}.")
