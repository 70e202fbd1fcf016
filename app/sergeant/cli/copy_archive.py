"""`sergeant copy-archive`: moves the archive to another database."""

from contextlib import closing, nullcontext

import click

from sergeant.cli.processes.archive_database import apply_default_database_url
from sergeant.cli.processes.data_directory import lock_data_directory
from sergeant.cli.processes.options import apply_overrides, data_dir_option
from sergeant.settings import SettingsError, get_variable_name, read_settings
from sergeant.storage.sql import backup, binding, migrations, schema
from sergeant.storage.sql.engine import ArchiveUnavailableError, Database


@click.command()
@click.argument("url")
@data_dir_option
def command(url: str, data_dir: str | None) -> None:
    """Copy the archive into the empty database at URL.

    It copies the archive at SERGEANT_DATABASE_URL, or else the data folder's SQLite file. Stop the server first, and
    start it again with SERGEANT_DATABASE_URL set to URL.
    """
    settings = apply_overrides(data_dir=data_dir)
    source_url = apply_default_database_url(settings).database_url
    try:
        target_url = read_settings({get_variable_name("database_url"): url.strip() or "-"}).database_url
        with closing(Database(source_url)) as source, closing(Database(target_url)) as target:
            if source.file and not source.file.exists():
                raise click.ClickException(f"There is no archive at {source.file}. Pass --data-dir.")
            # The copy would lack a running server's later writes, such as the erasure of a deleted player's name.
            with nullcontext() if settings.database_url else lock_data_directory(settings.data_dir):
                match_count = _copy_archive(source, target)
    except SettingsError as error:
        raise click.ClickException(str(error).replace(get_variable_name("database_url"), "URL")) from None
    except binding.ArchiveMismatchError as error:
        raise click.ClickException(str(error)) from None
    except ArchiveUnavailableError as error:
        raise click.ClickException(f"Can't use the SQL database: {error.__cause__}") from None
    click.echo(f"Copied {match_count:,} matches. Set SERGEANT_DATABASE_URL to the copy.")


def _copy_archive(source: Database, target: Database) -> int:
    with source.begin() as reader, target.begin(write=True) as writer:
        revision, _ = binding.inspect_database(reader)
        if revision is None:
            raise click.ClickException("The database at SERGEANT_DATABASE_URL holds no archive.")
        if migrations.read_revision(writer):
            raise click.ClickException("The database at URL already holds an archive. Name an empty one.")
        backup.load_rows(
            writer, revision, {table.name: backup.read_rows(reader, table) for table in backup.reflect_tables(reader)}
        )
        return int(writer.execute(schema.archive.select()).one().match_count)
