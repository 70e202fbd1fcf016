"""Schemas of the admin operations and the health probes."""

from marshmallow import fields, validate

from sergeant.api import examples
from sergeant.api.schemas.base import (
    BodySchema,
    QuerySchema,
    ResponseSchema,
    SanctionSchema,
    build_metadata,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.api.schemas.pages import PageQuery, define_limit, define_page_schema
from sergeant.api.schemas.players import PlayerSchema
from sergeant.api.schemas.requests import define_duration
from sergeant.features.admin.store import MAX_SAMPLES
from sergeant.features.history.schemas import ArchiveSchema
from sergeant.features.history.service.monitoring import WARNING_MESSAGES
from sergeant.features.tables.schemas.filters import MatchFilterQuery
from sergeant.features.tables.schemas.table import TableSchema
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.table import STATUSES
from sergeant.rules.value import Json

EXAMPLE_ACCOUNT: Json = {
    "player": examples.PLAYER,
    "created_at": EXAMPLE_TIME,
    "ban": None,
    "ban_until": None,
    "ban_address": False,
    "mute": None,
    "username": None,
}


class AnyTablesQuery(PageQuery, MatchFilterQuery):
    status = define_enum(STATUSES)
    player = define_string("Only the tables of the player with this id.", validate=validate.Length(max=64))


class StuckQuery(QuerySchema):
    late_ms = define_integer(
        "How long the server must have owed something.", 0, 10**9, strict=False, load_default=10_000
    )
    limit = define_limit(50)


class AccountsQuery(PageQuery):
    name = define_string(
        "The start of the name, in any letter case, with or without accents.",
        validate=validate.Length(max=64),
        load_default="",
    )


class LoadQuery(QuerySchema):
    minutes = define_integer("How far back to go.", 1, MAX_SAMPLES, strict=False, load_default=180)


class MuteSchema(BodySchema):
    reason = define_string("The player is shown this.", load_default="No reason was given.")
    duration_s = define_duration("Null for until it is lifted.")


class BanSchema(MuteSchema):
    ban_address = define_boolean(
        "Also refuse new guests from the player's addresses, for at most 30 days. Others may share those.",
        load_default=False,
    )


class HealthSchema(ResponseSchema):
    status = define_enum(["ok"])


class TableCountsSchema(ResponseSchema):
    waiting = define_integer()
    playing = define_integer()
    finished = define_integer()


class BacklogSchema(ResponseSchema):
    """One kind of work that the server owes."""

    kind = define_string()
    queue = define_string("The worker part that does it.")
    depth = define_integer("Jobs that are due and not yet done.")
    oldest_ms = define_integer("How long the oldest has been due.", allow_none=True)


class ProcessSchema(ResponseSchema):
    part = define_string()
    host = define_string()
    pid = define_integer()
    alive = define_boolean()
    silent_ms = define_integer("Since its last heartbeat.")


class ThinkingSchema(ResponseSchema):
    level = define_enum(AI_PLAYERS)
    decisions = define_integer()
    mean_think_ms = fields.Float(allow_none=True)
    hurried = define_integer("Decisions that got less thought because turns had backed up.")
    fallbacks = define_integer("Decisions left to `easy` after repeated failures.")


class MemorySchema(ResponseSchema):
    used_bytes = define_integer()
    max_bytes = define_integer("Null if there is no cap.", allow_none=True)


class PrimarySchema(ResponseSchema):
    """A Redis server that takes writes."""

    shard = define_integer("The lowest of the twelve shards that it holds.")
    version = define_string()
    memory = define_nested(MemorySchema)
    eviction_policy = define_string()
    append_only = define_boolean()
    fsync = define_string("Null if the server hides its configuration.", allow_none=True)
    last_write_ok = define_boolean("Whether its last write to disk succeeded.")
    durable = define_boolean("Whether it is known to keep every acknowledged move across a crash.")
    durability_problem = define_string("Why it isn't durable, or null.", allow_none=True)
    replicas = define_integer()
    commands = define_integer("Since it started.")


class StatsSchema(ResponseSchema):
    version = define_string("The server's release.")
    warnings = define_list(define_enum(WARNING_MESSAGES), "The conditions of storage that need an operator.")
    draining = define_boolean()
    down = define_list(define_string(), "The worker parts with no live process.")
    players_online = define_integer("Those who made a request or held a stream in the last minute.")
    open_streams = define_integer("Streams and long polls.")
    tables = define_nested(TableCountsSchema)
    moves = define_integer("Ever.")
    moves_per_s = fields.Float(metadata=build_metadata("Over the last ten seconds."))
    jobs = define_list(BacklogSchema)
    processes = define_list(ProcessSchema, "Those heard from in the last minute.")
    ai = define_list(ThinkingSchema)
    redis = define_list(PrimarySchema)
    archive = define_nested(ArchiveSchema)


class DrainSchema(ResponseSchema):
    draining = define_boolean()
    playing = define_integer("Matches still in progress.")


class StuckTableSchema(ResponseSchema):
    owed = define_enum(("ai_turn", "deadline"))
    late_ms = define_integer()
    attempts = define_integer("How often the job has been sent to a worker.")
    table = define_nested(TableSchema)


class AccountSchema(ResponseSchema):
    player = define_nested(PlayerSchema)
    created_at = define_timestamp()
    ban = define_string("The reason, while the player is banned.", allow_none=True)
    ban_until = define_timestamp("Null unless there is a ban, and it has an end.", allow_none=True)
    ban_address = define_boolean("Whether the ban also refuses new guests from the player's addresses.")
    mute = define_nested(SanctionSchema, allow_none=True)
    username = define_string("Null for a guest.", allow_none=True)


class LoadSampleSchema(ResponseSchema):
    """The rates are means since the sample before."""

    at = define_timestamp()
    players_online = define_integer()
    open_streams = define_integer()
    waiting_tables = define_integer()
    playing_tables = define_integer()
    pending_jobs = define_integer("Jobs that are due and not yet done.")
    oldest_job_ms = define_integer("How long the oldest has been due.")
    redis_used_bytes = define_integer()
    moves_per_s = fields.Float()
    requests_per_s = fields.Float()
    server_errors_per_s = fields.Float()


class LoadHistorySchema(ResponseSchema):
    interval_s = define_integer()
    items = define_list(LoadSampleSchema)


class AuditEntrySchema(ResponseSchema):
    id = define_string()
    at = define_timestamp()
    action = define_string("The operation's id.")
    subject = define_string("What it was done to.", allow_none=True)
    details = fields.Dict(metadata=build_metadata("The request's body."))
    address = define_string("Where the request came from.")
    request_id = define_string()


StuckTablePageSchema = define_page_schema(StuckTableSchema)
AccountPageSchema = define_page_schema(AccountSchema)
AuditEntryPageSchema = define_page_schema(AuditEntrySchema)
