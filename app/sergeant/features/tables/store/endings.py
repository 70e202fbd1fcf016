"""Each player's finished matches per shard, in order of finishing. `lua/endings.lua` defines the format."""

from collections.abc import Collection, Iterable

from sergeant.storage.ids import ID_LENGTH
from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.shards import SHARDS, format_key, get_key_shard

_count_script = Script("endings", "count_endings")
_trim_script = Script("endings", "trim_endings")


def get_endings_key(shard: int, player_id: str) -> str:
    """Return the key of the player's endings in `shard`."""
    return format_key(shard, f"endings:{player_id}")


def count_endings(player_id: str) -> list[int]:
    """Return the number of the player's endings in each shard, archived ones included."""
    return database.execute_commands([_count_script(shard, get_endings_key(shard, player_id)) for shard in SHARDS])


def load_endings(keys: Collection[str]) -> dict[str, bytes]:
    """Return the value of each key, for `find_ending_index`."""
    values = database.execute_commands([(get_key_shard(key), ("GET", key)) for key in keys])
    return {key: value or b"" for key, value in zip(keys, values, strict=True)}


def find_ending_index(endings: bytes, table_id: str) -> int | None:
    """Return the index of `table_id` in a player's `endings`, or None if it isn't among the untrimmed ones."""
    offset = endings.find(table_id.encode())
    if offset < 0:
        return None
    return offset // ID_LENGTH + (int(endings[:ID_LENGTH]) - 1 if endings.startswith(b"0") else 0)


def trim_endings(keys: Iterable[str]) -> None:
    """Free the leading ids of each key whose tables have left Redis."""
    keys_by_shard: dict[int, set[str]] = {}
    for key in keys:
        keys_by_shard.setdefault(get_key_shard(key), set()).add(key)
    database.execute_commands([_trim_script(shard, *shard_keys) for shard, shard_keys in keys_by_shard.items()])


def delete_endings(player_id: str) -> None:
    """Delete the endings of a player who no longer exists."""
    database.execute_commands([(shard, ("DEL", get_endings_key(shard, player_id))) for shard in SHARDS])
