"""The process that moves finished matches to SQL, and runs the jobs of the `archive` queue. Any number may run.

It isn't a Celery worker: the broker refuses messages when Redis is full, which is when archiving is needed most.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import batched
from typing import Any

import structlog

from sergeant.features.history import store
from sergeant.features.history.service import archiver, deletion, monitoring
from sergeant.features.history.views import StorageWarning
from sergeant.features.tables.jobs import TABLE_CHANGE_JOB
from sergeant.runtime import health, heartbeats, jobs
from sergeant.runtime.jobs import JobType
from sergeant.storage.redis import database, servers
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.shards import SHARDS
from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import MIGRATION_TIMEOUT_S, ArchiveUnavailableError, get_database
from sergeant_workers import tasks
from sergeant_workers.registry import load_handlers

_POLL_INTERVAL_S = 0.5
_JOB_POLL_INTERVAL_S = 0.2
_RETENTION_INTERVAL_S = 5
_MONITOR_INTERVAL_S = 2
_LOG_INTERVAL_S = 60

logger = structlog.get_logger()


def run_archiver() -> None:
    """Archive until a signal ends the process. It exits if the SQL database doesn't belong to Redis."""
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, lambda *_: sys.exit())
    health.start_periodic_tasks(lambda: heartbeats.report_process("archive"))
    for loop in _run_job_loop, _log_warnings:
        threading.Thread(target=_run_or_exit, args=(loop,), daemon=True).start()
    next_log_at = 0.0
    while True:
        try:
            binding.prepare_archive(get_database(), MIGRATION_TIMEOUT_S)
            with database.ignore_memory_limit():
                _run_archive_loop(archiver.enqueue_format_1_documents())
        except binding.ArchiveMismatchError as error:
            logger.error(str(error))
            sys.exit(1)
        except StorageUnavailableError as error:
            if time.monotonic() >= next_log_at:
                next_log_at = time.monotonic() + _LOG_INTERVAL_S
                logger.warning("archiving is interrupted", cause=str(error.__cause__))
            if isinstance(error, ArchiveUnavailableError) and error.is_disk_full:
                with suppress(StorageUnavailableError):
                    store.report_disk_full()
            time.sleep(_POLL_INTERVAL_S)


def _run_or_exit(loop: Callable[[], None]) -> None:
    """An unexpected error ends the process, so that its supervisor restarts it."""
    try:
        loop()
    except Exception:
        logger.exception("archiver failed")
        os.kill(os.getpid(), signal.SIGTERM)


def _run_archive_loop(format_1_batches: Iterator[None]) -> None:
    next_retention_at = 0.0
    while True:
        # A table stays in Redis until this job is done, and at the cap no Celery worker can receive it.
        if any(memory.exceeds(1) for memory in servers.read_memory_usage()):
            _run_due_jobs([TABLE_CHANGE_JOB])
        has_more = archiver.archive_due_documents() or next(format_1_batches, False) is None
        if time.monotonic() >= next_retention_at and not deletion.delete_expired_history():
            next_retention_at = time.monotonic() + _RETENTION_INTERVAL_S
        if not has_more:
            time.sleep(_POLL_INTERVAL_S)


def _run_job_loop() -> None:
    job_types = [job_type for job_type, _ in load_handlers().values() if job_type.queue == "archive"]
    while True:
        if not _run_due_jobs(job_types):
            time.sleep(_JOB_POLL_INTERVAL_S)


def _run_due_jobs(job_types: Sequence[JobType[Any]]) -> bool:
    """Lease and run the due jobs of `job_types`, and return whether there were any."""
    try:
        leased = sorted(jobs.lease_jobs(job_types, SHARDS), key=lambda job: job.due)
    except StorageUnavailableError:
        return False
    for job_type in job_types:
        for batch in batched((job for job in leased if job.type_name == job_type.name), job_type.batch, strict=False):
            tasks.run_jobs(list(batch))
    return bool(leased)


def _log_warnings() -> None:
    """Log each warning when it starts, every minute while it lasts, and when it ends."""
    logged_at: dict[StorageWarning, float] = {}
    while True:
        time.sleep(_MONITOR_INTERVAL_S)
        try:
            warnings = set(monitoring.list_warnings(monitoring.describe_archive()))
        except StorageUnavailableError:
            # A full disk stops Redis too.
            warnings = set(logged_at)
            if monitoring.is_local_disk_full():
                warnings.add("disk_full")
        for name in logged_at.keys() - warnings:
            logger.info("storage warning ended", warning=name)
            del logged_at[name]
        for name in warnings:
            if name not in logged_at or time.monotonic() - logged_at[name] >= _LOG_INTERVAL_S:
                logger.warning(monitoring.WARNING_MESSAGES[name], warning=name)
                logged_at[name] = time.monotonic()
