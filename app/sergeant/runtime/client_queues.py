"""A weighted, first-in first-out semaphore for each client, which takes memory only while it is in use."""

import threading
import time
from collections import deque
from collections.abc import Hashable


class ClientQueues:
    """Each key admits a total cost of `max_cost` at a time. It relies on gevent's cooperative scheduling."""

    def __init__(self, max_cost: int) -> None:
        self._max_cost = max_cost
        self._held_costs: dict[Hashable, int] = {}
        self._waiters: dict[Hashable, deque[tuple[int, threading.Event]]] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._held_costs

    def count_waiters(self, key: Hashable) -> int:
        return len(self._waiters.get(key, ()))

    def acquire(self, key: Hashable, cost: int) -> float:
        """Wait until `cost`, at most `max_cost`, fits beside what `key` holds. Return the seconds waited."""
        total_cost = self._held_costs.get(key, 0) + cost
        if total_cost <= self._max_cost and key not in self._waiters:
            self._held_costs[key] = total_cost
            return 0
        admitted, queued_at = threading.Event(), time.monotonic()
        self._waiters.setdefault(key, deque()).append((cost, admitted))
        admitted.wait()
        return time.monotonic() - queued_at

    def release(self, key: Hashable, cost: int) -> None:
        """Undo one `acquire`, and admit the waiters that then fit."""
        total_cost = self._held_costs.pop(key) - cost
        if waiters := self._waiters.get(key):
            while waiters and total_cost + waiters[0][0] <= self._max_cost:
                waiter_cost, admitted = waiters.popleft()
                total_cost += waiter_cost
                admitted.set()
            if not waiters:
                del self._waiters[key]
        if total_cost:
            self._held_costs[key] = total_cost
