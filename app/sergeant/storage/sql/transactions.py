"""The way for features to use SQL. Calls never block gevent's loop, and fail within their timeout."""

from collections.abc import Callable
from functools import cache

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite

from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import TIMEOUT_S, ArchiveUnavailableError, Database, get_database


def run_read[T](function: Callable[[Connection], T], timeout_s: float = TIMEOUT_S) -> T:
    """Return `function(connection)`, which sees one snapshot and must not use Redis. Raises ArchiveUnavailableError."""
    return _prepare_once(get_database()).run(function, timeout_s=timeout_s)


def run_write[T](function: Callable[[Connection], T], timeout_s: float = TIMEOUT_S) -> T:
    """Like `run_read`, but holding the database's write lock, and committed durably unless `function` raises."""
    return _prepare_once(get_database()).run(function, write=True, timeout_s=timeout_s)


def build_insert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that has the `on_conflict_*` methods of the connection's dialect."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


@cache
def _prepare_once(archive: Database) -> Database:
    """A process may have started while the database was down, so it is checked before its first use."""
    try:
        binding.prepare_archive(archive)
    except binding.ArchiveMismatchError as error:
        raise ArchiveUnavailableError from error
    return archive
