"""Measures a real server over HTTP and WebSockets, and boardgame.io beside it."""

import asyncio
import gc
from contextlib import nullcontext
from pathlib import Path

import click
from msgspec import json

from benchmarks import peer
from benchmarks.scenarios import BATCH_TABLE_COUNT, OPEN_FILES_LIMITS, SCENARIOS, SERVER_SETTINGS, STREAM_TABLE_COUNT
from benchmarks.server import start_server
from sergeant.cli.processes.roles import raise_open_files_limit

_PEER_BENCHMARKS = {
    "batch": (peer.run_in_memory, BATCH_TABLE_COUNT),
    "socket-turn": (peer.run_in_memory, BATCH_TABLE_COUNT),
    "socket-always": (peer.run_in_memory, BATCH_TABLE_COUNT),
    "streams": (peer.run_on_postgres, STREAM_TABLE_COUNT),
}


@click.command()
@click.argument("peer_directory", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(list(SCENARIOS)), help="Run this scenario. May be repeated.")
@click.option("--seconds", default=15.0, show_default=True, help="How long each measurement lasts.")
def main(peer_directory: Path | None, only: tuple[str, ...], seconds: float) -> None:
    """Play real matches against `sergeant serve`, and print a line of results per scenario.

    Given PEER_DIRECTORY, which holds the boardgame.io peer, it runs that too and prints the ratios.
    """
    raise_open_files_limit()
    gc.disable()  # This process's garbage collection pauses would be counted as the server's latency.
    with peer.install_copy(peer_directory) if peer_directory else nullcontext() as installation:
        for name in only or SCENARIOS:
            with start_server(OPEN_FILES_LIMITS.get(name), **SERVER_SETTINGS.get(name, {})) as server:
                results = asyncio.run(SCENARIOS[name](server, seconds))
            if installation and name in _PEER_BENCHMARKS:
                run_peer, table_count = _PEER_BENCHMARKS[name]
                peer_results = run_peer(installation, table_count, seconds)
                ratio = results["moves_per_server_cpu_s"] / peer_results["moves_per_server_cpu_s"]
                results |= {"peer": peer_results, "times_the_peer": round(ratio, 2)}
            click.echo(json.encode({"scenario": name, **results}))
            gc.collect()


if __name__ == "__main__":
    main(prog_name="scripts/bench")
