"""System statistics for admins."""

from contextlib import suppress
from importlib import metadata

from sergeant.features.admin.views import (
    AiLevelView,
    StatisticsView,
    serialize_backlog,
    serialize_primary,
    serialize_process,
)
from sergeant.features.history.service import monitoring
from sergeant.features.tables.store import table_index
from sergeant.identity import presence
from sergeant.rules.players import AI_PLAYERS
from sergeant.rules.table import STATUSES
from sergeant.runtime import backlog, draining, heartbeats, metrics, metrics_store
from sergeant.runtime.metrics_store import MetricKey
from sergeant.storage.redis import indexes, servers
from sergeant.storage.redis.database import StorageUnavailableError

_VERSION = metadata.version("sergeant")


def flush_and_read_counters() -> dict[MetricKey, int]:
    """Return the counters of all processes. Those of other processes may be one second old."""
    # The statistics must stay readable while Redis rejects writes.
    with suppress(StorageUnavailableError):
        metrics.flush_counters()
    return metrics_store.read_counters()


def collect_statistics(counters: dict[MetricKey, int]) -> StatisticsView:
    """Return the current state of every process, queue and Redis primary, with totals from `counters`."""
    processes, archive = heartbeats.list_processes(), monitoring.describe_archive()
    table_counts = {status: indexes.count_members(table_index.list_status_indexes(status)) for status in STATUSES}
    table_counts["finished"] += archive["matches"] or 0
    return {
        "version": _VERSION,
        "warnings": monitoring.list_warnings(archive),
        "draining": draining.is_draining(),
        "down": heartbeats.list_unresponsive_roles(),
        "players_online": presence.count_online_players(),
        "open_streams": sum(process.waiting for process in processes if process.alive),
        "tables": table_counts,
        "moves": counters.get("moves", 0),
        "moves_per_s": metrics_store.read_move_rate(),
        "jobs": list(map(serialize_backlog, backlog.measure_backlogs())),
        "processes": list(map(serialize_process, processes)),
        "ai": [_summarize_ai_level(level, counters) for level in AI_PLAYERS],
        "redis": list(map(serialize_primary, servers.describe_primaries())),
        "archive": archive,
    }


def _summarize_ai_level(level: str, counters: dict[MetricKey, int]) -> AiLevelView:
    decision_count = sum(counters.get(("ai_think", level, bucket), 0) for bucket in metrics.BUCKET_NAMES)
    total_ms = counters.get(("ai_think", level, metrics.MICROSECONDS), 0) / 1000
    return {
        "level": level,
        "decisions": decision_count,
        "mean_think_ms": round(total_ms / decision_count, 2) if decision_count else None,
        "hurried": counters.get(("ai_hurried", level), 0),
        "fallbacks": counters.get(("ai_fallbacks", level), 0),
    }
