"""Caps on the streams and long polls of one web process, which leave connections free for play."""

from collections import Counter
from typing import NamedTuple

from sergeant.errors import RateLimitedError, UnavailableError
from sergeant.runtime.descriptors import get_connection_limit
from sergeant.runtime.metrics import counters
from sergeant.settings import get_settings

_EXTRA_STREAMS_PER_PLAYER = 50
_RETRY_AFTER_S = 5

_stream_counts: Counter[tuple[str, str]] = Counter()


class _Cap(NamedTuple):
    name: str
    client_id: str
    """Empty for a cap that all clients share."""
    max_count: int


def acquire_stream(address: str, player_id: str | None) -> None:
    """Count one stream, long poll or socket until `release_stream`.

    Raises RateLimitedError if the player or the address has too many, and UnavailableError if the process has.
    """
    _acquire(_list_stream_caps(address, player_id), ", long polls and sockets included")


def release_stream(address: str, player_id: str | None) -> None:
    """Undo one successful `acquire_stream` with the same arguments."""
    _release(_list_stream_caps(address, player_id))


def acquire_subscription(address: str, player_id: str | None) -> None:
    """Count one channel of a socket until `release_subscription`. Raises as `acquire_stream` does."""
    _acquire(_list_subscription_caps(address, player_id), "")


def release_subscription(address: str, player_id: str | None) -> None:
    """Undo one successful `acquire_subscription` with the same arguments."""
    _release(_list_subscription_caps(address, player_id))


def _acquire(caps: list[_Cap], note: str) -> None:
    for name, client_id, max_count in caps:
        if _stream_counts[name, client_id] >= max_count:
            counters["limited", name] += 1
            detail = f"The limit is {max_count:,} open {name}{note}."
            if client_id:
                raise RateLimitedError(f"{detail} Close some first.", _RETRY_AFTER_S)
            raise UnavailableError(f"{detail} Try again later, or poll without waiting.", _RETRY_AFTER_S)
    for name, client_id, _ in caps:
        _stream_counts[name, client_id] += 1


def _release(caps: list[_Cap]) -> None:
    for name, client_id, _ in caps:
        _stream_counts[name, client_id] -= 1
        if not _stream_counts[name, client_id]:
            del _stream_counts[name, client_id]


def _list_stream_caps(address: str, player_id: str | None) -> list[_Cap]:
    return _list_caps("streams", get_connection_limit() * 3 // 4, address, player_id)


def _list_subscription_caps(address: str, player_id: str | None) -> list[_Cap]:
    # A subscription takes memory but no descriptor, and a browser's socket has about three.
    return _list_caps("subscriptions", get_settings().max_connections * 3, address, player_id)


def _list_caps(noun: str, total: int, address: str, player_id: str | None) -> list[_Cap]:
    if player_id:
        player_limit = min(total // 4, get_settings().max_tables_per_player + _EXTRA_STREAMS_PER_PLAYER)
        caps = [_Cap(f"{noun} per player", player_id, player_limit)]
    else:
        caps = [_Cap(f"anonymous {noun} per address", address, total // 4), _Cap(f"anonymous {noun}", "", total // 2)]
    return [*caps, _Cap(f"{noun} per address", address, total * 3 // 4), _Cap(noun, "", total)]
