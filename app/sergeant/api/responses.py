"""JSON and event-stream responses. They skip marshmallow's dump; the contract tests check them against the schemas."""

from collections.abc import Generator, Iterator
from contextlib import closing

from flask import Response
from msgspec import json

from sergeant.realtime.streams import Stream, StreamItem, iterate_stream
from sergeant.runtime.request_limits import BYTES_PER_COST_UNIT, charge_current_request

_encode_json = json.Encoder().encode


def build_json_response(body: object, status: int = 200, media_type: str = "application/json") -> Response:
    """Return `body` encoded as JSON, and charge its size to the client."""
    data = _encode_json(body)
    if len(data) > BYTES_PER_COST_UNIT:
        charge_current_request(len(data) // BYTES_PER_COST_UNIT)
    return Response(data, status, content_type=media_type)


def build_stream_response(stream: Stream) -> Response:
    """Return `stream` as server-sent events, or 204 if it is empty, which stops an EventSource from reconnecting."""
    items = iterate_stream(stream)
    try:
        # Read now, so that an error becomes an ordinary error response.
        first = _encode_message(next(items))
    except StopIteration:
        return Response(status=204, content_type="text/event-stream")
    response = Response(_encode_messages([first], items), content_type="text/event-stream")
    response.headers["Cache-Control"] = "no-store"
    response.headers["X-Accel-Buffering"] = "no"
    response.call_on_close(items.close)
    return response


def _encode_messages(first: list[bytes], items: Generator[StreamItem | None]) -> Iterator[bytes]:
    with closing(items):
        yield first.pop()  # Popped so that an idle stream doesn't keep it.
        yield from map(_encode_message, items)


def _encode_message(item: StreamItem | None) -> bytes:
    if item is None:
        return b": still here\n\n"
    return b"id: %b\ndata: %b\n\n" % (str(item[0]).encode(), _encode_json(item[1]))
