"""Connections to one Redis server."""

import time
from collections.abc import Callable, Sequence
from queue import Empty, SimpleQueue
from typing import Any

import hiredis
from redis.connection import AbstractConnection
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import ResponseError

type Command = tuple[str | bytes | int | float, ...]

TIMEOUT_S = 3.0

_POOL_SIZE = 32
_HEALTH_CHECK_AFTER_S = 0.5

_pack_command: Callable[[Any], bytes] = hiredis.pack_command


class Node:
    """A blocking connection pool for raw commands. redis-py's pool and client cost more CPU than a move does."""

    def __init__(self, connect: Callable[[], AbstractConnection]) -> None:
        self.new_connection = connect
        self._idle: list[tuple[AbstractConnection, float]] = []
        self._permits: SimpleQueue[None] = SimpleQueue()
        for _ in range(_POOL_SIZE):
            self._permits.put(None)

    def run(self, commands: Sequence[Command]) -> list[Any]:
        """Pipeline `commands` on one connection and return the replies, with an error reply as an exception object.

        Raises RedisError if the connection fails or times out.
        """
        try:
            self._permits.get(timeout=TIMEOUT_S)
        except Empty:
            raise RedisConnectionError("No connection to Redis came free.") from None
        try:
            connection = self._acquire_connection()
            try:
                send_commands(connection, commands)
                replies = [_read_reply(connection) for _ in commands]
            except BaseException:
                connection.disconnect()
                raise
            self._idle.append((connection, time.monotonic()))
            return replies
        finally:
            self._permits.put(None)

    def close(self) -> None:
        """Close the idle connections."""
        idle, self._idle = self._idle, []
        for connection, _ in idle:
            connection.disconnect()

    def _acquire_connection(self) -> AbstractConnection:
        try:
            connection, idle_since = self._idle.pop()
        except IndexError:
            return self.new_connection()
        if time.monotonic() - idle_since > _HEALTH_CHECK_AFTER_S:
            try:
                connection.can_read()
            except RedisConnectionError:
                connection.disconnect()  # Redis closed the idle connection. The next send reconnects.
        return connection


def send_commands(connection: AbstractConnection, commands: Sequence[Command]) -> None:
    """Write `commands` to `connection` in one call, without reading the replies."""
    connection.send_packed_command([b"".join(map(_pack_command, commands))], check_health=False)


def _read_reply(connection: AbstractConnection) -> Any:
    try:
        return connection.read_response()
    except ResponseError as error:
        return error
