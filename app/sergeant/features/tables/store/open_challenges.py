"""The challenges that await a player's answer, stored as the JSON that `POST /v1/turns` returns.

One hash per player maps each challenge's id to that JSON. A second field marks a challenge that has been returned, so
that a bot that ignores challenges still waits for its turns.
"""

from collections.abc import Mapping
from contextlib import suppress

from msgspec import Raw, json

from sergeant.features.tables.store.turn_index import get_turns_key
from sergeant.storage.redis import database
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard

_TTL_S = 3600

_DELIVERED_PREFIX = b"delivered:"


def build_read_command(shard: int, player_id: str) -> Command:
    """Return the command that reads the player's hash. `shard` is the player's."""
    return "HGETALL", _get_key(shard, player_id)


def list_undelivered_ids(fields: Mapping[bytes, bytes]) -> list[bytes]:
    """Return the ids of the challenges in a player's hash that no reply has contained yet."""
    return [
        field for field in fields if not field.startswith(_DELIVERED_PREFIX) and _DELIVERED_PREFIX + field not in fields
    ]


def deliver_challenges(player_id: str, fields: Mapping[bytes, bytes]) -> list[Raw]:
    """Return the JSON of the challenges in the player's hash, and mark them delivered."""
    if challenge_ids := list_undelivered_ids(fields):
        shard = get_shard(player_id)
        key = _get_key(shard, player_id)
        commands: list[Command] = [
            ("HSET", key, _DELIVERED_PREFIX + challenge_id, "") for challenge_id in challenge_ids
        ]
        # Without its marker a challenge only ends one more wait, and this reply must still report its moves.
        with suppress(StorageUnavailableError):
            database.execute_commands([(shard, command) for command in (*commands, ("EXPIRE", key, _TTL_S))])
    return [Raw(value) for value in fields.values() if value]


def build_update_commands(player_id: str, challenge_id: str, view: object | None) -> list[Command]:
    """Return the commands that store the challenge's `view` and wake the player's poll, or remove it if None."""
    shard = get_shard(player_id)
    key = _get_key(shard, player_id)
    if view is None:
        return [("HDEL", key, challenge_id, _DELIVERED_PREFIX + challenge_id.encode())]
    return [
        ("HSET", key, challenge_id, json.encode(view)),
        ("EXPIRE", key, _TTL_S),
        ("SPUBLISH", get_turns_key(shard, player_id), ""),
    ]


def _get_key(shard: int, player_id: str) -> str:
    return format_key(shard, f"open-challenges:{player_id}")
