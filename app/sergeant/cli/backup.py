"""`sergeant backup`: copies all stored data without stopping the server."""

import sqlite3
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import click
from msgspec import json
from sqlalchemy import Connection

from sergeant.cli._options import FilePath
from sergeant.cli.processes.backup_file import MANIFEST, REDIS_MEMBER, Manifest, write_frames
from sergeant.cli.processes.options import apply_overrides, data_dir_option
from sergeant.cli.processes.output_file import create_output_file
from sergeant.cli.processes.stored_data import open_stored_data
from sergeant.storage.redis import backup, formats
from sergeant.storage.redis.documents import FORMAT_VERSION
from sergeant.storage.sql import backup as sql_backup
from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import get_database


@click.command()
@click.argument("file", required=False, type=FilePath())
@data_dir_option
def command(file: Path | None, data_dir: str | None) -> None:
    """Copy all stored data to FILE, while the server runs or not.

    It copies the stores at SERGEANT_REDIS_URL and SERGEANT_DATABASE_URL, or else the data folder's. FILE is named after
    the time unless given, and is never overwritten.
    """
    file = file or Path(f"sergeant-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.zip")
    with (
        create_output_file(file) as output,
        open_stored_data(apply_overrides(data_dir=data_dir)),
        ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as zip_file,
    ):
        formats.require_readable_format()
        try:
            _write_backup(zip_file, Path(output.name).with_name("spool"))
        except sqlite3.OperationalError as error:
            raise click.ClickException(f"Can't write {file}: {error}.") from None
    click.echo(f"Saved {file} ({file.stat().st_size:,} bytes).")


def _write_backup(zip_file: ZipFile, spool_file: Path) -> None:
    manifest = Manifest(FORMAT_VERSION)
    connection: Connection | None = None
    with ExitStack() as sql_snapshot:

        def open_sql_snapshot() -> None:
            nonlocal connection
            sql_snapshot.close()
            if bound_version := binding.load_bound_version():
                connection = sql_snapshot.enter_context(get_database().begin())
                manifest.sql_revision, version = binding.inspect_database(connection)
                binding.require_version(version, bound_version)

        open_sql_snapshot()  # Fails early, and leaves a connection for use during the pause.
        write_frames(zip_file, REDIS_MEMBER, backup.take_snapshot(spool_file, open_sql_snapshot))
        if connection:
            for table in sql_backup.reflect_tables(connection):
                manifest.sql_members[str(table.name)] = member = f"sql/{table.name}.frames"
                write_frames(zip_file, member, sql_backup.read_rows(connection, table))
    zip_file.writestr(MANIFEST, json.encode(manifest))
