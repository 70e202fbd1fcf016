"""A finished table's whole log as one compressed value, which is how the archive stores it."""

import zlib
from bisect import bisect_right
from collections.abc import Sequence

from msgspec import msgpack
from msgspec.structs import replace

from sergeant.features.tables.store import log
from sergeant.features.tables.store.log import LogSegment

# About ten deals. A checkpoint for each would add a sixth to the size, and save a read only a few milliseconds.
_MERGED_SEGMENT_BYTES = 1800

_decoder = msgpack.Decoder(list[bytes])


def pack_log(segment_blobs: Sequence[bytes]) -> bytes:
    """Return the packed form of all of a log's encoded segments, with consecutive deals merged."""
    segments: list[LogSegment] = []
    for segment in map(log.decode_segment, segment_blobs):
        if segments and segments[-1].checkpoint and len(segments[-1].steps) < _MERGED_SEGMENT_BYTES:
            segments[-1] = replace(segments[-1], steps=segments[-1].steps + segment.steps)
        else:
            segments.append(segment)
    return zlib.compress(msgpack.encode(list(map(log.encode_segment, segments))), wbits=-zlib.MAX_WBITS)


def unpack_log(packed_log: bytes) -> list[bytes]:
    """Return the encoded segments of a packed log."""
    return _decoder.decode(zlib.decompress(packed_log, wbits=-zlib.MAX_WBITS))


def select_segments(packed_log: bytes, first_seq: int, last_seq: int) -> list[LogSegment]:
    """Return the segments that contain the events from `first_seq` to `last_seq`."""
    blobs = unpack_log(packed_log)
    start, stop = (bisect_right(blobs, seq, key=log.read_first_seq) for seq in (first_seq, last_seq))
    return [log.decode_segment(blob) for blob in blobs[max(0, start - 1) : stop]]
