"""Views of the system statistics, stuck tables and accounts."""

from typing import TypedDict

from msgspec import to_builtins

from sergeant.features.admin.store import LoadSample
from sergeant.features.history.views import ArchiveView, StorageWarning
from sergeant.identity.models import Account
from sergeant.identity.sanctions import SanctionView, serialize_sanction
from sergeant.rules.players import serialize_player
from sergeant.rules.times import format_timestamp
from sergeant.rules.view_types import PlayerView, TableStatus, TableView
from sergeant.runtime.backlog import Backlog
from sergeant.runtime.heartbeats import Process
from sergeant.storage.redis.servers import Primary


class BacklogView(TypedDict):
    kind: str
    queue: str
    depth: int
    oldest_ms: int | None


class ProcessView(TypedDict):
    part: str
    host: str
    pid: int
    alive: bool
    silent_ms: int


class AiLevelView(TypedDict):
    level: str
    decisions: int
    mean_think_ms: float | None
    hurried: int
    fallbacks: int


class MemoryView(TypedDict):
    used_bytes: int
    max_bytes: int | None


class PrimaryView(TypedDict):
    shard: int
    version: str
    memory: MemoryView
    eviction_policy: str
    append_only: bool
    fsync: str | None
    last_write_ok: bool
    durable: bool
    durability_problem: str | None
    replicas: int
    commands: int


class StatisticsView(TypedDict):
    version: str
    warnings: list[StorageWarning]
    draining: bool
    down: list[str]
    players_online: int
    open_streams: int
    tables: dict[TableStatus, int]
    moves: int
    moves_per_s: float
    jobs: list[BacklogView]
    processes: list[ProcessView]
    ai: list[AiLevelView]
    redis: list[PrimaryView]
    archive: ArchiveView


class DrainView(TypedDict):
    draining: bool
    playing: int


class StuckTableView(TypedDict):
    owed: str
    late_ms: int
    attempts: int
    table: TableView


class AccountView(TypedDict):
    player: PlayerView
    created_at: str
    ban: str | None
    ban_until: str | None
    ban_address: bool
    mute: SanctionView | None
    username: str | None


class LoadSampleView(TypedDict):
    at: str
    players_online: int
    open_streams: int
    waiting_tables: int
    playing_tables: int
    pending_jobs: int
    oldest_job_ms: int
    redis_used_bytes: int
    moves_per_s: float
    requests_per_s: float
    server_errors_per_s: float


class LoadHistoryView(TypedDict):
    interval_s: int
    items: list[LoadSampleView]


def serialize_backlog(backlog: Backlog) -> BacklogView:
    """Return the depth and age of one job type's due jobs."""
    oldest_ms = max((job.late_ms for job in backlog.jobs), default=None)
    return {
        "kind": backlog.job_type.name,
        "queue": backlog.job_type.queue,
        "depth": backlog.depth,
        "oldest_ms": oldest_ms,
    }


def serialize_process(process: Process) -> ProcessView:
    """Return the view of `process`."""
    return {
        "part": process.part,
        "host": process.host,
        "pid": process.pid,
        "alive": process.alive,
        "silent_ms": process.silent_ms,
    }


def serialize_primary(primary: Primary) -> PrimaryView:
    """Return the view of a Redis primary."""
    view: PrimaryView = to_builtins(primary) | {"durable": primary.durable}
    return view


def serialize_account(account: Account) -> AccountView:
    """Return the view of `account` for admins."""
    ban = serialize_sanction(account.ban)
    return {
        "player": serialize_player(account.player),
        "created_at": format_timestamp(account.created_at),
        "ban": ban["reason"] if ban else None,
        "ban_until": ban["until"] if ban else None,
        "ban_address": ban is not None and account.ban_covers_address,
        "mute": serialize_sanction(account.mute),
        "username": account.credentials.username if account.credentials else None,
    }


def serialize_load_sample(sample: LoadSample, previous: LoadSample) -> LoadSampleView:
    """Return the view of `sample`, with the rates since `previous`."""

    def compute_rate(total: int, previous_total: int) -> float:
        # Other processes' counts arrive once a second, so a shorter interval would exaggerate them.
        return round(max(0, total - previous_total) / max(1, (sample.at - previous.at) / 1000), 2)

    return {
        "at": format_timestamp(sample.at),
        "players_online": sample.players_online,
        "open_streams": sample.open_streams,
        "waiting_tables": sample.waiting_tables,
        "playing_tables": sample.playing_tables,
        "pending_jobs": sample.pending_jobs,
        "oldest_job_ms": sample.oldest_job_ms,
        "redis_used_bytes": sample.redis_used_bytes,
        "moves_per_s": compute_rate(sample.total_moves, previous.total_moves),
        "requests_per_s": compute_rate(sample.total_requests, previous.total_requests),
        "server_errors_per_s": compute_rate(sample.total_server_errors, previous.total_server_errors),
    }
