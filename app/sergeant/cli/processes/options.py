"""Command-line options that override the settings of this process and its children."""

import os

import click

from sergeant.settings import Settings, SettingsError, get_variable_name, read_settings

host_option = click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), metavar="PORT", help="0 takes any free port.  [default: 8358]"
)
data_dir_option = click.option(
    "--data-dir", metavar="FOLDER", help="Where matches are kept.  [default: ./sergeant-data]"
)


def apply_overrides(**overrides: object) -> Settings:
    """Export the `overrides` that aren't None, and return the settings. Raises ClickException if one is invalid."""
    os.environ.update({get_variable_name(name): str(value) for name, value in overrides.items() if value is not None})
    try:
        return read_settings(os.environ)
    except SettingsError as error:
        raise click.ClickException(str(error)) from None


def require_redis_url(settings: Settings) -> None:
    """Raise ClickException unless `settings` has a Redis URL."""
    if not settings.redis_url:
        raise click.ClickException("Set SERGEANT_REDIS_URL, or run `sergeant serve`, which starts its own Redis.")
