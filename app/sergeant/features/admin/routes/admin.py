"""HTTP operations for monitoring the service, its tables and its players."""

from sergeant.api import examples
from sergeant.api.admin_resource import AdminResource
from sergeant.api.schemas.pages import PageQuery
from sergeant.errors import ConflictError, NotPlayingError
from sergeant.features.admin import schemas
from sergeant.features.admin.schemas import AccountsQuery, AnyTablesQuery, BanSchema, StuckQuery
from sergeant.features.admin.service import load_history, operations, players, statistics
from sergeant.features.admin.views import AccountView, DrainView, LoadHistoryView, StatisticsView, StuckTableView
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.filters import parse_table_filter
from sergeant.features.tables.schemas.table import TablePageSchema, TableSchema
from sergeant.features.tables.service import listing
from sergeant.pages import Page
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView
from sergeant.runtime import audit
from sergeant.runtime.audit import AuditEntryView

blueprint = AdminResource("admin", "Watching over the service, its tables and its players. These need the admin token.")

_EXAMPLE_STATS = {
    "version": "2.0.0",
    "warnings": [],
    "archive": {
        "engine": "sqlite",
        "available": True,
        "matches": 18_337,
        "retention_days": None,
        "pending": 3,
        "oldest_pending_ms": 8400,
        "disk_free_bytes": 52_000_000_000,
    },
    "draining": False,
    "down": [],
    "players_online": 212,
    "open_streams": 240,
    "tables": {"waiting": 4, "playing": 96, "finished": 18_340},
    "moves": 7_204_118,
    "moves_per_s": 41.5,
    "jobs": [{"kind": "ai_turn", "queue": "ai", "depth": 2, "oldest_ms": 31}],
    "processes": [{"part": "ai", "host": "worker-1", "pid": 4012, "alive": True, "silent_ms": 420}],
    "ai": [{"level": "hard", "decisions": 90_210, "mean_think_ms": 38.2, "hurried": 12, "fallbacks": 0}],
    "redis": [
        {
            "shard": 0,
            "version": "7.0.15",
            "memory": {"used_bytes": 81_000_000, "max_bytes": 2**31},
            "eviction_policy": "noeviction",
            "append_only": True,
            "fsync": "always",
            "last_write_ok": True,
            "durable": True,
            "durability_problem": None,
            "replicas": 0,
            "commands": 91_400_000,
        }
    ],
}
_EXAMPLE_LOAD = {
    "at": table_examples.TABLE["created_at"],
    "players_online": 212,
    "open_streams": 240,
    "waiting_tables": 4,
    "playing_tables": 96,
    "pending_jobs": 2,
    "oldest_job_ms": 31,
    "redis_used_bytes": 81_000_000,
    "moves_per_s": 41.5,
    "requests_per_s": 63.2,
    "server_errors_per_s": 0.0,
}
_EXAMPLE_AUDIT_ENTRY = {
    "id": "1799173800000-0",
    "at": table_examples.TABLE["created_at"],
    "action": "ban_player",
    "subject": examples.PLAYER["id"],
    "details": {"reason": "Abusive chat"},
    "address": "203.0.113.7",
    "request_id": "9f2c41d0-118",
}


@blueprint.admin("GET", "/stats", reply=schemas.StatsSchema, example=_EXAMPLE_STATS)
def get_stats() -> StatisticsView:
    """Read the overview

    It covers every process and every Redis primary.
    """
    return statistics.collect_statistics(statistics.flush_and_read_counters())


@blueprint.admin(
    "GET",
    "/load",
    query=schemas.LoadQuery,
    reply=schemas.LoadHistorySchema,
    example={"interval_s": 60, "items": [_EXAMPLE_LOAD]},
)
def get_load_history(query: Json) -> LoadHistoryView:
    """Read the recent load

    A sample for each minute of the last day, oldest first, and then one taken now. There are none while it is down.
    """
    return load_history.get_load_history(query["minutes"])


@blueprint.admin("PUT", "/drain", reply=schemas.DrainSchema, example={"draining": True, "playing": 96})
def start_draining() -> DrainView:
    """Stop new matches

    Matches in progress go on. Whatever would start one gets 503, or waits, until the drain is lifted. It outlasts a
    restart.
    """
    return operations.set_draining(True)


