"""A portable snapshot of the store: plain keys and values, which any version of Redis or Valkey can load.

Keys are copied while play goes on, and Redis's client tracking reports each one that changes. The last changes are
copied under CLIENT PAUSE, so the snapshot is of one instant, on all of a Cluster's primaries.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import batched
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack
from redis.exceptions import RedisError, ResponseError

from sergeant.storage.redis import database, key_scans
from sergeant.storage.redis.node import Command, Node, send_commands
from sergeant.storage.redis.shards import get_key_shard

_KEY_BATCH_SIZE = 200
_ELEMENT_BATCH_SIZE = 1000
_CATCH_UP_ROUNDS = 3
# The first is shorter than a request's timeout. Only a store with very large keys needs the others.
_PAUSE_TIMEOUTS_MS = (2500, 10_000, 40_000)

_READ_COMMANDS: dict[bytes, Command] = {
    b"string": ("GET",),
    b"list": ("LRANGE", 0, -1),
    b"set": ("SMEMBERS",),
    b"hash": ("HGETALL",),
    b"zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    b"stream": ("XRANGE", "-", "+"),
}


class StoredKey(Struct, frozen=True, array_like=True):
    name: bytes
    type: bytes
    value: Any
    """The reply to the type's entry in `_READ_COMMANDS`."""
    expires_at: int
    """In milliseconds since 1970, or -1 for never."""


class KeyReader:
    """Reads one server's keys on a connection of its own. Its methods raise RedisError."""

    def __init__(self, node: Node) -> None:
        self._connection = node.new_connection()

    def execute(self, commands: Sequence[Command]) -> list[Any]:
        """Return the replies. The reply is None if the key's type isn't the command's."""
        send_commands(self._connection, commands)
        return [self.read_reply() for _ in commands]

    def read_keys(self, names: Sequence[bytes]) -> list[StoredKey]:
        """Return those of the keys that exist."""
        types = self.execute([("TYPE", name) for name in names])
        existing = [(name, key_type) for name, key_type in zip(names, types, strict=True) if key_type != b"none"]
        values = self.execute(
            [(_READ_COMMANDS[key_type][0], name, *_READ_COMMANDS[key_type][1:]) for name, key_type in existing]
        )
        expiries = self.execute([("PEXPIRETIME", name) for name, _ in existing])
        return [
            StoredKey(name, key_type, value, expires_at)
            for (name, key_type), value, expires_at in zip(existing, values, expiries, strict=True)
            if value is not None and expires_at != -2
        ]

    def read_reply(self) -> Any:
        try:
            return self._connection.read_response()
        except ResponseError as error:
            if not str(error).startswith("WRONGTYPE"):
                raise
            return None

    def close(self) -> None:
        self._connection.disconnect()


class _ChangeTracker(KeyReader):
    """Also collects the name of each key that changes."""

    def __init__(self, node: Node) -> None:
        super().__init__(node)
        self._listener = KeyReader(node)
        self._changed_names: set[bytes] = set()
        listener_id, _ = self._listener.execute([("CLIENT", "ID"), ("SUBSCRIBE", "__redis__:invalidate")])
        self.execute([("CLIENT", "TRACKING", "ON", "REDIRECT", listener_id, "BCAST", "PREFIX", "{")])

    def read_keys(self, names: Sequence[bytes]) -> list[StoredKey]:
        self._receive_changes()  # Redis disconnects a listener that falls far behind.
        return super().read_keys(names)

    def pop_changed_names(self) -> set[bytes]:
        """Return the keys that have changed since the previous call."""
        self._receive_changes()
        names, self._changed_names = self._changed_names, set()
        return names

    def close(self) -> None:
        self._listener.close()
        super().close()

    def _receive_changes(self) -> None:
        (message,) = self._listener.execute([("PING",)])
        while message[0] != b"pong":
            if message[2] is None:
                raise RedisError("Redis was flushed during the backup.")
            self._changed_names.update(filter(key_scans.is_store_key, message[2]))
            message = self._listener.read_reply()


def take_snapshot(spool_file: Path, while_paused: Callable[[], None]) -> Iterator[list[StoredKey]]:
    """Yield batches of the store's keys as of one instant, using `spool_file` as scratch space. Raises RedisError.

    The last call of `while_paused` is at that instant.
    """
    with closing(sqlite3.connect(spool_file)) as spool:
        spool.executescript("PRAGMA synchronous = OFF; CREATE TABLE keys (name BLOB PRIMARY KEY, content BLOB)")
        with ExitStack() as stack:
            nodes = dict.fromkeys(database.get_topology().get_owners())
            trackers = [stack.enter_context(closing(_ChangeTracker(node))) for node in nodes]
            for tracker in trackers:
                for names in key_scans.scan_keys(tracker.execute):
                    _spool_keys(spool, tracker, names)
            _spool_last_changes(spool, trackers, while_paused)
        for rows in batched(spool.execute("SELECT content FROM keys"), _KEY_BATCH_SIZE, strict=False):
            yield [msgpack.decode(content, type=StoredKey) for (content,) in rows]


def restore_keys(keys: Iterable[StoredKey]) -> None:
    """Write the keys to the store, replacing any of the same name. Raises StorageUnavailableError."""
    commands = ((get_key_shard(key.name.decode()), command) for key in keys for command in _build_restore_commands(key))
    for batch in batched(commands, _ELEMENT_BATCH_SIZE, strict=False):
        database.execute_replicated_commands(batch)


def _spool_last_changes(
    spool: sqlite3.Connection, trackers: list[_ChangeTracker], while_paused: Callable[[], None]
) -> None:
    def spool_changes() -> int:
        changes = [tracker.pop_changed_names() for tracker in trackers]
        for tracker, names in zip(trackers, changes, strict=True):
            _spool_keys(spool, tracker, names)
        return sum(map(len, changes))

    for timeout_ms in _PAUSE_TIMEOUTS_MS:
        for _ in range(_CATCH_UP_ROUNDS):
            spool_changes()
        # After an error, the pause ends at its timeout.
        for tracker in trackers:
            tracker.execute([("CLIENT", "PAUSE", timeout_ms, "WRITE")])
        spool_changes()
        while_paused()
        has_pause_expired = spool_changes() > 0
        for tracker in trackers:
            tracker.execute([("CLIENT", "UNPAUSE")])
        if not has_pause_expired:
            return
    raise RedisError("Keys kept changing while Redis was paused.")


def _spool_keys(spool: sqlite3.Connection, reader: KeyReader, names: Iterable[bytes]) -> None:
    for batch in batched(names, _KEY_BATCH_SIZE, strict=False):
        spool.executemany("DELETE FROM keys WHERE name = ?", zip(batch))
        spool.executemany(
            "INSERT OR REPLACE INTO keys VALUES (?, ?)",
            [(key.name, msgpack.encode(key)) for key in reader.read_keys(batch)],
        )


def _build_restore_commands(key: StoredKey) -> Iterator[Command]:
    yield "DEL", key.name
    if key.type == b"string":
        yield "SET", key.name, key.value
    elif key.type == b"stream":
        for entry_id, fields in key.value:
            yield "XADD", key.name, entry_id, *fields
    else:
        name = {b"list": "RPUSH", b"set": "SADD", b"hash": "HSET", b"zset": "ZADD"}[key.type]
        # ZRANGE gives each member before its score, and ZADD takes the score first.
        elements = key.value[::-1] if key.type == b"zset" else key.value
        for batch in batched(elements, _ELEMENT_BATCH_SIZE, strict=False):
            yield name, key.name, *batch
    if key.expires_at >= 0:
        yield "PEXPIREAT", key.name, key.expires_at
