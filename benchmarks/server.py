"""Runs `sergeant serve` and reads its resource usage."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.connection import HOST
from sergeant.settings import PREFIX, get_variable_name

_MAX_IDLE_CORES = 0.15
_IDLE_TIMEOUT_S = 600


class Server:
    """A running `sergeant serve` and its descendant processes."""

    def __init__(self, port: int, process: psutil.Process, data_directory: Path) -> None:
        self.port = port
        self.redis_url = f"unix://{(data_directory / 'redis' / 'redis.sock').resolve()}"
        self.archive_file = data_directory / "archive" / "archive.sqlite3"
        self._process = process

    def read_cpu_times(self) -> dict[str, float]:
        """Return the cumulative CPU seconds per role, including those of exited children."""
        cpu_times = dict.fromkeys(("web", "redis", "workers"), 0.0)
        for process in self._list_processes():
            with suppress(psutil.Error):
                command = " ".join(process.cmdline())
                role = "web" if "gunicorn" in command else "redis" if "-server" in command else "workers"
                cpu_times[role] += sum(process.cpu_times()[:4])
        return cpu_times

    def read_resident_bytes(self) -> int:
        """Return the total resident memory of the processes."""
        return sum(process.memory_info().rss for process in self._list_processes())

    def wait_until_idle(self) -> None:
        """Wait until background work, such as compiling the AI, ends, or for `_IDLE_TIMEOUT_S` seconds."""
        for _ in range(_IDLE_TIMEOUT_S):
            before = sum(self.read_cpu_times().values())
            time.sleep(1)
            if sum(self.read_cpu_times().values()) - before < _MAX_IDLE_CORES:
                return

    def _list_processes(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]


def find_free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def start_server(open_files_limit: int | None = None, **settings: object) -> Iterator[Server]:
    """Yield an idle server with a temporary data directory. Raises RuntimeError if it fails to start."""
    port = find_free_port()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    environment |= {get_variable_name(name): str(value) for name, value in settings.items()}
    # In the checkout, because /tmp may be a tmpfs, where fsync costs nothing.
    with TemporaryDirectory(prefix=".bench-", dir=Path(__file__).parents[1]) as directory:
        command = [sys.executable, "-m", "sergeant.cli", "serve", "--port", str(port), "--data-dir", directory]
        if open_files_limit:
            command = ["sh", "-c", f'ulimit -n {open_files_limit}; exec "$@"', "sh", *command]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout is not None
                if not any("is ready at" in line for line in process.stdout):
                    raise RuntimeError("The server didn't start.")
                server = Server(port, psutil.Process(process.pid), Path(directory))
                server.wait_until_idle()
                yield server
            finally:
                process.terminate()
