"""A table as a seat or a spectator sees it. `sergeant.rules.views` builds it."""

from typing import ClassVar, get_args

from sergeant.api.schemas import game
from sergeant.api.schemas.base import (
    AnyOf,
    OneOf,
    ResponseSchema,
    build_metadata,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.game import define_cards, define_contract, define_seat, define_seat_list, define_suit
from sergeant.api.schemas.pages import define_page_schema
from sergeant.api.schemas.players import PlayerSchema
from sergeant.features.tables.schemas.actions import TURN
from sergeant.features.tables.schemas.rulesets import HouseRulesSchema, RulesSchema
from sergeant.rules.scoring import EndReason
from sergeant.rules.table import STATUSES
from sergeant.rules.value import Json


class ClockSchema(ResponseSchema):
    initial_s = define_integer("Each seat's bank at the start.")
    increment_s = define_integer("Added to a bank after each give, trump, discard or card.")


class SettingsSchema(ResponseSchema):
    ruleset = game.define_ruleset()
    rules = define_nested(RulesSchema, "The rule set with its house rules, as of the table's creation.")
    house_rules = define_nested(HouseRulesSchema, "Those of `rules` that differ from the rule set.")
    clock = define_nested(ClockSchema, "Null if untimed.", allow_none=True)
    max_deals = define_integer(allow_none=True)
    room = define_string()
    private = define_boolean()
    duplicate = define_boolean("Whether other tables have the same cards. Then only `max_deals` ends the match.")


class OriginSchema(ResponseSchema):
    """How the table came to be."""

    kind = define_enum(("hosted", "rematch", "quick", "tournament", "retry"))
    rated = define_boolean()
    parent = define_string("Its tournament, or the table that it is a rematch or a retry of.", allow_none=True)
    round = define_integer("Its round in a tournament.", allow_none=True)


class SeatSchema(ResponseSchema):
    player = define_nested(PlayerSchema, "Null while the seat is free.", allow_none=True)
    score = define_integer()
    time_left_ms = define_integer("As of `server_time`. Null if untimed. An AI's clock never runs.", allow_none=True)


class OpenTrickSchema(ResponseSchema):
    """The trick being played. Before play starts, it has the first leader and no cards."""

    leader = define_seat()
    cards = define_cards("In playing order.")


class TrickSchema(OpenTrickSchema):
    """A completed trick."""

    winner = define_seat()


class ExchangeSchema(ResponseSchema):
    """A trade between an up `giver` and a down `receiver`. Each pull is one, with `count` 1."""

    giver = define_seat()
    receiver = define_seat()
    count = define_integer()
    done = define_boolean()
    given = define_cards("The giver sees them at once, the receiver when `done`, and others never.", allow_none=True)
    returned = define_cards("The two traders see them when `done`, or a pulled card at once.", allow_none=True)


class ClaimSchema(ResponseSchema):
    accepted = define_list(define_seat(), "The seats that have accepted so far.")
    seat = define_seat("The claimant.")


class DealSchema(ResponseSchema):
    number = define_integer()
    dealer = define_seat()
    phase = define_enum(("exchange", "trump", "discard", "play", "claim"))
    declarer = define_seat("The seat that names the contract, discards and takes the talon.")
    trump = define_suit("Null until named, and for `N` and `M`.", allow_none=True)
    contract = define_contract("A suit, `N` for no-trump or `M` for misère. Null until named.", allow_none=True)
    used_contracts = define_seat_list(
        define_list(define_contract()),
        "What each seat has named in this match, in order, if the rules have `contracts`.",
    )
    targets = define_seat_list(define_integer())
    taken = define_seat_list(define_integer())
    hand_sizes = define_seat_list(define_integer())
    hand = define_cards("The caller's own: only its first packet until that is completed. Empty for a spectator.")
    discards = define_cards("For the declarer, once put down.")
    talon = define_cards("Once picked up: for the declarer, or for all if it is face up.")
    exchanges = define_list(ExchangeSchema, "All of the deal's, in order, from its start.")
    shown = define_seat_list(
        define_cards(),
        "Unplayed cards that a claim has shown to all, or the talon rule (even if discarded) to the caller.",
    )
    tricks = define_list(TrickSchema)
    trick = define_nested(OpenTrickSchema)
    claim = define_nested(ClaimSchema, "The claim being voted on.", allow_none=True)


class ScoredDealSchema(ResponseSchema):
    number = define_integer()
    dealer = define_seat()
    trump = define_suit("Null for `N` and `M`.", allow_none=True)
    contract = define_contract()
    taken = define_seat_list(define_integer())
    results = define_seat_list(define_integer(), "Tricks taken minus target, or the reverse in misère.")
    last_trick = define_nested(TrickSchema, "Null if none was completed.", allow_none=True)


class ResultSchema(ResponseSchema):
    reason = define_enum(get_args(EndReason.__value__))
    winners = define_list(define_seat())
    forfeited = define_seat("The seat that left or ran out of time.", allow_none=True)


def _describe_status(status: str, **non_null_fields: type[ResponseSchema]) -> Json:
    """Return the JSON Schema of a Table with `status`. No field is typed as null, since openapi-fetch drops those."""
    properties = {"status": {"type": "string", "const": status}}
    properties |= {name: OneOf.refer_to(schema) for name, schema in non_null_fields.items()}
    return {"title": f"{status.title()}Table", "properties": properties, "required": list(properties)}


class TableSchema(ResponseSchema):
    """All that the caller may know of a table. It is enough to choose a move, or to draw the table from nothing."""

    # Inside `allOf`, the union narrows in TypeScript, and generators for nominal types still make one Table class.
    constraints: ClassVar[Json] = {
        "allOf": [
            {
                "oneOf": [
                    _describe_status("waiting"),
                    _describe_status("playing", deal=DealSchema),
                    _describe_status("finished", result=ResultSchema),
                ]
            }
        ]
    }

    id = define_string()
    version = define_integer("The number of the latest event.")
    status = define_enum(STATUSES)
    settings = define_nested(SettingsSchema)
    origin = define_nested(OriginSchema)
    commitment = define_string("The SHA-256 of the secret that fixes every card.")
    created_at = define_timestamp()
    server_time = define_timestamp("Show clocks relative to this.")
    you = define_seat("Null for a spectator.", allow_none=True)
    host = define_seat("The seat that may add AI players.", allow_none=True)
    invite = define_string("At a private table, for its players: what others need to join or watch.", allow_none=True)
    seats = define_seat_list(SeatSchema)
    deal = define_nested(DealSchema, "Null unless playing.", allow_none=True)
    last_deal = define_nested(ScoredDealSchema, "The latest scored deal.", allow_none=True)
    waiting_for = define_list(define_seat(), "The seats that owe an action.")
    deadline = define_timestamp("When the running clock or the vote ends.", allow_none=True)
    turn = AnyOf(TURN, allow_none=True, metadata=build_metadata("Null unless the caller must act."))
    result = define_nested(ResultSchema, "Null until finished.", allow_none=True)


TablePageSchema = define_page_schema(TableSchema)
