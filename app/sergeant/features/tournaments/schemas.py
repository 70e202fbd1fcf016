"""Schemas of tournaments and their entries."""

from typing import Any, get_args

from marshmallow import post_load

from sergeant.api import examples
from sergeant.api.schemas import game
from sergeant.api.schemas.base import (
    BodySchema,
    QuerySchema,
    ResponseSchema,
    StrictNumber,
    build_metadata,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.feeds import define_event_schema, define_update_schema
from sergeant.api.schemas.game import define_seat_list
from sergeant.api.schemas.pages import PageQuery
from sergeant.api.schemas.players import PlayerSchema, define_user_text
from sergeant.api.schemas.requests import MAX_DEALS, TimeControlSchema, define_after, define_wait
from sergeant.api.schemas.times import define_datetime
from sergeant.features.tables.schemas.rulesets import HouseRulesSchema, RulesSchema, define_house_rules
from sergeant.features.tables.schemas.table import ClockSchema
from sergeant.features.tournaments.models.tournament import (
    MAX_ROUNDS,
    CancellationReason,
    EntryStatus,
    Tournament,
    TournamentConfig,
    TournamentStatus,
)
from sergeant.features.tournaments.views import serialize_summary
from sergeant.rules.house_rules import resolve_max_deals, resolve_rules
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.table import TimeControl
from sergeant.rules.value import Json
from sergeant.text import MAX_TITLE_LENGTH

STATUSES = get_args(TournamentStatus.__value__)
ENTRY_STATUSES = get_args(EntryStatus.__value__)

_PLAYER_FILTERS = ("all", "humans", "bots")
_ENTRY_MODES = ("open", "approval")


class NewTournamentSchema(BodySchema):
    name = define_user_text("", MAX_TITLE_LENGTH, required=True)
    ruleset = game.define_ruleset(load_default=DEFAULT_RULESET)
    house_rules = define_house_rules()
    rounds = define_integer("", 1, MAX_ROUNDS, required=True)
    deals_per_round = define_integer("Each table's `max_deals`.", 1, MAX_DEALS, required=True)
    clock = define_nested(TimeControlSchema, "600 seconds plus 5 a move if left out.", load_default=TimeControl)
    duplicate = define_boolean("Give every table of a round the same cards, and score by seat.", load_default=False)
    players = define_enum(_PLAYER_FILTERS, "Who may enter.", load_default="all")
    entry = define_enum(
        _ENTRY_MODES,
        "With `approval`, entries are pending until you approve them. Left out, it is `open`, or `approval` in "
        "duplicate, where anyone with a second entry could see their rivals' cards.",
    )
    late_entry = define_boolean("Whether players may enter after the start.", load_default=True)
    starts_at = define_datetime(
        "Within 30 days, with a UTC offset. Without it, you start it yourself.", load_default=None
    )
    break_s = define_integer(
        "Between rounds. Left out, it is 5 with people and 0 without.", 0, 86_400, load_default=None
    )
    ai = define_enum(AI_PLAYERS, "The AI that fills short tables.", load_default="medium")

    @post_load
    def _build_config(self, data: Json, **_: Any) -> TournamentConfig:
        rules = resolve_rules(data["ruleset"], data.pop("house_rules"), data["duplicate"])
        resolve_max_deals(data["ruleset"], data["deals_per_round"], "deals_per_round")
        data.setdefault("entry", "approval" if data["duplicate"] else "open")
        return TournamentConfig(
            stored_rules=rules,
            **data | {"starts_at": data["starts_at"] and round(data["starts_at"].timestamp() * 1000)},
        )


class CancellationSchema(ResponseSchema):
    reason = define_enum(
        get_args(CancellationReason.__value__),
        "Who cancelled it, or `no_players` if nobody was there at its start, or `expired` if it never started.",
    )
    at = define_timestamp("Its tables that were aborted from then on ended for this reason.")


class TournamentSummarySchema(ResponseSchema):
    id = define_string()
    version = define_integer("It grows with each change.")
    status = define_enum(STATUSES)
    name = define_string()
    organiser = define_nested(PlayerSchema)
    ruleset = game.define_ruleset()
    rules = define_nested(RulesSchema)
    house_rules = define_nested(HouseRulesSchema, "Those of `rules` that differ from the rule set.")
    rounds = define_integer()
    deals_per_round = define_integer()
    clock = define_nested(ClockSchema)
    duplicate = define_boolean()
    players = define_enum(_PLAYER_FILTERS)
    entry = define_enum(_ENTRY_MODES)
    late_entry = define_boolean()
    break_s = define_integer(allow_none=True)
    ai = define_enum(AI_PLAYERS)
    rated = define_boolean(
        "True without duplicate or house rules, if anyone could enter for ten minutes first and nobody was removed."
    )
    created_at = define_timestamp()
    starts_at = define_timestamp(allow_none=True)
    round = define_integer("The latest round to be paired, or 0.")
    next_round_at = define_timestamp("Set between rounds.", allow_none=True)
    entrants = define_integer("How many entries are active.")
    applicants = define_integer("How many entries are pending.")
    cancellation = define_nested(
        CancellationSchema, "Null unless it is cancelled, and if release 1.0 cancelled it.", allow_none=True
    )


class StandingSchema(ResponseSchema):
    rank = define_integer("By points, then `opponents_points`, then `score`. Players equal in all three share it.")
    player = define_nested(PlayerSchema)
    points = StrictNumber(metadata=build_metadata("From 0 to 2 a round."))
    opponents_points = StrictNumber(
        metadata=build_metadata("The sum of the points of everyone met. An AI counts as average.")
    )
    score = StrictNumber(
        metadata=build_metadata("The sum of match scores. In duplicate, each is less the mean for its seat.")
    )
    played = define_integer("How many rounds these count.")
    status = define_enum(ENTRY_STATUSES)


class OwnEntrySchema(ResponseSchema):
    status = define_enum(ENTRY_STATUSES)
    table = define_string("The id of the table where you are playing.", allow_none=True)
    sitting_out = define_boolean("Whether you are active, but the round in progress was paired without you.")


class TournamentSchema(TournamentSummarySchema):
    standings = define_list(StandingSchema, "They count each table as it ends, or in duplicate each round.")
    you = define_nested(OwnEntrySchema, "Null unless you have entered.", allow_none=True)


class EntrySchema(ResponseSchema):
    player = define_nested(PlayerSchema)
    status = define_enum(ENTRY_STATUSES, "Only `active` entries are paired.")


class RoundTableSchema(ResponseSchema):
    id = define_string("The table's id.")
    round = define_integer()
    players = define_seat_list(PlayerSchema)
    finished = define_boolean()
    scores = define_seat_list(
        define_integer(), "Null until it ends, or in duplicate until the round does.", allow_none=True
    )
    points = define_seat_list(StrictNumber(), "Null while `scores` is.", allow_none=True)


EXAMPLE_CONFIG = {"name": "Friday Swiss", "rounds": 5, "deals_per_round": 3}
EXAMPLE_ENTRY = {"player": examples.PLAYER, "status": "active"}

_example_tournament = Tournament(
    "w4fj6c2nzr5d", examples.NOW.wall, examples.PLAYER["id"], NewTournamentSchema().load(EXAMPLE_CONFIG)
)
_example_standing = {"rank": 1, "points": 0, "opponents_points": 0, "score": 0, "played": 0, **EXAMPLE_ENTRY}

EXAMPLE_SUMMARY: Json = {**serialize_summary(_example_tournament, examples.PLAYER), "rated": False, "entrants": 1}
EXAMPLE_TOURNAMENT = EXAMPLE_SUMMARY | {
    "standings": [_example_standing],
    "you": {"status": "active", "table": None, "sitting_out": False},
}


TournamentListUpdateSchema = define_update_schema(
    "TournamentList",
    define_event_schema(
        "tournament_changed",
        "A tournament was created or has changed. Each has at most one such event every 2 seconds.",
        id=define_string("The tournament's id."),
        tournament=define_nested(TournamentSummarySchema, "As it is now."),
    ),
)


class EntriesQuery(PageQuery):
    status = define_enum(ENTRY_STATUSES)


class TournamentsQuery(PageQuery):
    status = define_enum(STATUSES)


class TournamentQuery(QuerySchema):
    after = define_after("The `version` that you have.", load_default=0)
    wait = define_wait("The most seconds to wait for a newer one.")


class RoundQuery(PageQuery):
    round = define_integer("The latest if left out.", 1, MAX_ROUNDS, strict=False)
