"""Documents: values stored under one key and replaced by compare-and-swap.

A stored document is a format byte, eight random bytes and MessagePack. The first nine bytes are its etag. They are
random rather than a counter because a counter can repeat after a failover.
"""

from collections.abc import Callable, Sequence
from random import randbytes

from msgspec import Struct, msgpack

from sergeant.storage.redis import database
from sergeant.storage.redis.conflicts import WriteConflictError, retry_on_conflict
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import get_key_shard

FORMAT_VERSION = 2
ETAG_LENGTH = 9
ABSENT = b""

_FORMAT_BYTE = FORMAT_VERSION.to_bytes()
_encode = msgpack.Encoder().encode
_compare_and_swap_script = Script("permissions", "compare_and_swap")


class NewerFormatError(Exception):
    """The stored data was written by a later release."""

    def __init__(self, stored_format: int) -> None:
        super().__init__(
            f"The stored data has format {stored_format}, and this release reads up to {FORMAT_VERSION}. Upgrade it."
        )


class ConditionalWrite(Struct):
    """Store `value` at `key`, or delete the key if `value` is empty, provided that its etag is still `etag`."""

    key: str
    etag: bytes
    value: bytes
    commands: Sequence[Command] = ()
    """On keys of the same shard. They run after the value is set, and must not be able to fail."""
    message: bytes = b""
    """If given, it is published on the channel named `key`, followed by the value."""
    notify_channels: Sequence[str] = ()
    """Channels of the same shard to publish an empty message on."""


def generate_etag() -> bytes:
    """Return a new etag, which starts with the format byte."""
    return _FORMAT_BYTE + randbytes(ETAG_LENGTH - 1)


def encode_document(value: object) -> bytes:
    """Return `value` as a stored document with a new etag."""
    return generate_etag() + _encode(value)


def decode_document[T](blob: bytes, decoder: msgpack.Decoder[T], header_length: int = ETAG_LENGTH) -> T:
    """Return the value in `blob`. Raises NewerFormatError if a later release wrote it."""
    if blob[0] > FORMAT_VERSION:
        raise NewerFormatError(blob[0])
    return decoder.decode(blob[header_length:])


def compare_and_swap(writes: Sequence[ConditionalWrite]) -> list[bool]:
    """Commit each write independently, with one script call per shard. False means that its document had changed."""
    by_shard: dict[int, tuple[list[int], list[str | bytes | float], set[str]]] = {}
    suffix = database.get_topology().channel_suffix
    for position, write in enumerate(writes):
        shard = get_key_shard(write.key)
        if shard not in by_shard:
            by_shard[shard] = [], [], set()
        positions, arguments, channels = by_shard[shard]
        positions.append(position)
        channels.update(write.notify_channels)
        arguments += write.key, write.etag, write.value, write.message, len(write.commands)
        for command in write.commands:
            arguments.append(len(command))
            arguments += database.qualify_channel(command) if suffix else command

    calls = [
        _compare_and_swap_script(shard, suffix, len(channels), *channels, *arguments)
        for shard, (_, arguments, channels) in by_shard.items()
    ]
    stored = [False] * len(writes)
    for (positions, _, _), flags in zip(by_shard.values(), database.execute_replicated_commands(calls), strict=True):
        for position, flag in zip(positions, flags, strict=True):
            stored[position] = flag == 1
    return stored


def commit_write(write: ConditionalWrite) -> None:
    """Commit one write. Raises WriteConflictError if its document has changed."""
    if not compare_and_swap([write])[0]:
        raise WriteConflictError


def load_document[T](key: str, decoder: msgpack.Decoder[T]) -> T | None:
    """Return the document at `key`, or None. Raises StorageUnavailableError."""
    blob = database.execute_command((get_key_shard(key), ("GET", key)))
    return decode_document(blob, decoder) if blob else None


@retry_on_conflict
def update_document[T](
    key: str, decoder: msgpack.Decoder[T], update_function: Callable[[T | None], tuple[T, Sequence[Command]]]
) -> T:
    """Store and return the value that `update_function` computes, run its commands, and notify the channel `key`.

    `update_function` gets the current value or None. It is called again after a conflict, and may raise to abort.
    """
    blob = database.execute_command((get_key_shard(key), ("GET", key))) or ABSENT
    value, commands = update_function(decode_document(blob, decoder) if blob else None)
    commit_write(ConditionalWrite(key, blob[:ETAG_LENGTH], encode_document(value), commands, notify_channels=(key,)))
    return value
