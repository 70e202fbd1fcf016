"""Request schemas for creating, listing, joining and leaving tables."""

from marshmallow import fields, validate

from sergeant.api.schemas import game
from sergeant.api.schemas.base import (
    BodySchema,
    QuerySchema,
    build_metadata,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
)
from sergeant.api.schemas.pages import PageQuery
from sergeant.api.schemas.requests import MAX_DEALS, TimeControlSchema
from sergeant.features.tables.schemas.filters import MatchFilterQuery
from sergeant.features.tables.schemas.rulesets import define_house_rules
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.table import STATUSES, TimeControl


class NewTableSchema(BodySchema):
    ruleset = game.define_ruleset(load_default=DEFAULT_RULESET)
    house_rules = define_house_rules()
    ai = define_list(
        define_enum(AI_PLAYERS), "AI players to seat at once.", validate=validate.Length(max=2), load_default=list
    )
    clock = define_nested(
        TimeControlSchema,
        "600 seconds plus 5 a move if left out. Null, for untimed, needs two AI seats.",
        allow_none=True,
        load_default=TimeControl,
    )
    max_deals = define_integer(
        "End the match after this many deals. Null means the rule set's `default_max_deals`.",
        1,
        MAX_DEALS,
        load_default=None,
    )
    room = define_string("Where the table is listed.", load_default="main")
    private = define_boolean("Unlisted, and open only to those with its `invite`.", load_default=False)
    secret = fields.String(
        validate=validate.Regexp(r"^[0-9a-fA-F]{64}$(?!\n)", error="Must be 64 hex digits."),
        metadata=build_metadata("To replay known cards. Needs two AI seats.", pattern="^[0-9a-fA-F]{64}$"),
    )


class NewSeatSchema(BodySchema):
    invite = define_string("Needed to join a private table.", allow_none=True)
    ai = define_enum(AI_PLAYERS, "For the host: seat an AI of this level instead of sitting down.")


class OwnTablesQuery(PageQuery, MatchFilterQuery):
    status = define_enum(STATUSES)


class TablesQuery(OwnTablesQuery):
    room = define_string(validate=validate.Length(max=64))


class LeaveQuery(QuerySchema):
    only_if = define_enum(["waiting"], "Refuse, rather than forfeit, if the match has started.")
