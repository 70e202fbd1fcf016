import shutil
import sys
import tempfile
from pathlib import Path

import click

from tests.chaos.runner import SETUPS, run_chaos

_MAX_SHOWN_VIOLATIONS = 20


@click.command()
@click.option("--setup", type=click.Choice(SETUPS), default="single", show_default=True)
@click.option(
    "--tables", "table_count", type=click.IntRange(1, 500), default=100, show_default=True, help="Concurrent matches."
)
@click.option("--faults", "fault_count", type=click.IntRange(0), default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--blackouts/--no-blackouts", default=True, help="Include two outages that outlast a player's clock.")
@click.option("--break-commit", is_flag=True, help="Make commits drop some moves, so that the checks must fail.")
def main(**options):
    """Play matches on a service of its own while killing and pausing its processes, then check the records."""
    directory = Path(tempfile.mkdtemp(prefix="sergeant-chaos-"))
    click.echo(f"The service's log is {directory / 'output.log'}")
    result = run_chaos(directory, **options)
    for name, value in result.statistics.items():
        click.echo(f"{name:<32}{value:>8,}")
    if result.violations:
        click.echo("\n".join(result.violations[:_MAX_SHOWN_VIOLATIONS]))
        sys.exit(f"FAILED, with {len(result.violations)} violations. The data and the log are kept.")
    shutil.rmtree(directory)
    click.echo("Passed.")


main(prog_name="scripts/chaos")
