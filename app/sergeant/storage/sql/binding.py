"""The binding between Redis and its archive. Redis records the archive's id, and the last batch that it holds."""

import secrets

from msgspec import Struct, json
from sqlalchemy import Connection, select

from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.documents import FORMAT_VERSION
from sergeant.storage.redis.formats import FORMAT_KEY
from sergeant.storage.redis.shards import format_key
from sergeant.storage.sql import migrations, schema
from sergeant.storage.sql.engine import TIMEOUT_S, Database

SHARD = 0
BINDING_KEY = format_key(SHARD, "archive")
RESTORE_KEY = format_key(SHARD, "restoring")
"""While a restore is incomplete, the id of the archive that it creates."""

_bind_script = Script("bind_archive")


class ArchiveVersion(Struct, frozen=True):
    id: str
    batch_number: int
    batch_token: str


class ArchiveMismatchError(Exception):
    """Redis and the SQL database don't belong together. The message tells the operator what to do."""


def load_bound_version() -> ArchiveVersion | None:
    """Return the version that Redis records, or None. Raises ArchiveMismatchError if a restore is incomplete."""
    blob, restored_id = database.execute_command((SHARD, ("MGET", BINDING_KEY, RESTORE_KEY)))
    if restored_id:
        raise ArchiveMismatchError("A restore into this storage didn't finish. Run `sergeant restore` again.")
    return json.decode(blob, type=ArchiveVersion) if blob else None


def read_version(connection: Connection) -> ArchiveVersion:
    """Return the version of a database that has a schema."""
    columns = schema.archive.c
    return ArchiveVersion(*connection.execute(select(columns.id, columns.batch_number, columns.batch_token)).one())


def require_version(actual: ArchiveVersion | None, bound: ArchiveVersion) -> ArchiveVersion:
    """Return `actual`. Raises ArchiveMismatchError unless it holds all that Redis, read before it, has evicted."""
    if actual is None or actual.id != bound.id:
        problem = f"is archive {actual.id}" if actual else "is empty"
    elif actual.batch_number <= bound.batch_number and actual != bound:
        problem = "is an outdated copy of it"
    else:
        return actual
    raise ArchiveMismatchError(
        f"This Redis keeps its history in archive {bound.id}, but the SQL database {problem}. Set "
        "SERGEANT_DATABASE_URL to that archive; several machines need PostgreSQL. If it is lost, run "
        "`sergeant adopt-archive`."
    )


def increment_version(connection: Connection, version: ArchiveVersion) -> ArchiveVersion:
    """Store and return the version after `version`."""
    next_version = ArchiveVersion(version.id, version.batch_number + 1, secrets.token_hex(8))
    connection.execute(
        schema.archive.update(), {"batch_number": next_version.batch_number, "batch_token": next_version.batch_token}
    )
    return next_version


def bind_version(expected: ArchiveVersion | None, version: ArchiveVersion) -> bool:
    """Record `version` in Redis if it still records `expected`, and return whether it did."""
    old_blob = json.encode(expected) if expected else b""
    command = _bind_script(SHARD, BINDING_KEY, old_blob, json.encode(version), FORMAT_KEY, FORMAT_VERSION)
    with database.ignore_memory_limit():
        return bool(database.execute_replicated_command(command))


def prepare_archive(archive: Database, timeout_s: float = TIMEOUT_S) -> None:
    """Check that `archive` belongs to Redis, and migrate it. A Redis that has no archive is bound to this one.

    Raises ArchiveMismatchError, or StorageUnavailableError if either store can't be reached.
    """
    bound = load_bound_version()
    revision, version = archive.run(inspect_database)
    if bound:
        require_version(version, bound)
    if version is None or revision != migrations.LATEST_REVISION:
        version = archive.run(migrate_archive, write=True, timeout_s=timeout_s)
    if bound is None and not bind_version(None, version):
        prepare_archive(archive, timeout_s)


def migrate_archive(connection: Connection) -> ArchiveVersion:
    """Bring the schema up to date and return the version. Raises ArchiveMismatchError if the schema is newer."""
    inspect_database(connection)
    migrations.upgrade_schema(connection)
    return read_version(connection)


def inspect_database(connection: Connection) -> tuple[str | None, ArchiveVersion | None]:
    """Return the schema's revision and the version, if it has them. Raises ArchiveMismatchError if it is newer."""
    revision = migrations.read_revision(connection)
    if revision and revision > migrations.LATEST_REVISION:
        raise ArchiveMismatchError(
            f"The SQL database has schema {revision}, and this release reads up to {migrations.LATEST_REVISION}. "
            "Upgrade it."
        )
    return revision, read_version(connection) if revision else None
