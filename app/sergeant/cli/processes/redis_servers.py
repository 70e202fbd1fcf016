"""Chooses among the installed Redis and Valkey servers."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import click

from sergeant.storage.redis.requirements import MIN_MAJOR_VERSION

_RDB_HEADER_LENGTH = 256


class _Release(NamedTuple):
    version: tuple[int, int]
    is_valkey: bool


def find_redis_server(rdb_file: Path | None = None) -> str:
    """Return the path of a supported server, preferring one that can load `rdb_file`.

    Raises ClickException if there is none.
    """
    paths = [
        shutil.which(name, path=directory)
        for name in ("redis-server", "valkey-server")
        for directory in os.get_exec_path()
    ]
    installed = {path: _query_release(path) for path in dict.fromkeys(filter(None, paths))}
    releases = {path: release for path, release in installed.items() if release.version[0] >= MIN_MAJOR_VERSION}
    if not releases:
        reason = (
            f"{next(iter(installed))} is too old."
            if installed
            else "Neither redis-server nor valkey-server is installed."
        )
        raise click.ClickException(
            f"{reason} Install Redis or Valkey {MIN_MAJOR_VERSION}.0 or later, or set SERGEANT_REDIS_URL."
        )
    writer = _read_writer_release(rdb_file) if rdb_file else None
    for path, release in releases.items():
        if writer is None or (release.is_valkey == writer.is_valkey and release.version >= writer.version):
            return path
    return max(releases, key=lambda path: releases[path].version)


def _query_release(path: str) -> _Release:
    output = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
    version = re.search(r"v=(\d+)\.(\d+)", output)
    return _Release((int(version[1]), int(version[2])) if version else (0, 0), not output.startswith("Redis"))


def _read_writer_release(rdb_file: Path) -> _Release | None:
    with rdb_file.open("rb") as source:
        header = source.read(_RDB_HEADER_LENGTH)
    # Valkey comes first, since it may write both fields. The byte after a field's name is the length of its value.
    for name in b"valkey", b"redis":
        if version := re.search(name + rb"-ver.(\d+)\.(\d+)", header, re.DOTALL):
            return _Release((int(version[1]), int(version[2])), name == b"valkey")
    return None
