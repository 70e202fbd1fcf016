"""`sergeant export`: writes the records of finished matches to a file."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from sergeant.cli._options import FilePath, RulesetChoice
from sergeant.cli.processes.options import apply_overrides, data_dir_option
from sergeant.cli.processes.output_file import create_records_file
from sergeant.cli.processes.stored_data import open_stored_data
from sergeant.errors import NotFoundError
from sergeant.features.archive.models import TableFilter
from sergeant.features.history.service import exports
from sergeant.features.profiles import service as profiles_service
from sergeant.sdk.connection import Connection, ServerError
from sergeant.sdk.tokens import parse_token
from sergeant.storage.redis import formats
from sergeant.storage.sql import binding
from sergeant.storage.sql.engine import MIGRATION_TIMEOUT_S, get_database

type Export = tuple[Iterator[bytes], int | None]
"""Chunks of NDJSON, and the estimated number of lines."""


def _parse_time(_context: click.Context, _parameter: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        time = datetime.fromisoformat(text if ":" in text else f"{text}T00:00Z")
    except ValueError:
        time = None
    if time is None or time.tzinfo is None:
        raise click.BadParameter(
            "Give a date in UTC, such as 2027-01-09, or a time with its offset, such as 2027-01-09T18:00+01:00."
        )
    return time


@click.command()
@click.argument("file", type=FilePath(allow_dash=True))
@click.option("--player", "player_id", metavar="ID", help="Only this player's matches.")
@click.option("--opponent", metavar="ID", help="Only matches against this player or AI.")
@click.option(
    "--since", callback=_parse_time, metavar="TIME", help="Only matches created at or after this date or time."
)
@click.option("--until", callback=_parse_time, metavar="TIME", help="Only matches created before this date or time.")
@click.option("--ruleset", type=RulesetChoice())
@click.option("--rated/--unrated", default=None)
@click.option("--url", help="Download from this server instead of reading the stored data.")
@click.option(
    "--token",
    type=parse_token,
    metavar="TOKEN",
    help="For --url: a player's token, or the admin's.  [default: SERGEANT_ADMIN_TOKEN]",
)
@data_dir_option
def command(
    file: Path, player_id: str | None, url: str | None, token: str | None, data_dir: str | None, **filters: Any
) -> None:
    """Write finished matches to FILE, a JSON record on each line.

    A FILE that ends in .gz is compressed, and - is standard output. It reads the stored data, as `backup` does, private
    matches included. With --url, it gets what that server lets the token read; all players' matches need the admin's.
    """
    settings = apply_overrides(data_dir=data_dir)
    filters = {name: value for name, value in filters.items() if value is not None}
    with ExitStack() as stack:
        output = sys.stdout.buffer if str(file) == "-" else stack.enter_context(create_records_file(file))
        if url:
            connection = stack.enter_context(Connection(url, token or (None if player_id else settings.admin_token)))
            stack.enter_context(_report_server_errors())
            chunks, total = connection.stream_records(player_id, filters)
        else:
            stack.enter_context(open_stored_data(settings))
            chunks, total = _read_records(player_id, filters)
        console, record_count = Console(stderr=True), 0
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        ) as progress:
            task = progress.add_task("Exporting", total=total)
            for chunk in chunks:
                output.write(chunk)
                record_count += chunk.count(b"\n")
                progress.update(task, completed=record_count)
    click.echo(f"Exported {record_count:,} {'match' if record_count == 1 else 'matches'}.", err=True)


def _read_records(player_id: str | None, filters: dict[str, Any]) -> Export:
    formats.require_readable_format()
    # Binding an archive would upgrade the format, which stops an older release that is running on this data.
    if binding.load_bound_version() is None:
        raise click.ClickException("The stored data has no archive yet. Start this release's server on it first.")
    binding.prepare_archive(get_database(), MIGRATION_TIMEOUT_S)
    try:
        if player_id is not None:
            profiles_service.require_player(player_id)
    except NotFoundError as error:
        raise click.ClickException(error.detail) from None
    times: dict[str, Any] = {
        name: round(value.timestamp() * 1000) for name, value in filters.items() if isinstance(value, datetime)
    }
    total = None if filters else exports.estimate_record_count(player_id, include_private=True)
    return exports.iterate_records(TableFilter(player_id=player_id, **filters | times), is_admin=True), total


@contextmanager
def _report_server_errors() -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        raise click.ClickException(str(error)) from None
