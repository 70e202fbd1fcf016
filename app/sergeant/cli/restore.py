"""`sergeant restore`: loads a backup, taken from any set-up, into empty stores."""

import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

import click
from msgspec import DecodeError, json
from redis.exceptions import OutOfMemoryError

from sergeant.cli._options import FilePath
from sergeant.cli.processes.backup_file import MANIFEST, REDIS_MEMBER, Manifest, read_frames
from sergeant.cli.processes.child import Child
from sergeant.cli.processes.options import apply_overrides, data_dir_option
from sergeant.cli.processes.private_redis import build_redis_command, is_redis_ready
from sergeant.cli.processes.stored_data import open_stored_data
from sergeant.settings import Settings
from sergeant.storage.ids import generate_id
from sergeant.storage.redis import backup, database, key_scans
from sergeant.storage.redis.backup import KeyReader, StoredKey
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.documents import FORMAT_VERSION, NewerFormatError
from sergeant.storage.redis.formats import FORMAT_KEY
from sergeant.storage.redis.topology import Topology
from sergeant.storage.sql import backup as sql_backup
from sergeant.storage.sql import binding, migrations, schema
from sergeant.storage.sql.binding import BINDING_KEY, RESTORE_KEY, ArchiveVersion
from sergeant.storage.sql.engine import get_database

_MARKER_KEYS = (RESTORE_KEY, FORMAT_KEY)


@click.command()
@click.argument("file", type=FilePath(exists=True))
@data_dir_option
def command(file: Path, data_dir: str | None) -> None:
    """Load a backup into a new data folder, or empty stores.

    It loads into the stores at SERGEANT_REDIS_URL and SERGEANT_DATABASE_URL, or else the data folder's. No server
    starts on a restore that didn't finish: run it again.
    """
    settings = apply_overrides(data_dir=data_dir)
    manifest = _verify_backup(file)
    with ZipFile(file) as zip_file, open_stored_data(settings, must_exist=False):
        _clear_incomplete_restore()
        _require_empty_stores(settings)
        # A new id, so that the original's processes refuse the copy, and the reverse.
        archive_id = generate_id()
        try:
            database.execute_replicated_command(
                (binding.SHARD, ("MSET", RESTORE_KEY, archive_id, FORMAT_KEY, FORMAT_VERSION))
            )
            for keys in _read_keys(zip_file, manifest):
                backup.restore_keys(key for key in keys if key.name.decode() not in (*_MARKER_KEYS, BINDING_KEY))
        except StorageUnavailableError as error:
            if not isinstance(error.__cause__, OutOfMemoryError):
                raise
            key_scans.delete_keys("*", _MARKER_KEYS)
            raise click.ClickException(
                "The backup doesn't fit in Redis. Raise its `maxmemory`, and run this again."
            ) from None
        binding.bind_version(None, _restore_archive(zip_file, manifest, archive_id))
        database.execute_replicated_command((binding.SHARD, ("DEL", RESTORE_KEY)))
    click.echo(f"Restored {file}.")


def _verify_backup(file: Path) -> Manifest:
    try:
        with ZipFile(file) as zip_file:
            manifest = json.decode(zip_file.read(MANIFEST), type=Manifest)
            if manifest.format > FORMAT_VERSION:
                raise click.ClickException(str(NewerFormatError(manifest.format)))
            if (manifest.sql_revision or "") > migrations.LATEST_REVISION:
                raise click.ClickException(f"{file} is from a later release. Upgrade this one.")
            for member in *(manifest.snapshots or [REDIS_MEMBER]), *manifest.sql_members.values():
                zip_file.getinfo(member)
            if damaged_member := zip_file.testzip():
                raise BadZipFile(f"{damaged_member} is damaged")
    except (BadZipFile, DecodeError, EOFError, KeyError, zlib.error) as error:
        raise click.ClickException(f"{file} isn't a whole Sergeant backup: {error}.") from None
    return manifest


def _clear_incomplete_restore() -> None:
    if archive_id := database.execute_command((binding.SHARD, ("GET", RESTORE_KEY))):
        key_scans.delete_keys("*", [RESTORE_KEY])
        with get_database().begin(write=True) as connection:
            _, version = binding.inspect_database(connection)
            if version and version.id == archive_id.decode():
                sql_backup.drop_schema(connection)


def _require_empty_stores(settings: Settings) -> None:
    if any(key.decode() != RESTORE_KEY for _, keys in key_scans.scan_store() for key in keys):
        target = "The Redis at SERGEANT_REDIS_URL" if settings.redis_url else settings.data_dir
    else:
        with get_database().begin() as connection:
            if migrations.read_revision(connection) is None:
                return
        target = "The database at SERGEANT_DATABASE_URL" if settings.database_url else settings.data_dir
    raise click.ClickException(f"{target} already holds data. Restore into an empty one.")


def _restore_archive(zip_file: ZipFile, manifest: Manifest, archive_id: str) -> ArchiveVersion:
    with get_database().begin(write=True) as connection:
        if manifest.sql_revision:
            rows_by_table = {name: read_frames(zip_file, member) for name, member in manifest.sql_members.items()}
            sql_backup.load_rows(connection, manifest.sql_revision, rows_by_table)
        else:
            migrations.upgrade_schema(connection)
        connection.execute(schema.archive.update().values(id=archive_id))
        return binding.read_version(connection)


def _read_keys(zip_file: ZipFile, manifest: Manifest) -> Iterator[list[StoredKey]]:
    if not manifest.snapshots:
        yield from read_frames(zip_file, REDIS_MEMBER, list[StoredKey])
    for member in manifest.snapshots:
        with (
            _serve_rdb_file(zip_file, member) as url,
            closing(KeyReader(Topology(f"{url}?db={manifest.database}", 0).get_owners()[0])) as reader,
        ):
            yield from map(reader.read_keys, key_scans.scan_keys(reader.execute))


@contextmanager
def _serve_rdb_file(zip_file: ZipFile, member: str) -> Iterator[str]:
    """Start a temporary Redis that loads an RDB file of a format-1 backup, and yield its URL."""
    # The socket isn't in $TMPDIR, whose path may be too long for one.
    with (
        TemporaryDirectory(prefix="sergeant-") as directory,
        TemporaryDirectory(prefix="sergeant-", dir="/tmp") as socket_directory,
    ):
        rdb_file, log, socket = (
            Path(directory, "dump.rdb"),
            Path(directory, "redis.log"),
            Path(socket_directory, "redis.sock"),
        )
        with zip_file.open(member) as source, rdb_file.open("wb") as output:
            shutil.copyfileobj(source, output)
        redis = Child(
            "redis",
            build_redis_command(rdb_file, port=0, unixsocket=socket, appendonly="no", logfile=log),
            cwd=directory,
        )
        redis.start()
        try:
            while not is_redis_ready(f"unix://{socket}"):
                if not redis.running:
                    raise click.ClickException(
                        "Redis can't load the backup. One of format 1 needs a local Redis or Valkey as new as the one "
                        f"that wrote it.\n{log.read_text()[-600:]}"
                    )
                time.sleep(0.05)
            yield f"unix://{socket}"
        finally:
            redis.kill()
