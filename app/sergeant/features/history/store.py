"""The archive's own settings and counts, and the archiver's report of a full disk."""

from msgspec import Struct
from sqlalchemy import Connection, select

from sergeant.storage.redis import database
from sergeant.storage.redis.indexes import format_member
from sergeant.storage.redis.shards import format_key
from sergeant.storage.sql import transactions
from sergeant.storage.sql.schema import archive, matches

_SHARD = 0
_DISK_FULL_KEY = format_key(_SHARD, "archive-disk-full")
_DISK_FULL_TTL_S = 15


class ArchiveSummary(Struct, frozen=True):
    match_count: int
    retention_days: int | None


def load_summary() -> ArchiveSummary:
    """Return the archive's size and retention period. Raises ArchiveUnavailableError."""
    query = select(archive.c.match_count, archive.c.retention_days)
    return ArchiveSummary(*transactions.run_read(lambda connection: connection.execute(query).one()))


def store_retention(days: int | None) -> None:
    """Set the retention period, or remove it. Raises ArchiveUnavailableError."""
    transactions.run_write(lambda connection: connection.execute(archive.update(), {"retention_days": days}).close())


def list_expired_ids(connection: Connection, cutoff: int, limit: int) -> list[str]:
    """Return up to `limit` ids of the oldest matches that finished before `cutoff`."""
    is_expired = (matches.c.position < format_member(cutoff, "")) & (matches.c.finished_at < cutoff)
    return list(connection.scalars(select(matches.c.id).where(is_expired).order_by(matches.c.position).limit(limit)))


def report_disk_full() -> None:
    """Record for a few seconds that SQL refused a write for lack of space, which other machines can't measure."""
    database.execute_command((_SHARD, ("SET", _DISK_FULL_KEY, "", "EX", _DISK_FULL_TTL_S)))


def is_disk_full_reported() -> bool:
    """Return whether `report_disk_full` was called in the last few seconds."""
    return bool(database.execute_command((_SHARD, ("EXISTS", _DISK_FULL_KEY))))
