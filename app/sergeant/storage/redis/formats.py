"""The format version of the whole store. Each document also carries its own."""

from sergeant.storage.redis import database
from sergeant.storage.redis.documents import FORMAT_VERSION, NewerFormatError
from sergeant.storage.redis.shards import format_key

_SHARD = 0
FORMAT_KEY = format_key(_SHARD, "format")


def require_readable_format() -> int:
    """Return the store's format, or 0 if it has none. Raises NewerFormatError if a later release has written to it."""
    stored_format = int(database.execute_command((_SHARD, ("GET", FORMAT_KEY))) or 0)
    if stored_format > FORMAT_VERSION:
        raise NewerFormatError(stored_format)
    return stored_format


def require_supported_format() -> None:
    """Like `require_readable_format`, but also mark the store with this format, which stops earlier releases."""
    if require_readable_format() < FORMAT_VERSION:
        database.execute_command((_SHARD, ("SET", FORMAT_KEY, FORMAT_VERSION)))
