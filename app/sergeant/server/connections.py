"""Tracks a web process's client connections, so that idle or slow ones can't use up its file descriptors."""

import _socket
import socket
from collections import OrderedDict
from contextlib import suppress

from gevent import getcurrent

from sergeant.api.addresses import normalize_address
from sergeant.runtime.metrics import counters
from sergeant.runtime.request_limits import current_request


class Connection:
    """A client's connection, created in the greenlet that serves it."""

    __slots__ = ("_greenlet", "address", "evicted", "is_stream", "loop_iteration", "socket")

    def __init__(self, client: socket.socket, address: str) -> None:
        self.socket, self.address, self._greenlet = client, normalize_address(address), getcurrent()
        self.evicted = False
        self.is_stream = False
        """Whether it is a WebSocket that `stream_limits` counts."""
        self.loop_iteration = -1
        """The iteration of the event loop in which its last request ended."""

    def is_subscribed(self) -> bool:
        """Return whether it serves a stream or a long poll."""
        scope = (self._greenlet.gr_context or {}).get(current_request)
        return self.is_stream or (scope is not None and scope.subscription_count > 0)


class ConnectionTable:
    """Beyond `max_count` connections, each new one evicts the least recently used of the address that has the most.

    Streams and long polls have their own caps, and are never evicted.
    """

    def __init__(self, max_count: int) -> None:
        self._max_count = max_count
        self._connections: dict[socket.socket, Connection] = {}
        self._candidates: dict[str, OrderedDict[Connection, None]] = {}
        """By address. A subscribed connection is removed when an eviction reaches it, until its request ends."""

    def __getitem__(self, client: socket.socket) -> Connection:
        return self._connections[client]

    def add(self, client: socket.socket, address: str) -> None:
        """Track a new connection until `remove`."""
        if len(self._connections) >= self._max_count:
            self._evict_connection()
        connection = self._connections[client] = Connection(client, address)
        self.mark_used(connection)

    def remove(self, client: socket.socket) -> None:
        """Stop tracking a connection."""
        self._remove_candidate(self._connections.pop(client))

    def mark_used(self, connection: Connection) -> None:
        """Make `connection` the last of its address to be evicted."""
        if connection.evicted:
            return
        candidates = self._candidates.get(connection.address)
        if candidates is None:
            candidates = self._candidates[connection.address] = OrderedDict()
        candidates[connection] = None
        candidates.move_to_end(connection)

    def _evict_connection(self) -> None:
        while self._candidates:
            candidates = max(self._candidates.values(), key=len)
            while (victim := next(iter(candidates), None)) and victim.is_subscribed():
                self._remove_candidate(victim)
            if victim and len(candidates) >= max(map(len, self._candidates.values())):
                self._remove_candidate(victim)
                victim.evicted = True
                counters["limited", "connections"] += 1
                shut_down_socket(victim.socket)
                return

    def _remove_candidate(self, connection: Connection) -> None:
        if (candidates := self._candidates.get(connection.address)) is not None:
            candidates.pop(connection, None)
            if not candidates:
                del self._candidates[connection.address]


def shut_down_socket(client: socket.socket, how: int = socket.SHUT_RDWR) -> None:
    """Make the greenlet that serves `client` see a disconnect. gevent's own `shutdown` raises an error there."""
    raw_socket = _socket.socket(fileno=client.fileno())
    with suppress(OSError):
        raw_socket.shutdown(how)
    raw_socket.detach()
