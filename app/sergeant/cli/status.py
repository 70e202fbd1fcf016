"""`sergeant status`: prints the admin statistics."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click
from msgspec import json
from rich import filesize
from rich.console import Console
from rich.table import Table

from sergeant.cli.processes.options import apply_overrides, data_dir_option
from sergeant.cli.processes.roles import format_local_url
from sergeant.rules.value import Json
from sergeant.sdk.connection import Connection, ServerError
from sergeant.settings import Settings

_PROBLEM_FIELDS = {"Down": "down", "Warnings": "warnings"}


@click.command()
@click.option("--url", help="The server.  [default: this machine, at SERGEANT_PORT]")
@data_dir_option
@click.option("--json", "as_json", is_flag=True, help="Print the API's reply as it is.")
def command(url: str | None, data_dir: str | None, as_json: bool) -> None:
    """Show a running server's state.

    It needs the admin token: SERGEANT_ADMIN_TOKEN, or else the one in the data folder. It exits with 1 if a part is
    down, or storage needs attention.
    """
    settings = apply_overrides(data_dir=data_dir)
    token = settings.admin_token or _read_admin_token(settings)
    with Connection(url or format_local_url(settings.host.strip("[]"), settings.port), token) as connection:
        try:
            stats = connection.request_json("GET", "/v1/admin/stats")
        except ServerError as error:
            if error.code in ("unauthenticated", "forbidden"):
                raise click.ClickException("That isn't this server's admin token.") from None
            hint = " If the server is elsewhere, pass --url." if error.code == "unreachable" and not url else ""
            raise click.ClickException(f"{error}{hint}") from None
    if as_json:
        click.echo(json.encode(stats))
    else:
        _print_statistics(stats)
    problems = [f"{label}: {', '.join(stats[field])}." for label, field in _PROBLEM_FIELDS.items() if stats.get(field)]
    if problems:
        raise click.ClickException(" ".join(problems))


def _read_admin_token(settings: Settings) -> str:
    file = Path(settings.data_dir).expanduser() / "admin-token"
    with suppress(OSError):
        return file.read_text(encoding="utf-8-sig").strip()
    raise click.ClickException(f"Can't read {file}. Pass the server's --data-dir, or set SERGEANT_ADMIN_TOKEN.")


def _print_statistics(stats: Json) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    tables = ", ".join(f"{count:,} {status}" for status, count in stats["tables"].items())
    console.print(f"Players  {stats['players_online']:,} online, {stats['open_streams']:,} open streams")
    console.print(f"Tables   {tables}")
    console.print(f"Moves    {stats['moves_per_s']:,} a second, {stats['moves']:,} in all")
    if archive := stats.get("archive"):
        state = f"{archive['matches']:,} matches" if archive["available"] else "UNAVAILABLE"
        free_space = (
            "" if archive["disk_free_bytes"] is None else f", {filesize.decimal(archive['disk_free_bytes'])} free"
        )
        console.print(f"Archive  {archive['engine']}, {state}, {archive['pending']:,} pending{free_space}")
        console.print(f"Version  {stats['version']}")
    if stats["draining"]:
        console.print("Draining: no new match can start.", style="yellow")

    def print_table(headings: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> None:
        table = Table(*headings, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*("-" if cell is None else str(cell) for cell in row))
        console.print("", table, sep="\n")

    print_table(
        ("Process", "Host", "Pid", "Heard"),
        (
            (process["part"], process["host"], process["pid"], f"{process['silent_ms'] / 1000:.1f} s ago")
            for process in stats["processes"]
        ),
    )
    print_table(("Job", "Owed", "Oldest, ms"), ((job["kind"], job["depth"], job["oldest_ms"]) for job in stats["jobs"]))
    print_table(
        ("AI", "Decisions", "Mean, ms", "Hurried"),
        ((ai["level"], ai["decisions"], ai["mean_think_ms"], ai["hurried"]) for ai in stats["ai"]),
    )
    print_table(
        ("Redis", "Memory", "Cap", "Durable", "Replicas"),
        (
            (
                primary["version"],
                filesize.decimal(primary["memory"]["used_bytes"]),
                primary["memory"]["max_bytes"] and filesize.decimal(primary["memory"]["max_bytes"]),
                "yes" if primary["durable"] else f"NO: {primary['durability_problem']}",
                primary["replicas"],
            )
            for primary in stats["redis"]
        ),
    )
