"""The backup file: a ZIP of a manifest, Redis's keys, and the rows of each SQL table.

Each member but the manifest is a sequence of frames: a four-byte length, and a batch in MessagePack. A backup of
format 1 instead has an RDB file for each Redis primary.
"""

from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZipFile

from msgspec import Struct, msgpack

MANIFEST = "manifest.json"
REDIS_MEMBER = "redis.frames"


class Manifest(Struct):
    format: int
    database: int = 0
    """In format 1, the Redis database number."""
    snapshots: list[str] = []
    """In format 1, the names of the RDB files."""
    sql_revision: str | None = None
    """None if the store has no archive yet."""
    sql_members: dict[str, str] = {}
    """The member that holds each table."""


def write_frames(zip_file: ZipFile, member: str, batches: Iterable[object]) -> None:
    """Add `member` to the file, with a frame for each batch."""
    with zip_file.open(member, "w", force_zip64=True) as output:
        for frame in map(msgpack.encode, batches):
            output.write(len(frame).to_bytes(4) + frame)


def read_frames(zip_file: ZipFile, member: str, batch_type: Any = Any) -> Iterator[Any]:
    """Yield the batches that `write_frames` stored, decoded as `batch_type`."""
    with zip_file.open(member) as source:
        while length := source.read(4):
            yield msgpack.decode(source.read(int.from_bytes(length)), type=batch_type)
