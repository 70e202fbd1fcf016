"""Closes waiting tables whose players are all idle."""

from sergeant.errors import SergeantError
from sergeant.features.tables import jobs as table_jobs
from sergeant.features.tables.service import commits
from sergeant.identity import last_seen
from sergeant.rules import seating
from sergeant.rules.table import ClockReading, Table, TableTransition
from sergeant.runtime.jobs import enqueue_job
from sergeant.storage.redis.shards import get_shard


def close_idle_table(table_id: str) -> None:
    """Dissolve a waiting table whose players have all been idle for WAITING_TIMEOUT_MS, or reschedule the check."""
    idle_ms = 0

    def dissolve_if_idle(table: Table, now: ClockReading) -> TableTransition:
        nonlocal idle_ms
        if table.status != "waiting":
            return table, []
        idle_ms = min(
            last_seen.get_idle_times_ms([player.id for player in table.seats if player and player.kind != "ai"])
        )
        return seating.dissolve_table(table, now.game) if idle_ms >= seating.WAITING_TIMEOUT_MS else (table, [])

    for result in commits.update_tables([(table_id, dissolve_if_idle)]):
        if not isinstance(result, SergeantError) and result.table.status == "waiting":
            enqueue_job(
                table_jobs.WAITING_TABLE_JOB, get_shard(table_id), table_id, seating.WAITING_TIMEOUT_MS - idle_ms
            )
