"""Start-up checks of the SQL database."""

from pathlib import Path
from urllib.parse import quote

import click

from sergeant.cli.processes.options import apply_overrides
from sergeant.settings import Settings
from sergeant.storage.redis import formats
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.documents import NewerFormatError
from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import MIGRATION_TIMEOUT_S, ArchiveUnavailableError, get_database


def apply_default_database_url(settings: Settings) -> Settings:
    """Export the URL of the data directory's SQLite file, unless SERGEANT_DATABASE_URL is set."""
    file = Path(settings.data_dir).expanduser().resolve() / "archive" / "archive.sqlite3"
    return apply_overrides(database_url=settings.database_url or f"sqlite:///{quote(str(file))}")


def require_database_url(settings: Settings) -> None:
    """Raise ClickException unless `settings` has a database URL."""
    if not settings.database_url:
        raise click.ClickException(
            "Set SERGEANT_DATABASE_URL to the archive of finished matches: postgresql://user:password@host/database, "
            "or sqlite:////path/to/file if every part runs on this machine."
        )


def prepare_database() -> None:
    """Migrate the database and bind it to Redis. Raises ClickException if they don't belong together.

    A store that is down is no error, since play needs no SQL. Each process checks again before its first query.
    """
    try:
        formats.require_readable_format()
        binding.prepare_archive(get_database(), MIGRATION_TIMEOUT_S)
    except (binding.ArchiveMismatchError, NewerFormatError) as error:
        raise click.ClickException(str(error)) from None
    except ArchiveUnavailableError as error:
        click.echo(f"Starting without the SQL database, which is unavailable: {error.__cause__}", err=True)
    except StorageUnavailableError:
        pass
    finally:
        get_database().close()
