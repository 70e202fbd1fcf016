"""Large documents, stored as a base and a log of patches, so that a small change writes little to disk.

The base has the latest etag. The log is a second key, which is folded into the base once it is half as large.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import ValidationError, convert, msgpack
from msgspec.structs import astuple

from sergeant.rules.value import Value
from sergeant.storage.redis import documents
from sergeant.storage.redis.node import Command

type _Patch = tuple[tuple[int, ...], object]
"""The indexes that lead to an item, and its new value. An index just past the end of an array appends."""

_MIN_BASE_BYTES = 1024
_LENGTH_BYTES = 4

_untyped_decoder = msgpack.Decoder()


class PatchedBlobs(NamedTuple):
    """The values of a document's `list_keys`."""

    base: bytes | None
    log: bytes | None


def list_keys(key: str) -> tuple[str, str]:
    """Return the keys of the document at `key`, which must be read in one command."""
    return key, f"{key}:patches"


def decode_document[T](blobs: PatchedBlobs, decoder: msgpack.Decoder[T]) -> T | None:
    """Return the document with its patches applied, or None. Raises as `documents.decode_document` does."""
    base, log = blobs
    if not base or not log:
        return documents.decode_document(base, decoder) if base else None
    tree, offset = documents.decode_document(base, _untyped_decoder), 0
    while offset < len(log):
        start = offset + _LENGTH_BYTES
        offset = start + int.from_bytes(log[offset:start])
        for (*parent_indexes, index), value in msgpack.decode(log[start:offset]):
            array = tree
            for parent_index in parent_indexes:
                array = array[parent_index]
            array[index : index + 1] = [value]
    document: T = convert(tree, decoder.type)
    return document


def build_write_commands(
    key: str, blobs: PatchedBlobs, before: Value | None, after: Value, *, compact: bool = False
) -> tuple[bytes, list[Command]]:
    """Return the new etag, and the commands that replace `before`, which was read as `blobs`, with `after`.

    With `compact`, the log is deleted, and the base is then an ordinary document.
    """
    log_key, base = list_keys(key)[1], blobs.base or b""
    if len(base) >= _MIN_BASE_BYTES and not compact:
        changes = msgpack.encode(list(_find_changes(before, after, ())))
        patch = len(changes).to_bytes(_LENGTH_BYTES) + changes
        log = (blobs.log or b"") + patch
        if 2 * len(log) < len(base) and _decodes_to(PatchedBlobs(base, log), after):
            etag = documents.generate_etag()
            return etag, [("SETRANGE", key, 0, etag), ("APPEND", log_key, patch)]
    blob = documents.encode_document(after)
    return blob[: documents.ETAG_LENGTH], [("SET", key, blob), *([("DEL", log_key)] if blobs.log else [])]


def _decodes_to(blobs: PatchedBlobs, document: Value) -> bool:
    """A base from before a field was added has shorter arrays, in which a patch's indexes may be wrong."""
    try:
        return decode_document(blobs, msgpack.Decoder(type(document))) == document
    except LookupError, ValidationError:
        return False


def _find_changes(before: object, after: object, indexes: tuple[int, ...]) -> Iterator[_Patch]:
    before_items, after_items = _list_items(before), _list_items(after)
    if type(before) is not type(after) or not before_items or len(after_items) < len(before_items):
        yield indexes, after
        return
    for index, item in enumerate(after_items):
        if index >= len(before_items):
            yield (*indexes, index), item
        elif item is not before_items[index] and item != before_items[index]:
            yield from _find_changes(before_items[index], item, (*indexes, index))


def _list_items(value: object) -> Sequence[Any]:
    return astuple(value) if isinstance(value, Value) else value if isinstance(value, tuple) else ()
