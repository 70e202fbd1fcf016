"""Connections and transactions on SQLite or PostgreSQL."""

import os
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, exc, make_url

from sergeant.settings import get_settings
from sergeant.storage.native_threads import NativeThreadPool
from sergeant.storage.redis.database import StorageUnavailableError

TIMEOUT_S = 2.0
WRITE_TIMEOUT_S = 10.0
"""For a write that no play waits for, and that may queue behind the archiver."""
MIGRATION_TIMEOUT_S = 3600.0

_THREAD_COUNT = 4
_COOLDOWN_S = 3.0
_LOCK_TIMEOUT_S = 30

_SQLITE_PRAGMAS = (
    # A page of the default size would hold only one ten-deal match.
    "page_size = 16384",
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    # Overwrites what is deleted, such as a deleted player's name.
    "secure_delete = ON",
    f"journal_size_limit = {64 * 2**20}",
)
_POSTGRESQL_OPTIONS = {
    "connect_timeout": "3",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}
_BEGIN_READ = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
_BEGIN_WRITE = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": f"""
        BEGIN ISOLATION LEVEL READ COMMITTED;
        SET LOCAL idle_in_transaction_session_timeout = '{_LOCK_TIMEOUT_S}s';
        SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
        SELECT pg_advisory_xact_lock(358)
    """,
}
_POSTGRESQL_DISK_FULL = "53100"


class ArchiveUnavailableError(StorageUnavailableError):
    """The SQL database is temporarily unusable. A write may or may not have been committed. Play isn't affected."""

    def __init__(self) -> None:
        super().__init__()
        self.detail = "The archive of finished matches isn't available. Send the same request again shortly."

    @property
    def is_disk_full(self) -> bool:
        cause = self.__cause__
        sqlite_code = getattr(cause, "sqlite_errorcode", None)
        return sqlite_code == sqlite3.SQLITE_FULL or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL


class Database:
    """One SQL database. Reads see a snapshot. Writes are durable, and serialized by a lock on the whole database."""

    def __init__(self, url: str) -> None:
        parsed_url = make_url(url)
        self.file = Path(parsed_url.database or "") if parsed_url.drivername == "sqlite" else None
        if self.file:
            connect_args = {"timeout": _LOCK_TIMEOUT_S, "check_same_thread": False}
        else:
            parsed_url = parsed_url.set(drivername="postgresql+psycopg", query=_POSTGRESQL_OPTIONS | parsed_url.query)
            # Prepared statements would get generic plans, and don't pass through every connection pooler.
            connect_args = {"prepare_threshold": None}  # type: ignore[dict-item]
        # SQLAlchemy's pools wait on locks that gevent has patched, so native threads can't share one.
        self._engine = create_engine(
            parsed_url,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            connect_args=connect_args,
        )
        self._idle_connections: deque[Connection] = deque()
        self._threads = NativeThreadPool(_THREAD_COUNT)
        self._suspended_until = 0.0

    @contextmanager
    def begin(self, *, write: bool = False) -> Iterator[Connection]:
        """Yield a transaction in the calling thread, with no timeout. Raises ArchiveUnavailableError."""
        try:
            connection = self._start_transaction((_BEGIN_WRITE if write else _BEGIN_READ)[self._engine.name])
            try:
                yield connection
                connection.exec_driver_sql("COMMIT")
            except BaseException:
                connection.invalidate()  # Closing the connection rolls the transaction back.
                connection.close()
                raise
        except exc.IntegrityError, exc.ProgrammingError, exc.DataError:
            raise
        except exc.DBAPIError as error:
            raise ArchiveUnavailableError from error.orig
        self._idle_connections.append(connection)

    def run[T](self, function: Callable[[Connection], T], *, write: bool = False, timeout_s: float = TIMEOUT_S) -> T:
        """Return `function(connection)`, called in a transaction on a native thread.

        Raises ArchiveUnavailableError after `timeout_s`. Calls then fail at once for a few seconds, so that a database
        that hangs delays few requests.
        """

        def run_transaction() -> T:
            with self.begin(write=write) as connection:
                return function(connection)

        if time.monotonic() < self._suspended_until:
            raise ArchiveUnavailableError from TimeoutError("The SQL database timed out recently.")
        try:
            return self._threads.run(run_transaction, timeout_s)
        except TimeoutError:
            self._suspended_until = time.monotonic() + _COOLDOWN_S
            raise ArchiveUnavailableError from TimeoutError(f"The SQL database took over {timeout_s} s.")

    def close(self) -> None:
        """Close the idle connections."""
        while self._idle_connections:
            self._idle_connections.pop().close()

    def _start_transaction(self, begin_statement: str) -> Connection:
        with suppress(IndexError):
            while connection := self._idle_connections.pop():
                try:
                    connection.exec_driver_sql(begin_statement)
                except exc.DBAPIError:
                    connection.close()  # The server may have restarted while the connection was idle.
                else:
                    return connection
        connection = self._connect()
        connection.exec_driver_sql(begin_statement)
        return connection

    def _connect(self) -> Connection:
        if self.file is None:
            return self._engine.connect()
        if not self.file.exists():
            try:
                self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.file.touch(mode=0o600)
            except OSError as error:
                raise ArchiveUnavailableError from error
        connection = self._engine.connect()
        for pragma in _SQLITE_PRAGMAS:
            connection.exec_driver_sql(f"PRAGMA {pragma}")
        return connection


@cache
def get_database() -> Database:
    """Return this process's connections to SERGEANT_DATABASE_URL."""
    return Database(get_settings().database_url)


# A forked worker must not share its parent's connections or threads.
os.register_at_fork(after_in_child=get_database.cache_clear)
