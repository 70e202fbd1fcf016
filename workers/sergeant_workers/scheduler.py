"""Leases the jobs that are due and sends them to Celery. Any number of schedulers may run."""

import signal
import sys
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any

import structlog
from kombu.exceptions import OperationalError
from redis.exceptions import RedisError

from sergeant.runtime import backlog, health, heartbeats, jobs
from sergeant.runtime.jobs import Job, JobType
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.pubsub import Subscriber, list_notified_shards
from sergeant.storage.redis.shards import SHARDS
from sergeant_workers import tasks
from sergeant_workers.fair_queue import FairQueue
from sergeant_workers.registry import load_handlers

_POLL_INTERVAL_S = 0.1
# After sending, let jobs accumulate. Otherwise a busy server sends a task for each, which costs more than most jobs.
_BATCHING_DELAY_S = 0.01
# While jobs come this fast, the workers have enough to last for the longer delay.
_BUSY_JOB_COUNT = 8
_BUSY_BATCHING_DELAY_S = 0.025
_RETRY_DELAY_S = 0.25

logger = structlog.get_logger()


def run_scheduler() -> None:
    """Dispatch jobs until SIGTERM or SIGINT, reconnecting after storage and broker errors."""
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, lambda *_: sys.exit())
    health.start_periodic_tasks()
    logged_at = -60.0
    while True:
        try:
            _run_dispatch_loop()
        except (StorageUnavailableError, OperationalError, RedisError, OSError) as error:
            if time.monotonic() - logged_at > 60:
                logger.warning("scheduler can't reach Redis or the broker", cause=str(error.__cause__ or error))
                logged_at = time.monotonic()
            time.sleep(_RETRY_DELAY_S)


def _run_dispatch_loop() -> None:
    """Poll every shard at each interval, and in between any shard whose scheduler channel is notified."""
    dispatcher = _Dispatcher()
    with Subscriber(jobs.get_scheduler_channel(shard) for shard in SHARDS) as subscriber:
        while True:
            next_poll_at = time.monotonic() + _POLL_INTERVAL_S
            dispatcher.refresh_workers()
            dispatcher.dispatch_jobs(SHARDS)
            while (remaining_s := next_poll_at - time.monotonic()) > 0:
                messages = subscriber.wait(0 if dispatcher.has_backlog() else remaining_s)
                if messages or dispatcher.has_backlog():
                    sent_count = dispatcher.dispatch_jobs(list_notified_shards(messages))
                    time.sleep(_BUSY_BATCHING_DELAY_S if sent_count >= _BUSY_JOB_COUNT else _BATCHING_DELAY_S)


class _Dispatcher:
    def __init__(self) -> None:
        all_types = [job_type for job_type, _ in load_handlers().values()]
        # The archiver leases its own jobs. Deadlines go first, so that a burst of other work can't delay them.
        self._job_types = sorted(
            (job_type for job_type in all_types if job_type.queue != "archive"),
            key=lambda job_type: job_type.queue != "clocks",
        )
        self._fair_queues = {job_type.name: FairQueue(job_type) for job_type in self._job_types if job_type.get_share}
        self._slot_counts: Counter[str] = Counter()
        self._refresh_at = 0.0
        backlog.publish_job_types(all_types)

    def refresh_workers(self) -> None:
        """Report liveness and count the workers, once a second, or on every call while a queue has none."""
        if time.monotonic() >= self._refresh_at or len(self._list_served_types()) < len(self._job_types):
            heartbeats.report_process("scheduler")
            self._slot_counts = heartbeats.count_task_slots()
            self._refresh_at = time.monotonic() + heartbeats.REPORT_INTERVAL_S

    def has_backlog(self) -> bool:
        return any(self._fair_queues.get(job_type.name) for job_type in self._list_served_types())

    def dispatch_jobs(self, shards: Sequence[int]) -> int:
        """Lease the jobs that are due in `shards`, and return how many jobs were sent."""
        job_types, sent_count = self._list_served_types(), 0
        leased = sorted(jobs.lease_jobs(job_types, shards), key=lambda job: job.due)
        for job_type in job_types:
            type_jobs = (job for job in leased if job.type_name == job_type.name)
            batches: Iterable[Sequence[Job[str]]]
            if (fair_queue := self._fair_queues.get(job_type.name)) is None:
                batches = batched(type_jobs, job_type.batch, strict=False)
            else:
                fair_queue.add_jobs(type_jobs)
                batches = fair_queue.take_batches(self._slot_counts[job_type.queue])
            for batch in batches:
                tasks.send_batch(job_type, batch)
                sent_count += len(batch)
        return sent_count

    def _list_served_types(self) -> list[JobType[Any]]:
        # Jobs with no live worker stay pending. Otherwise each expired lease would add a broker message.
        return [job_type for job_type in self._job_types if self._slot_counts[job_type.queue]]
