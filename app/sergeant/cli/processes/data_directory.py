"""The directory that holds the persistent data of `sergeant serve`."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

# Long enough for the children of a killed server to exit.
_LOCK_TIMEOUT_S = 2


@dataclass(frozen=True)
class DataDirectory:
    path: Path
    lock_fd: int
    """The directory stays locked while any process has this descriptor open."""

    def load_admin_token(self) -> str:
        """Return the token in the `admin-token` file, generating it on first use."""
        file = self.path / "admin-token"
        file.touch(mode=0o600)
        file.chmod(0o600)
        token = file.read_text(encoding="utf-8-sig").strip()
        if not token:
            token = secrets.token_urlsafe(32)
            file.write_text(f"{token}\n")
        return token


@contextmanager
def lock_data_directory(name: str) -> Iterator[DataDirectory]:
    """Create the directory `name` if necessary, and hold an exclusive lock on it.

    Raises ClickException if it can't be created or another server holds the lock.
    """
    path = Path(name).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock_fd = os.open(path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise click.ClickException(f"Can't use {path} as the data folder: {error.strerror}.") from None
    try:
        deadline = time.monotonic() + _LOCK_TIMEOUT_S
        while not _try_lock(lock_fd):
            if time.monotonic() > deadline:
                raise click.ClickException(
                    f"The data folder {path} is in use by another server. Stop it, or pass another --data-dir."
                )
            time.sleep(0.05)
        yield DataDirectory(path, lock_fd)
    finally:
        os.close(lock_fd)


def _try_lock(fd: int) -> bool:
    try:
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
