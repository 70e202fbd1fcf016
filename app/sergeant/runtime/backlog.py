"""Measures the jobs that are due and not yet acknowledged, for monitoring."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, msgpack

from sergeant.runtime.jobs import ATTEMPT_MODULUS, MAX_LEASE_MS, Job, JobOptions
from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.shards import SHARDS, format_key

_MAX_JOBS_PER_SHARD = 500
_JOB_TYPES_SHARD = 0
_JOB_TYPES_KEY = format_key(_JOB_TYPES_SHARD, "job-kinds")

_backlog_script = Script("time", "backlog")


class OverdueJob(Struct, frozen=True):
    payload: str
    late_ms: int
    attempts: int


class Backlog(Struct):
    job_type: JobOptions
    depth: int
    jobs: list[OverdueJob]
    """The earliest `_MAX_JOBS_PER_SHARD` of each shard."""


def publish_job_types(job_types: Iterable[JobOptions]) -> None:
    """Store the list of job types, which only the workers know, for `measure_backlogs`."""
    options = [
        JobOptions(*(getattr(job_type, field) for field in JobOptions.__struct_fields__)) for job_type in job_types
    ]
    database.execute_command((_JOB_TYPES_SHARD, ("SET", _JOB_TYPES_KEY, msgpack.encode(options))))


def measure_backlogs() -> list[Backlog]:
    """Return the backlog of each published job type. Raises StorageUnavailableError."""
    encoded_types = database.execute_command((_JOB_TYPES_SHARD, ("GET", _JOB_TYPES_KEY)))
    backlogs = [
        Backlog(job_type, 0, [])
        for job_type in (msgpack.decode(encoded_types, type=list[JobOptions]) if encoded_types else [])
    ]
    arguments = [
        argument
        for backlog in backlogs
        for argument in (backlog.job_type.name, int(backlog.job_type.game_time), MAX_LEASE_MS)
    ]
    for reply in database.execute_commands(
        [_backlog_script(shard, _MAX_JOBS_PER_SHARD, *arguments) for shard in SHARDS]
    ):
        for backlog, (now, due_count, earliest) in zip(backlogs, reply, strict=True):
            backlog.depth += due_count
            for payload, score in zip(earliest[::2], earliest[1::2], strict=True):
                next_due, attempts = divmod(int(float(score)), ATTEMPT_MODULUS)
                backlog.depth += attempts > 0 and next_due > now
                if attempts or next_due <= now:
                    backlog.jobs.append(
                        OverdueJob(
                            payload.decode(),
                            now - next_due + _sum_lease_durations(backlog.job_type, attempts),
                            attempts,
                        )
                    )
    return backlogs


def estimate_first_due_time(job_type: JobOptions, job: Job[Any]) -> int:
    """Return approximately when `job` first came due. Its `due` field moves to the end of each lease."""
    return job.due - _sum_lease_durations(job_type, job.attempt - 1)


def _sum_lease_durations(job_type: JobOptions, lease_count: int) -> int:
    return sum(min(job_type.lease_ms << index, MAX_LEASE_MS) for index in range(lease_count))
