"""The state of storage, and the warnings that the log, the statistics and the metrics share."""

import shutil
from contextlib import suppress
from pathlib import Path

from sergeant.features.archive.store import queues
from sergeant.features.history import store
from sergeant.features.history.views import ArchiveView, StorageWarning
from sergeant.settings import get_settings
from sergeant.storage.redis import servers
from sergeant.storage.sql.engine import ArchiveUnavailableError, get_database

LOW_MEMORY_FRACTION = 0.7
MIN_FREE_DISK_BYTES = 100 * 10**6
MAX_BACKLOG_MS = 60_000

WARNING_MESSAGES: dict[StorageWarning, str] = {
    "low_memory": f"Redis is past {LOW_MEMORY_FRACTION:.0%} of its memory cap.",
    "disk_full": f"A disk of Redis or the archive is full, or has under {MIN_FREE_DISK_BYTES // 10**6} MB free.",
    "archive_backlog": f"Finished matches have been due for the archive for over {MAX_BACKLOG_MS // 1000} s.",
    "archive_unavailable": "The SQL database can't be read.",
}


def describe_archive() -> ArchiveView:
    """Return the archive's state. It works while SQL is down."""
    backlog, summary = queues.measure_backlog(), None
    with suppress(ArchiveUnavailableError):
        summary = store.load_summary()
    return {
        "engine": "sqlite" if get_database().file else "postgresql",
        "available": summary is not None,
        "matches": summary.match_count if summary else None,
        "retention_days": summary.retention_days if summary else None,
        "pending": backlog.pending_count,
        "oldest_pending_ms": backlog.oldest_ms,
        "disk_free_bytes": read_free_disk_bytes(),
    }


def list_warnings(archive: ArchiveView) -> list[StorageWarning]:
    """Return the names of the conditions that need an operator, given the result of `describe_archive`."""
    primaries, overdue_ms = (
        servers.describe_primaries(),
        (archive["oldest_pending_ms"] or 0) - 1000 * get_settings().archive_delay_s,
    )
    conditions: dict[StorageWarning, bool] = {
        "low_memory": any(primary.memory.exceeds(LOW_MEMORY_FRACTION) for primary in primaries),
        "disk_full": is_local_disk_full()
        or store.is_disk_full_reported()
        or not all(primary.last_write_ok for primary in primaries),
        "archive_backlog": overdue_ms > MAX_BACKLOG_MS,
        "archive_unavailable": not archive["available"],
    }
    return [name for name, is_active in conditions.items() if is_active]


def is_local_disk_full() -> bool:
    """Return whether `read_free_disk_bytes` is below MIN_FREE_DISK_BYTES. It needs neither store."""
    free_bytes = read_free_disk_bytes()
    return free_bytes is not None and free_bytes < MIN_FREE_DISK_BYTES


def read_free_disk_bytes() -> int | None:
    """Return the least free space under the SQLite file and the private Redis, or None if neither is used."""
    paths = get_database().file, Path(get_settings().data_dir, "redis")
    return min((shutil.disk_usage(path).free for path in paths if path and path.exists()), default=None)
