"""Maps each job type to its handler."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from sergeant.runtime.jobs import Job, JobType
from sergeant_workers import handlers

type Handler[P] = Callable[[Sequence[Job[P]]], None]
"""It may run more than once for a job, even concurrently. If it raises, the job is retried later."""

_handlers: dict[str, tuple[JobType[Any], Handler[str]]] = {}


def register_batch_handler[P](job_type: JobType[P]) -> Callable[[Handler[P]], Handler[P]]:
    """Register the decorated function to run batches of `job_type`, with their payloads parsed."""

    def register(handler: Handler[P]) -> Handler[P]:
        def parse_and_handle(batch: Sequence[Job[str]]) -> None:
            parse_payload = job_type.parse_payload
            handler([Job(job.type_name, job.shard, parse_payload(job.payload), job.due, job.lease) for job in batch])

        _handlers[job_type.name] = job_type, parse_and_handle
        return handler

    return register


def register_handler[P](job_type: JobType[P]) -> Callable[[Callable[[Job[P]], None]], Handler[P]]:
    """Register the decorated function to run one job of `job_type` at a time."""

    def register(handle_job: Callable[[Job[P]], None]) -> Handler[P]:
        def handle_batch(batch: Sequence[Job[P]]) -> None:
            for job in batch:
                handle_job(job)

        return register_batch_handler(job_type)(handle_batch)

    return register


@cache
def load_handlers() -> dict[str, tuple[JobType[Any], Handler[str]]]:
    """Import every module of `handlers`, and return each job type with its handler, by name."""
    for module in iter_modules(handlers.__path__):
        import_module(f"{handlers.__name__}.{module.name}")
    return _handlers
