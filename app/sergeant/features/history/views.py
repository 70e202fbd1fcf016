"""The typed responses of history."""

from typing import Literal, TypedDict

type StorageWarning = Literal["low_memory", "disk_full", "archive_backlog", "archive_unavailable"]


class ArchiveView(TypedDict):
    engine: Literal["sqlite", "postgresql"]
    available: bool
    matches: int | None
    retention_days: int | None
    pending: int
    oldest_pending_ms: int | None
    disk_free_bytes: int | None


class RetentionView(TypedDict):
    days: int | None
