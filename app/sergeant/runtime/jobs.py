"""The job queue: a transactional outbox of one sorted set per shard and job type.

A job is enqueued by the commit that causes it. Its member is `str(payload)`, so equal payloads are one job.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Literal

from msgspec import Struct

from sergeant.storage.redis import database, game_time
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key

type Queue = Literal["clocks", "ai", "background", "coaching", "archive"]
"""Jobs that wait on SQL belong in `archive`, where a slow database delays nothing that play needs."""

ATTEMPT_MODULUS = 32
"""A job's score is its due time multiplied by this, plus the number of times that it has been leased."""
MAX_LEASE_MS = 30_000
MAX_BATCH_COST = 128

_MAX_JOBS_PER_SHARD = 100
_THROTTLE_INTERVAL_MS = 2000

_lease_script = Script("time", "lease_jobs")
_acknowledge_script = Script("acknowledge_job")


class JobOptions(Struct, frozen=True):
    """How the jobs of one type are scheduled."""

    name: str
    queue: Queue
    lease_ms: int
    """The delay before an unacknowledged job is sent again. It doubles with each attempt, up to `MAX_LEASE_MS`."""
    batch: int = 1
    """The maximum number of jobs in one Celery task."""
    game_time: bool = False
    """Whether due times are game time rather than wall time."""


class Share(Struct, frozen=True):
    """On whose behalf a job runs, for job types whose workers are shared fairly."""

    owner: str
    cost: int
    """Its relative CPU time. The jobs of one task cost at most `MAX_BATCH_COST` together."""
    is_interactive: bool
    """Whether a person waits for it."""


class JobType[P](JobOptions, frozen=True, kw_only=True):
    """A type of job whose payload is a `P`."""

    parse_payload: Callable[[str], P]
    """The inverse of `str(payload)`. Stored jobs outlive a release, so it must accept every released form."""
    get_share: Callable[[P], Share] | None = None
    """If given, the scheduler holds a backlog itself, and sends it in fair order instead of the order of arrival."""


class Job[P](Struct, frozen=True, array_like=True):
    """A leased job. Its payload is text until the worker parses it."""

    type_name: str
    shard: int
    payload: P
    due: int
    lease: int

    @property
    def attempt(self) -> int:
        """1 the first time that it is sent."""
        return self.lease % ATTEMPT_MODULUS


def build_enqueue_command[P](job_type: JobType[P], shard: int, payload: P, due: int) -> Command:
    """Return the command that makes the job due at `due`, whether or not it is already pending."""
    return "ZADD", get_queue_key(job_type.name, shard), due * ATTEMPT_MODULUS, str(payload)


def build_throttled_enqueue_command[P](job_type: JobType[P], shard: int, payload: P, now: int) -> Command:
    """Return the command that enqueues the job so that, however often it is sent, it runs once per 2 s at most."""
    return build_enqueue_command(job_type, shard, payload, now - now % _THROTTLE_INTERVAL_MS + _THROTTLE_INTERVAL_MS)


def build_cancel_command[P](job_type: JobType[P], shard: int, payload: P) -> Command:
    """Return the command that removes the job, if it is pending."""
    return "ZREM", get_queue_key(job_type.name, shard), str(payload)


def enqueue_job[P](job_type: JobType[P], shard: int, payload: P, delay_ms: int = 0) -> None:
    """Make the job due after `delay_ms` of wall time, outside any commit. Raises StorageUnavailableError."""
    due = game_time.read_clock(shard).wall + delay_ms
    database.execute_replicated_command((shard, build_enqueue_command(job_type, shard, payload, due)))


def get_queue_key(type_name: str, shard: int) -> str:
    """Return the key of the shard's pending jobs of one type."""
    return format_key(shard, f"jobs:{type_name}")


def get_scheduler_channel(shard: int) -> str:
    """Return the channel that makes the scheduler poll `shard` at once, rather than at its next interval."""
    return format_key(shard, "jobs")


def lease_jobs(job_types: Iterable[JobOptions], shards: Sequence[int]) -> list[Job[str]]:
    """Lease and return the jobs that are due. Each comes due again unless it is acknowledged within its lease."""
    arguments: list[str | int] = []
    for job_type in job_types:
        arguments += job_type.name, int(job_type.game_time), job_type.lease_ms, _MAX_JOBS_PER_SHARD
    replies = database.execute_commands([_lease_script(shard, MAX_LEASE_MS, *arguments) for shard in shards])
    return [
        Job(name.decode(), shard, payload.decode(), due, score)
        for shard, leased in zip(shards, replies, strict=True)
        for name, payload, due, score in leased
    ]


def load_current_leases(jobs: Sequence[Job[str]]) -> dict[Job[str], int]:
    """Return the lease to acknowledge each job with, omitting the jobs that are already acknowledged.

    In a long queue a job is leased again before its task starts, and its old lease could never acknowledge it.
    """
    jobs_by_queue: dict[tuple[int, str], list[Job[str]]] = {}
    for job in jobs:
        jobs_by_queue.setdefault((job.shard, job.type_name), []).append(job)
    replies = database.execute_commands(
        [
            (shard, ("ZMSCORE", get_queue_key(type_name, shard), *(job.payload for job in queue_jobs)))
            for (shard, type_name), queue_jobs in jobs_by_queue.items()
        ]
    )
    scores = dict(zip(chain(*jobs_by_queue.values()), chain(*replies), strict=True))
    leases = {job: int(float(score)) for job in jobs if (score := scores[job]) is not None}
    # A job that was enqueued again keeps its old lease, so that acknowledging it leaves it pending.
    return {job: lease if lease % ATTEMPT_MODULUS else job.lease for job, lease in leases.items()}


def acknowledge_jobs(jobs: Iterable[Job[str]]) -> None:
    """Remove each job, unless it has been enqueued or leased again since its `lease`."""
    arguments: dict[int, list[str | int]] = {}
    for job in jobs:
        arguments.setdefault(job.shard, []).extend((job.type_name, job.payload, job.lease))
    database.execute_commands([_acknowledge_script(shard, *values) for shard, values in arguments.items()])
