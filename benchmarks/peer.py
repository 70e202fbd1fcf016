"""Runs the boardgame.io peer's own benchmark, in memory or on PostgreSQL."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import json

from benchmarks.connection import HOST
from benchmarks.server import find_free_port
from sergeant.rules.value import Json


@contextmanager
def install_copy(source_directory: Path) -> Iterator[Path]:
    """Yield a temporary copy of the peer's directory, with its npm packages installed."""
    with TemporaryDirectory() as directory:
        for name in "package.json", "bench.cjs", "server.cjs":
            shutil.copyfile(source_directory / name, Path(directory, name))
        subprocess.run(
            ["npm", "install", "--no-audit", "--no-fund", "--loglevel=error"],
            cwd=directory,
            check=True,
            stdout=sys.stderr,
        )
        yield Path(directory)


def run_in_memory(peer_directory: Path, table_count: int, seconds: float) -> Json:
    """Return the peer's results with its in-memory storage."""
    return _run_benchmark(peer_directory, table_count, seconds, {})


def run_on_postgres(peer_directory: Path, table_count: int, seconds: float) -> Json:
    """Return the peer's results with a temporary PostgreSQL. Exits if PostgreSQL isn't installed."""
    with _start_postgres() as url:
        return _run_benchmark(peer_directory, table_count, seconds, {"PEER_POSTGRES_URL": url})


def _run_benchmark(peer_directory: Path, table_count: int, seconds: float, variables: dict[str, str]) -> Json:
    command = ["node", "bench.cjs", str(table_count), str(seconds), str(find_free_port())]
    environment = {name: value for name, value in os.environ.items() if name != "PEER_POSTGRES_URL"} | variables
    output = subprocess.run(command, cwd=peer_directory, env=environment, check=True, stdout=subprocess.PIPE).stdout
    return json.decode(output.splitlines()[-1], type=dict)


@contextmanager
def _start_postgres() -> Iterator[str]:
    """Yield the URL of a temporary PostgreSQL server with default durability settings."""
    # Debian keeps the server's programs off the PATH.
    path = os.pathsep.join([os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])
    if not (pg_ctl := shutil.which("pg_ctl", path=path)):
        sys.exit("The peer's durable run needs PostgreSQL's server. Install it, and try again.")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port = find_free_port()
    with TemporaryDirectory(dir="/var/tmp") as directory:
        if user:
            shutil.chown(directory, user)

        def run_pg_ctl(*arguments: str) -> None:
            command = [pg_ctl, "--silent", "--pgdata", f"{directory}/data", *arguments]
            subprocess.run(command, cwd=directory, user=user, check=True, stdout=subprocess.DEVNULL)

        run_pg_ctl("initdb", "-o", "--username=peer --auth=trust")
        run_pg_ctl("start", "--wait", "--log", f"{directory}/log", "-o", f"-p {port} -h {HOST} -k {directory}")
        try:
            yield f"postgres://peer@{HOST}:{port}/postgres"
        finally:
            run_pg_ctl("stop", "--mode=fast")
