"""`sergeant web`: the web server alone."""

import os

import click

from sergeant.cli.processes import archive_database, external_redis, roles
from sergeant.cli.processes.options import apply_overrides, host_option, port_option, require_redis_url


@click.command()
@host_option
@port_option
def command(host: str | None, port: int | None) -> None:
    """Run only the web server, on SERGEANT_REDIS_URL and SERGEANT_DATABASE_URL."""
    settings = apply_overrides(host=host, port=port)
    require_redis_url(settings)
    archive_database.require_database_url(settings)
    external_redis.check_redis()
    archive_database.prepare_database()
    roles.raise_open_files_limit()
    listener = roles.open_listener(settings)
    click.echo(f"Listening at {roles.get_listener_url(listener)}")
    # gunicorn restarts its own workers, so it needs no supervisor.
    arguments = roles.build_web_command(settings, listener)
    os.chdir(roles.PACKAGES_DIRECTORY)
    os.execv(arguments[0], arguments)
