"""`sergeant new-bot`: writes a bot to start from."""

import shlex
from importlib import resources
from pathlib import Path

import click

from sergeant.cli._options import FilePath


@click.command()
@click.argument("file", type=FilePath())
def command(file: Path) -> None:
    """Write a working, commented bot to FILE."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as output:
            output.write(resources.read_binary("sergeant.sdk", "starter.py"))
    except OSError as error:
        raise click.ClickException(f"Can't write {file}: {error.strerror}. Choose another name.") from None
    player = shlex.quote(f"{file}:choose")
    click.echo(f"Wrote {file}. Try it:")
    click.echo(f"  sergeant arena {player} easy medium --deals 200")
    click.echo(f"  sergeant bot {player} --url http://127.0.0.1:8358")
