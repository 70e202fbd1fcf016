"""Forfeits, expired votes and abandoned tables."""

from collections.abc import Sequence

from sergeant.features.tables.jobs import DEADLINE_JOB, WAITING_TABLE_JOB
from sergeant.features.tables.service import commits, expiry
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_batch_handler, register_handler


@register_handler(WAITING_TABLE_JOB)
def close_idle_table(job: Job[str]) -> None:
    """Dissolve the job's waiting table if all its players are idle."""
    expiry.close_idle_table(job.payload)


@register_batch_handler(DEADLINE_JOB)
def apply_deadlines(batch: Sequence[Job[str]]) -> None:
    """Commit the expired deadline of each job's table."""
    commits.refresh_tables(job.payload for job in batch)
