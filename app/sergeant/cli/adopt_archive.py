"""`sergeant adopt-archive`: binds Redis to another archive, after its own was lost."""

import click

from sergeant.cli.processes.options import apply_overrides, data_dir_option
from sergeant.cli.processes.stored_data import open_stored_data
from sergeant.storage.redis import formats
from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import MIGRATION_TIMEOUT_S, get_database


@click.command()
@data_dir_option
@click.confirmation_option(prompt="Matches that this database lacks will be gone from the server. Continue?")
def command(data_dir: str | None) -> None:
    """Bind Redis to an empty or outdated archive, after losing its own.

    It uses the stores at SERGEANT_REDIS_URL and SERGEANT_DATABASE_URL, or else the data folder's. Stop the server
    first.
    """
    with open_stored_data(apply_overrides(data_dir=data_dir)):
        formats.require_readable_format()
        bound_version = binding.load_bound_version()
        version = get_database().run(binding.migrate_archive, write=True, timeout_s=MIGRATION_TIMEOUT_S)
        if not binding.bind_version(bound_version, version):
            raise click.ClickException("The server is still archiving. Stop it, and run this again.")
    click.echo(f"Redis now keeps its history in archive {version.id}.")
