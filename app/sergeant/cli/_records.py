"""The RECORD argument of `verify` and `replay`."""

import io
import os
import re
import sys
from collections.abc import Iterator
from typing import cast
from urllib.parse import parse_qsl, urlencode, urlsplit

import click

from sergeant.sdk.api_types import Record
from sergeant.sdk.connection import Connection, ServerError
from sergeant.sdk.records import InvalidRecordError, decode_records


def read_source(source: str) -> Iterator[Record]:
    """Yield the records in a file, in standard input for `-`, or at a URL.

    Raises ClickException if `source` can't be read, is malformed or has no record.
    """
    is_empty = True
    try:
        with _open_source(source) as stream:
            for record in decode_records(stream):
                is_empty = False
                yield record
    except OSError as error:
        raise click.ClickException(f"Can't read {source}: {error.strerror}.") from None
    except (InvalidRecordError, ServerError) as error:
        raise click.ClickException(str(error)) from None
    if is_empty:
        raise click.ClickException("This isn't a match record: it is empty.")


def _open_source(source: str) -> io.BufferedReader:
    if source == "-":
        return cast("io.BufferedReader", sys.stdin.buffer)
    if not source.strip().lower().startswith(("http://", "https://")):
        return open(os.path.expanduser(source), "rb")  # noqa: PTH111, PTH123
    # The browser client's address for a table or its replay stands for the table's record.
    parts = urlsplit(source.strip())
    path, count = re.subn(r"(?<!/v1)(/tables/\w+)(?:/replay)?/?$", r"/v1\1/record", parts.path)
    # The API rejects the parameters that only the browser client reads, such as a replay's `deal`.
    query = urlencode([pair for pair in parse_qsl(parts.query) if pair[0] == "invite" or not count])
    with Connection(parts._replace(path=path, query=query, fragment="").geturl()) as connection:
        return io.BufferedReader(io.BytesIO(connection.request_bytes("GET", "")))
