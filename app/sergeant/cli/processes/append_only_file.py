"""Repairs the end of Redis's append-only file after a power cut or a full disk.

Redis 7.0 truncates a cut transaction only as far as its last whole command. It then appends after the dangling MULTI,
and at the next start replays commands that were never acknowledged. It refuses a zero-filled tail altogether.
"""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import hiredis

_CHUNK_SIZE = 2**20


def list_files(redis_directory: Path, file_type: str) -> list[Path]:
    """Return the files that the manifest lists, in order, with `file_type`: `b` for base or `i` for incremental."""
    manifest = redis_directory / "appendonlydir" / "appendonly.aof.manifest"
    lines = [line.split() for line in manifest.read_text().splitlines()] if manifest.exists() else []
    files = [manifest.with_name(words[1]) for words in lines if words[4:6] == ["type", file_type]]
    return [file for file in files if file.exists()]


def repair_tail(redis_directory: Path) -> Path | None:
    """Truncate an incomplete last write, and return the path of a copy of the original, or None if it is intact.

    Damage anywhere else is left for Redis to report, since truncating there would drop acknowledged writes.
    """
    for file in list_files(redis_directory, "i")[-1:]:
        valid_length = _find_valid_length(file)
        if valid_length is not None and valid_length < file.stat().st_size:
            copy = redis_directory / f"{file.name}.damaged-{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}"
            try:
                shutil.copyfile(file, copy)
            except OSError:
                copy.unlink(missing_ok=True)
                raise
            with copy.open("rb") as saved, file.open("r+b") as original:
                os.fsync(saved)
                original.truncate(valid_length)
                os.fsync(original)
            return copy
    return None


def _find_valid_length(file: Path) -> int | None:
    """Return the offset after the last whole command or transaction, or None if the protocol breaks before the tail."""
    reader, offset, valid_length, is_in_transaction = hiredis.Reader(), 0, 0, False
    with file.open("rb") as source:
        remaining_length = _find_length_without_trailing_zeros(source)
        source.seek(0)
        while chunk := source.read(min(remaining_length, _CHUNK_SIZE)):
            remaining_length -= len(chunk)
            reader.feed(chunk)
            try:
                while (command := reader.gets()) is not False:
                    offset += len(hiredis.pack_command(tuple(command)))
                    if len(command) == 1:
                        is_in_transaction = {b"MULTI": True, b"EXEC": False}.get(command[0].upper(), is_in_transaction)
                    if not is_in_transaction:
                        valid_length = offset
            except hiredis.ProtocolError, TypeError:
                return None
    return valid_length


def _find_length_without_trailing_zeros(source: BinaryIO) -> int:
    end = source.seek(0, os.SEEK_END)
    while end > 0:
        start = source.seek(max(0, end - _CHUNK_SIZE))
        if content := source.read(end - start).rstrip(b"\0"):
            return start + len(content)
        end = start
    return 0
