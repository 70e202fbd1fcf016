"""The Redis that `sergeant serve` starts: durable, and inaccessible to other users."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import click
import redis

from sergeant.cli.processes import append_only_file
from sergeant.cli.processes.child import Child
from sergeant.cli.processes.data_directory import DataDirectory
from sergeant.cli.processes.memory_cap import MemoryCap
from sergeant.cli.processes.redis_servers import find_redis_server
from sergeant.cli.processes.supervisor import Supervisor

_MAX_SOCKET_PATH_LENGTH = 100
_LOG_FILE = "redis.log"


class _PrivateRedis(Child):
    """Each start, also one after a crash, first repairs the append-only file and chooses a server that can load it."""

    def __init__(self, directory: Path, socket_path: Path, lock_fd: int, memory_cap: MemoryCap | None) -> None:
        # Redis holds the lock too, so two servers never write one file, even if this process is killed.
        super().__init__("redis", (), cwd=directory, pass_fds=[lock_fd])
        self._directory, self._socket_path, self._memory_cap = directory, socket_path, memory_cap

    def start(self) -> None:
        self.kill()
        try:
            if copy := append_only_file.repair_tail(self._directory):
                click.echo(f"Removed an incomplete write from Redis's file. The original is kept as {copy}.", err=True)
        except OSError as error:
            # Redis stays down, and the supervisor tries again.
            name = "disk_full: " if error.errno == errno.ENOSPC else ""
            click.echo(f"{name}Can't repair the files in {self._directory}: {error.strerror}.", err=True)
            return
        self.command = build_redis_command(
            next(iter(append_only_file.list_files(self._directory, "b")), None),
            port=0,
            unixsocket=self._socket_path,
            unixsocketperm=600,
            maxmemory=self._memory_cap.load_value() if self._memory_cap else 0,
            logfile=_LOG_FILE,
        )
        super().start()

    def terminate(self) -> None:
        if self._memory_cap:
            self._memory_cap.synchronize()
        super().terminate()


def build_redis_command(rdb_file: Path | None = None, **options: object) -> list[str]:
    """Return the command line of a durable, non-evicting Redis that can load `rdb_file`. `options` add directives."""
    durability_options = {"appendonly": "yes", "appendfsync": "always", "save": "", "maxmemory_policy": "noeviction"}
    options = durability_options | options
    arguments = [
        argument for name, value in options.items() for argument in (f"--{name.replace('_', '-')}", str(value))
    ]
    return [find_redis_server(rdb_file), *arguments]


def is_redis_ready(url: str) -> bool:
    """Return whether the Redis at `url` is running and has loaded its data."""
    try:
        with redis.Redis.from_url(url) as client:
            return bool(client.ping())
    except redis.ConnectionError, redis.TimeoutError:
        return False


def start_private_redis(
    supervisor: Supervisor, data_directory: DataDirectory, socket_path: Path, max_memory: str | None
) -> str:
    """Start Redis under `supervisor`, wait until it has loaded, and return its URL.

    With `max_memory` None it has no cap. Raises ClickException if it exits.
    """
    directory, url = _create_redis_directory(data_directory), f"unix://{socket_path}"
    memory_cap = MemoryCap(directory / "max-memory.json", max_memory, url) if max_memory else None
    supervisor.start(_PrivateRedis(directory, socket_path, data_directory.lock_fd, memory_cap))
    try:
        supervisor.wait_until(lambda: is_redis_ready(url), "Redis to load its data")
    except click.ClickException as error:
        raise click.ClickException(f"{error.message} See {directory / _LOG_FILE}.") from None
    if memory_cap:
        memory_cap.start_monitoring()
    return url


@contextmanager
def reserve_socket_path(data_directory: DataDirectory) -> Iterator[Path]:
    """Yield a socket path that fits the kernel's length limit and needs no URL quoting."""
    default_path = _create_redis_directory(data_directory) / "redis.sock"
    default_path.unlink(missing_ok=True)
    if len(bytes(default_path)) <= _MAX_SOCKET_PATH_LENGTH and quote(bytes(default_path)) == str(default_path):
        yield default_path
        return
    # Not $TMPDIR, which may be just as long.
    with TemporaryDirectory(prefix="sergeant-", dir="/tmp") as directory:
        socket_path = Path(directory, default_path.name)
        default_path.symlink_to(socket_path)
        yield socket_path


def _create_redis_directory(data_directory: DataDirectory) -> Path:
    """Create Redis's directory with mode 0700, whatever the mode of the data directory."""
    directory = data_directory.path / "redis"
    directory.mkdir(mode=0o700, exist_ok=True)
    directory.chmod(0o700)
    return directory
