"""Admin operations on tables and the drain. An admin gets a spectator's view of a table."""

from sergeant.errors import NotPlayingError
from sergeant.features.admin.views import DrainView, StuckTableView
from sergeant.features.tables.jobs import AI_TURN_JOB, DEADLINE_JOB
from sergeant.features.tables.service import commits
from sergeant.features.tables.store import table_index, table_store
from sergeant.features.tables.store.table_store import Snapshot
from sergeant.rules import clock
from sergeant.rules.scoring import Result
from sergeant.rules.table import ClockReading, Table, TableTransition
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table
from sergeant.runtime import backlog, draining
from sergeant.storage.redis import indexes


def get_table(table_id: str) -> TableView:
    """Return any table. Raises TableNotFoundError."""
    return _serialize_for_spectator(commits.refresh_table(table_id))


def list_stuck_tables(late_ms: int, limit: int) -> list[StuckTableView]:
    """Return the tables whose AI turn or deadline job is at least `late_ms` overdue, the most overdue first."""
    overdue = [
        (job.payload.split(":"), job_backlog.job_type.name, job)
        for job_backlog in backlog.measure_backlogs()
        if job_backlog.job_type.name in (AI_TURN_JOB.name, DEADLINE_JOB.name)
        for job in job_backlog.jobs
        if job.late_ms >= late_ms
    ]
    overdue = sorted(overdue, key=lambda item: -item[2].late_ms)[:limit]
    # Not `commits.refresh_tables`, which would apply the overdue deadlines that this lists.
    tables = table_store.load_live_tables({table_id for (table_id, *_), _, _ in overdue})
    return [
        {
            "owed": job_type,
            "late_ms": job.late_ms,
            "attempts": job.attempts,
            "table": serialize_table(table, None, versioned.now),
        }
        for (table_id, *turn_fields), job_type, job in overdue
        if (versioned := tables[table_id]).stored
        and (table := versioned.stored.table).status == "playing"
        and turn_fields[:1] in ([], [str(table.turn)])
    ]


def abort_table(table_id: str) -> TableView:
    """End the match with no winner, or dissolve a waiting table. Raises NotPlayingError if it has ended otherwise."""

    def abort_match(table: Table, now: ClockReading) -> TableTransition:
        if table.match.result is None:
            return clock.end_match(table, now.game, Result("aborted", ()))
        if table.match.result.reason != "aborted":
            raise NotPlayingError("The match is already over.")
        return table, []

    return _serialize_for_spectator(commits.update_table(table_id, abort_match))


def set_draining(enabled: bool) -> DrainView:
    """Set whether new matches are refused. Return that state and the number of matches in progress."""
    draining.set_draining(enabled)
    return {"draining": enabled, "playing": indexes.count_members(table_index.list_status_indexes("playing"))}


def _serialize_for_spectator(snapshot: Snapshot) -> TableView:
    return serialize_table(snapshot.table, None, snapshot.now)
