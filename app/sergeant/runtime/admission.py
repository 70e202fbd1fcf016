"""Admission control: whether the server accepts new matches, tables and players."""

from sergeant.errors import SergeantError, UnavailableError
from sergeant.runtime import draining
from sergeant.storage.redis import servers

_MAX_MEMORY_FRACTION = 0.8
_RETRY_AFTER_S = 30


def check_can_start_match() -> SergeantError | None:
    """Return the error that prevents a match from starting, or None."""
    if draining.is_draining():
        return _build_unavailable_error("The server is about to go down for maintenance, so no new match can start.")
    return check_storage_capacity()


def check_storage_capacity() -> SergeantError | None:
    """Return an error if Redis's remaining memory must be reserved for the matches in progress, or None."""
    if any(
        memory.max_bytes and memory.used_bytes >= _MAX_MEMORY_FRACTION * memory.max_bytes
        for memory in servers.read_memory_usage()
    ):
        return _build_unavailable_error("The server's storage is nearly full, so it takes no new tables or players.")
    return None


def _build_unavailable_error(reason: str) -> SergeantError:
    return UnavailableError(f"{reason} Matches in progress go on.", retry_after_s=_RETRY_AFTER_S)
