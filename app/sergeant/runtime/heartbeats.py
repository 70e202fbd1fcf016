"""Liveness reports of the server's processes."""

import os
import socket
from collections import Counter
from typing import get_args

from msgspec import Struct, msgpack

from sergeant.runtime.jobs import Queue
from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script

WORKER_ROLES: tuple[str, ...] = ("scheduler", *get_args(Queue.__value__))
REPORT_INTERVAL_S = 1.0

_SHARD = 0
_LIVENESS_TIMEOUT_MS = 5000

_liveness_script = Script("time", "process_reports")


class Process(Struct):
    part: str
    """One of `WORKER_ROLES`, or `web`."""
    host: str
    pid: int
    waiting: int
    """Open streams and long polls."""
    silent_ms: int = 0
    concurrency: int = 1
    """The number of tasks that a worker runs at a time."""

    @property
    def alive(self) -> bool:
        return self.silent_ms < _LIVENESS_TIMEOUT_MS


def report_process(role: str, stream_count: int = 0, concurrency: int = 1) -> None:
    """Record that this process is alive. Raises StorageUnavailableError."""
    process = Process(role, socket.gethostname(), os.getpid(), stream_count, concurrency=concurrency)
    with database.ignore_memory_limit():
        database.execute_command(
            _liveness_script(_SHARD, f"{role} {process.host} {process.pid}", msgpack.encode(process))
        )


def list_processes() -> list[Process]:
    """Return every process that has reported in the last minute."""
    processes = []
    for silent_ms, report in database.execute_command(_liveness_script(_SHARD)):
        processes.append(msgpack.decode(report, type=Process))
        processes[-1].silent_ms = silent_ms
    return sorted(processes, key=lambda process: (process.part, process.host, process.pid))


def list_unresponsive_roles() -> list[str]:
    """Return the worker roles that have no live process."""
    live_roles = {process.part for process in list_processes() if process.alive}
    return [role for role in WORKER_ROLES if role not in live_roles]


def count_task_slots() -> Counter[str]:
    """Return, by role, the number of tasks that its live processes run at a time."""
    slot_counts: Counter[str] = Counter()
    for process in list_processes():
        slot_counts[process.part] += process.concurrency if process.alive else 0
    return slot_counts