@blueprint.admin("DELETE", "/drain", reply=schemas.DrainSchema, example={"draining": False, "playing": 0})
def stop_draining() -> DrainView:
    """Allow new matches

    Lifts the drain.
    """
    return operations.set_draining(False)


@blueprint.admin(
    "GET",
    "/audit",
    query=PageQuery,
    reply=schemas.AuditEntryPageSchema,
    example=examples.build_page(_EXAMPLE_AUDIT_ENTRY),
)
def list_audit_entries(query: Json) -> Page[AuditEntryView]:
    """Read the audit log

    Every admin action, newest first. One that got a 5xx is listed too, since it may have taken effect.
    """
    return audit.list_entries(query.get("cursor"), query["limit"])


@blueprint.admin(
    "GET", "/tables", query=AnyTablesQuery, reply=TablePageSchema, example=examples.build_page(table_examples.TABLE)
)
def find_tables(query: Json) -> Page[TableView]:
    """Find tables

    Private ones too, newest first, and each as a spectator sees it.
    """
    return listing.list_tables(
        parse_table_filter(query, player_id=query.get("player") or None), None, query.get("cursor"), query["limit"]
    )


@blueprint.admin(
    "GET",
    "/stuck-tables",
    query=StuckQuery,
    reply=schemas.StuckTablePageSchema,
    example=examples.build_page({"owed": "ai_turn", "late_ms": 14_200, "attempts": 3, "table": table_examples.TABLE}),
)
def list_stuck_tables(query: Json) -> Page[StuckTableView]:
    """List stuck tables

    Those where the server is late with an AI's move or a deadline, the longest waiting first.
    """
    return {"items": operations.list_stuck_tables(query["late_ms"], query["limit"]), "next": None}


@blueprint.admin("GET", "/tables/<table_id>", reply=TableSchema, example=table_examples.TABLE)
def inspect_table(table_id: str) -> TableView:
    """Read any table

    As a spectator sees it, with no need for an invite.
    """
    return operations.get_table(table_id)


@blueprint.admin(
    "POST",
    "/tables/<table_id>/abort",
    reply=TableSchema,
    example=table_examples.FINISHED_TABLE,
    errors=[NotPlayingError],
)
def abort_table(table_id: str) -> TableView:
    """Abort a table

    A match in progress ends with no winner and isn't rated. A waiting table disappears.
    """
    return operations.abort_table(table_id)


@blueprint.admin(
    "GET",
    "/players",
    query=AccountsQuery,
    reply=schemas.AccountPageSchema,
    example=examples.build_page(schemas.EXAMPLE_ACCOUNT),
)
def find_players(query: Json) -> Page[AccountView]:
    """Find players

    In order of name.
    """
    return players.find_players(query["name"], query.get("cursor"), query["limit"])


@blueprint.admin("GET", "/players/<player_id>", reply=schemas.AccountSchema, example=schemas.EXAMPLE_ACCOUNT)
def inspect_player(player_id: str) -> AccountView:
    """Read a player's account

    It says whether they are banned or muted.
    """
    return players.get_account(player_id)


@blueprint.admin(
    "PUT",
    "/players/<player_id>/ban",
    body=BanSchema,
    body_example={"reason": "Abusive chat"},
    reply=schemas.AccountSchema,
    example=schemas.EXAMPLE_ACCOUNT | {"ban": "Abusive chat"},
    errors=[ConflictError],
)
def ban_player(player_id: str, body: Json) -> AccountView:
    """Ban a player

    Their tokens stop working and their streams end at once. They lose their waiting seats, ticket and challenges. Their
    clocks run on, so abort any match that they shouldn't lose on time.
    """
    return players.ban_player(player_id, body["reason"], body["duration_s"], covers_address=body["ban_address"])


@blueprint.admin("DELETE", "/players/<player_id>/ban", reply=schemas.AccountSchema, example=schemas.EXAMPLE_ACCOUNT)
def unban_player(player_id: str) -> AccountView:
    """Lift a ban

    The player's tokens work again.
    """
    return players.unban_player(player_id)
