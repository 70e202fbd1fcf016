"""Shares a web process between its clients, on any transport.

A request's cost is in units of one ordinary read. Each client has a rate of cost, and a maximum cost in progress,
beyond which its requests queue behind its own. So no client occupies more than a bounded part of the event loop.
"""

import time
from contextvars import ContextVar
from math import ceil
from typing import Literal, Self

from sergeant.errors import RateLimitedError, SergeantError
from sergeant.runtime import health
from sergeant.runtime.client_queues import ClientQueues
from sergeant.runtime.metrics import counters
from sergeant.settings import get_settings

type RequestClass = Literal["read", "write", "move", "admin"]
"""Each is limited separately, so that a client's reads can't delay its own moves. Only the first two have a rate."""

type _Key = tuple[RequestClass, str]

MAX_CONCURRENT_COST = 16
BYTES_PER_COST_UNIT = 4096
CPU_S_PER_COST_UNIT = 0.00025

_RATE_LIMITED_CLASSES = ("read", "write")
_BURST_S = 10
# A rejection costs almost as much as a read, so a client that ignores Retry-After must be slowed by other means.
_REPEATED_REJECTION_DELAY_S = 0.5

current_request: ContextVar[RequestScope | None] = ContextVar("current_request", default=None)
"""The request that this greenlet serves. It stays set while a stream continues."""

_queues = ClientQueues(MAX_CONCURRENT_COST)
_refilled_at: dict[_Key, float] = {}
"""The token buckets, each as the time at which it is full again."""
_retry_at: dict[_Key, float] = {}


class RequestScope:
    """The context in which one request runs. Its client is the player, or `address` if there is none.

    Entering waits for the client's earlier requests if they cost `MAX_CONCURRENT_COST`, then charges `cost`. It
    raises RateLimitedError if the client's bucket is empty. An unexpected error in a move pauses the clocks.
    """

    __slots__ = (
        "_cost",
        "_held_cost",
        "_key",
        "address",
        "player_id",
        "request_class",
        "subscription_count",
        "waited_s",
    )

    def __init__(self, address: str, player_id: str | None, request_class: RequestClass, cost: int = 1) -> None:
        self.address, self.player_id, self.request_class = address, player_id, request_class
        self.subscription_count = 0
        self.waited_s = 0.0
        """The time spent waiting for changes or behind the client's own requests, which isn't the server's latency."""
        self._key, self._cost, self._held_cost = (request_class, player_id or address), cost, 0

    def __enter__(self) -> Self:
        cost = min(self._cost, MAX_CONCURRENT_COST)
        self.waited_s += _queues.acquire(self._key, cost)
        self._held_cost = cost
        current_request.set(self)
        if self.request_class in _RATE_LIMITED_CLASSES:
            self._check_rate()
            self.charge(self._cost)
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.release()
        if error_type and self.request_class == "move" and not issubclass(error_type, SergeantError):
            health.report_failed_move()

    def charge(self, cost: float) -> None:
        """Charge `cost` for work whose size wasn't known in advance. It can cause only later requests to fail."""
        if self.request_class in _RATE_LIMITED_CLASSES:
            now = time.monotonic()
            refilled_at = max(now, _refilled_at.get(self._key, now)) + cost / get_settings().requests_per_second
            _refilled_at[self._key] = min(refilled_at, now + 2 * _BURST_S)

    def release(self) -> None:
        """Stop counting as in progress, and admit the client's queued requests. Call it before waiting for changes."""
        if self._held_cost:
            _queues.release(self._key, self._held_cost)
            self._held_cost = 0

    def _check_rate(self) -> None:
        key, now = self._key, time.monotonic()
        wait_s = _refilled_at.get(key, now) - now - _BURST_S
        if wait_s <= 0:
            return
        self.release()
        counters["limited", "requests"] += 1
        retry_after_s, is_repeated = ceil(wait_s), now < _retry_at.get(key, 0)
        _retry_at[key] = now + retry_after_s
        if is_repeated:
            time.sleep(_REPEATED_REJECTION_DELAY_S)
        limit = f"{get_settings().requests_per_second * _BURST_S:,} {self.request_class}s in {_BURST_S} s"
        detail = f"The limit is {limit}, and a large one counts as many. Try again in {retry_after_s} s."
        raise RateLimitedError(detail, retry_after_s)


def charge_current_request(cost: float) -> None:
    """Charge `cost` to the client of the current request, if there is one."""
    if scope := current_request.get():
        scope.charge(cost)


def delete_idle_buckets() -> None:
    """Free the memory of the clients whose buckets are full."""
    now = time.monotonic()
    for times in _refilled_at, _retry_at:
        for key in [key for key, expires_at in times.items() if expires_at <= now]:
            del times[key]
