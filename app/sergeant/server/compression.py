"""Compresses large JSON responses to GET requests, for clients that accept gzip.

Other methods are left alone, since compressing a batch of moves would slow the busiest path.
"""

import zlib
from collections.abc import Iterable, Iterator

from flask import Response, request

from sergeant.runtime.time_slices import iterate_in_slices

_MEDIA_TYPES = ("application/json", "application/x-ndjson")
_MIN_LENGTH = 4096
_CHUNK_SIZE = 32 * 1024
_LEVEL = 5
_GZIP_WBITS = 16 + zlib.MAX_WBITS


def compress_response(response: Response) -> Response:
    """Return `response`, compressed if that is worthwhile and the client accepts it."""
    headers = response.headers
    if request.method != "GET" or headers.get("Content-Type") not in _MEDIA_TYPES or "ETag" in headers:
        return response
    if "Content-Encoding" in headers or not (response.is_streamed or (response.content_length or 0) >= _MIN_LENGTH):
        return response
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"]:
        headers["Content-Encoding"] = "gzip"
        if response.is_streamed:
            response.response = _compress_chunks(response.iter_encoded())
        else:
            response.set_data(b"".join(_compress_chunks([response.get_data()])))
    return response


def _compress_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(_LEVEL, wbits=_GZIP_WBITS)
    for chunk in chunks:
        for start in iterate_in_slices(range(0, len(chunk), _CHUNK_SIZE)):
            if compressed := compressor.compress(chunk[start : start + _CHUNK_SIZE]):
                yield compressed
    yield compressor.flush()
