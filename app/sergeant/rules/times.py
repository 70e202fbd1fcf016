"""Timestamp formatting."""

from datetime import UTC, datetime
from functools import lru_cache


def format_timestamp(ms: int) -> str:
    """Format milliseconds since 1970 as RFC 3339 UTC."""
    return _format_second(ms // 1000) + _FRACTIONS[ms % 1000]


_FRACTIONS = [f".{ms:03}Z" for ms in range(1000)]


@lru_cache(maxsize=8192)
def _format_second(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S")
