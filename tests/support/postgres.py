"""A private PostgreSQL server, which a test may kill, pause or restart."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import psycopg

from tests.support.ports import reserve_port
from tests.support.processes import Process
from tests.support.waiting import wait_until

# Debian and Homebrew keep the server's programs off the PATH.
_INSTALL_PATTERNS = ("usr/lib/postgresql/*/bin", "opt/homebrew/opt/postgresql*/bin", "usr/local/opt/postgresql*/bin")


class Postgres(Process):
    """A server on loopback, at `url`. `resources` is an ExitStack that deletes its data."""

    def __init__(self, log_path, resources):
        # PostgreSQL refuses to run as root, and another user can't enter pytest's directories.
        directory = resources.enter_context(TemporaryDirectory(prefix="sergeant-postgres-", dir="/tmp"))
        options = {"cwd": directory}
        if os.geteuid() == 0:
            shutil.chown(directory, "nobody")
            options["user"] = "nobody"
        initdb = [find_program("initdb"), "--no-sync", "--auth=trust", "--username=sergeant", "--encoding=UTF8"]
        subprocess.run([*initdb, directory], check=True, capture_output=True, **options)
        port = reserve_port(resources)
        self.url = f"postgresql://sergeant@127.0.0.1:{port}/postgres"
        command = [find_program("postgres"), "-D", directory, "-h", "127.0.0.1", "-p", port, "-k", ""]
        # Memory-mapped files, so that SIGKILL leaves nothing in /dev/shm.
        super().__init__("postgres", [*command, "-c", "dynamic_shared_memory_type=mmap"], log_path, **options)

    def start(self):
        """Start the server and wait until it accepts connections."""
        super().start()
        wait_until(self._is_ready, "PostgreSQL to start")

    def kill(self):
        self._signal_backends(psutil.Process.kill)
        return super().kill()

    def pause(self):
        super().pause()
        self._signal_backends(psutil.Process.suspend)

    def resume(self):
        self._signal_backends(psutil.Process.resume)
        super().resume()

    def create_database(self, name):
        """Create an empty database, and return its URL."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def _signal_backends(self, send_signal):
        """Each backend leads its own process group, so a signal to the server's group misses it."""
        for backend in psutil.Process(self.pid).children() if self.running else ():
            with suppress(psutil.NoSuchProcess):
                send_signal(backend)

    def _is_ready(self):
        if not self.running:
            super().start()  # It exits while a backend of a killed server still holds the shared memory.
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


def find_program(name):
    """Return the path of one of PostgreSQL's server programs."""
    directories = [str(directory) for pattern in _INSTALL_PATTERNS for directory in Path("/").glob(pattern)]
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *sorted(directories, reverse=True)]))
    assert path, f"PostgreSQL's {name} isn't installed. Run scripts/setup --dev."
    return path
