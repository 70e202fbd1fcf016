"""The Celery application. Its one task runs a batch of jobs. Pending jobs are stored in Redis, not in the broker."""

import os
import sys
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
import structlog
from celery import Celery, bootsteps, shared_task, signals
from celery.exceptions import SecurityWarning

from sergeant import logs
from sergeant.runtime import health, heartbeats, jobs, metrics
from sergeant.runtime.jobs import Job, JobOptions
from sergeant.settings import get_settings
from sergeant.storage.redis import database
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant_workers import broker
from sergeant_workers.registry import load_handlers

_TASK_NAME = "do_jobs"
_COACHING_NICENESS = 10
_CHILD_START_TIMEOUT_S = 30

logger = structlog.get_logger()


@cache
def get_celery_app() -> Celery:
    """Return this process's Celery application."""
    # Celery prefers these, such as CELERY_BROKER_URL, to its configuration. They belong to some other application.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    app = Celery("sergeant")
    app.conf.update(
        broker.build_celery_settings(),
        imports=[__name__],
        worker_proc_alive_timeout=_CHILD_START_TIMEOUT_S,
        worker_redirect_stdouts=False,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
    )
    return app


def send_batch(job_type: JobOptions, batch: Sequence[Job[str]]) -> None:
    """Send `batch` to the queue of `job_type`, as one task."""
    get_celery_app().send_task(_TASK_NAME, [msgspec.to_builtins(batch)], queue=job_type.queue, ignore_result=True)


def run_jobs(batch: list[Any]) -> None:
    """Run jobs of one type and acknowledge them. One that fails is retried when its lease ends."""
    with suppress(StorageUnavailableError):
        if leases := jobs.load_current_leases(msgspec.convert(batch, list[Job[str]])):
            jobs.acknowledge_jobs([msgspec.structs.replace(job, lease=leases[job]) for job in _run_batch(list(leases))])


def _run_batch(batch: list[Job[str]]) -> list[Job[str]]:
    """Return the jobs that succeeded. After a failure each is retried alone, so that one can't block the rest."""
    first_job = batch[0]
    try:
        load_handlers()[first_job.type_name][1](batch)
    except StorageUnavailableError:
        raise
    except Exception as error:
        if len(batch) > 1:
            return [completed for job in batch for completed in _run_batch([job])]
        logger.error(
            "job failed", kind=first_job.type_name, subject=first_job.payload, attempt=first_job.attempt, exc_info=error
        )
        metrics.counters["job_failures", first_job.type_name] += 1
        return []
    metrics.counters["jobs", first_job.type_name] += len(batch)
    return batch


def run_worker(queue: str) -> None:
    """Run the worker of one queue until it is told to stop."""
    app = get_celery_app()
    load_handlers()

    class Heartbeat(bootsteps.StartStopStep):  # type: ignore[misc]
        """Reports liveness only while the worker is connected to the broker."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        timer = None

        def start(self, consumer: Any) -> None:
            # Leases recover a stopping worker's jobs. Kombu would dump them to a file if it couldn't restore them.
            consumer.task_consumer.channel.do_restore = False
            _report_liveness(queue)
            self.timer = consumer.timer.call_repeatedly(heartbeats.REPORT_INTERVAL_S, _report_liveness, (queue,))

        def stop(self, consumer: Any) -> None:
            if self.timer:
                self.timer.cancel()

    app.steps["consumer"].add(Heartbeat)
    if queue == "coaching":
        os.nice(_COACHING_NICENESS)
    # Celery's banners go straight to standard output, and its warning about root is meant for pickle, not JSON.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    warnings.simplefilter("ignore", SecurityWarning)
    process_count = _get_concurrency(queue)
    app.start(
        [
            *("--quiet", "worker", "--loglevel=warning", f"--queues={queue}", f"--concurrency={process_count}"),
            *(f"--hostname={queue}-{os.getpid()}@%h", "--without-gossip", "--without-mingle", "--without-heartbeat"),
        ]
    )


def _get_concurrency(queue: str) -> int:
    return get_settings().ai_workers if queue == "ai" else 1


def _report_liveness(queue: str) -> None:
    health.exit_on_unusable_storage()
    with suppress(StorageUnavailableError):
        heartbeats.report_process(queue, concurrency=_get_concurrency(queue))
        database.get_topology().refresh()


def _initialize_child(sender: str, **_: object) -> None:
    queue = sender.partition("-")[0]
    logs.configure_logging(queue)
    health.start_periodic_tasks()
    if queue in ("ai", "coaching"):
        # In a thread, so that the child takes jobs while the kernels compile.
        threading.Thread(target=_warm_up_ai, daemon=True).start()


def _warm_up_ai() -> None:
    from sergeant import ai

    ai.warm_up()


# On import, since a pool's child on macOS is a new interpreter that has only imported this module.
shared_task(name=_TASK_NAME)(run_jobs)
signals.worker_process_init.connect(_initialize_child)
# With a receiver, Celery leaves logging as it is.
signals.setup_logging.connect(lambda **_: None, weak=False)
