"""Limits the rate at which one player or address can store data, across all processes.

The unit is about a kilobyte: one new table, seat, message or other stored item.
"""

from sergeant.runtime import rate_limit_store
from sergeant.runtime.rate_limit_store import PermitRequest
from sergeant.runtime.rate_limits import RateLimit
from sergeant.settings import get_settings

_PERIOD_S = 60
_PLAYERS_PER_ADDRESS = 3
"""An address has the allowance of a full table of bots."""


def consume_storage_permits(address: str, player_id: str | None, count: int, *, force: bool = False) -> None:
    """Charge `count` units to the player and to the address, in one round trip.

    Raises RateLimitedError, and charges nothing, if either has too few left. With `force` it never raises, and any
    deficit delays the client's next request.
    """
    max_count = get_settings().stored_items_per_minute
    limits = {address: RateLimit("stored items per address", _PLAYERS_PER_ADDRESS * max_count, _PERIOD_S)}
    if player_id:
        limits[player_id] = RateLimit("stored items per player", max_count, _PERIOD_S)
    requests = [
        PermitRequest(f"{limit.unit}:{client_id}", limit.max_count, limit.period_s, count, force)
        for client_id, limit in limits.items()
    ]
    waits_s = rate_limit_store.acquire_permits(requests)
    if any(waits_s):
        granted = [request for request, wait_s in zip(requests, waits_s, strict=True) if not wait_s]
        rate_limit_store.acquire_permits([request._replace(permit_count=-count) for request in granted])
        wait_s = max(waits_s)
        raise list(limits.values())[waits_s.index(wait_s)].build_error(wait_s)
