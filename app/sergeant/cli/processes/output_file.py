"""Writes a command's output file so that it exists only once it is complete."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import click

_GZIP_LEVEL = 5


@contextmanager
def create_output_file(file: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose content becomes `file`, readable only by its owner. Its directory is scratch space.

    Raises ClickException if `file` exists or can't be written.
    """
    if file.exists():
        raise click.ClickException(f"{file} already exists. Name another file.")
    try:
        with TemporaryDirectory(prefix=".sergeant-", dir=file.parent) as directory:
            partial_file = Path(directory, "output")
            partial_file.touch(mode=0o600)
            with partial_file.open("wb") as output:
                yield output
                output.flush()
                os.fsync(output)
            partial_file.rename(file)
    except OSError as error:
        raise click.ClickException(f"Can't write {file}: {error.strerror}.") from None


@contextmanager
def create_records_file(file: Path) -> Iterator[BinaryIO | gzip.GzipFile]:
    """Like `create_output_file`, and compressed if the name of `file` ends in `.gz`."""
    with create_output_file(file) as output:
        if file.suffix.lower() != ".gz":
            yield output
            return
        with gzip.GzipFile(file.name, "wb", _GZIP_LEVEL, output) as compressed_output:
            yield compressed_output
