"""`python -m benchmarks.community` measures tournaments, listings, leaderboards and pairing on a real server."""

import asyncio

import click
from msgspec import json

from benchmarks import community_scale, community_tournament
from benchmarks.server import start_server

_SCENARIOS = {
    "swiss": lambda server: community_tournament.run_scenario(server, duplicate=False),
    "duplicate": lambda server: community_tournament.run_scenario(server, duplicate=True),
    "small": lambda server: community_scale.run_scenario(server, player_count=3000, table_count=100),
    "large": lambda server: community_scale.run_scenario(server, player_count=100_000, table_count=10_000),
}


@click.command()
@click.option("--only", multiple=True, type=click.Choice(list(_SCENARIOS)), help="Run this scenario. May be repeated.")
def main(only: tuple[str, ...]) -> None:
    """Print a line of results for each scenario, each run against a new `sergeant serve` on default settings."""
    for name in only or _SCENARIOS:
        with start_server() as server:
            click.echo(json.encode({"scenario": name, **asyncio.run(_SCENARIOS[name](server))}))


if __name__ == "__main__":
    main()
