"""Last-seen timestamps, globally and per room. They are game time, so an outage adds to nobody's idle time."""

from collections.abc import Collection, Iterable, Sequence

from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.game_time import load_with_time
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import SHARDS, format_key, get_shard

RETENTION_MS = 30 * 24 * 3_600_000
ROOM_PRESENCE_TTL_MS = 45_000

_last_seen_script = Script("time", "last_seen")


def get_last_seen_key(shard: int) -> str:
    """Return the key of the shard's sorted set of player ids, scored by last-seen time."""
    return format_key(shard, "seen")


def get_room_presence_key(room_id: str) -> str:
    """Return the key of the room's sorted set of player ids, scored by last-seen time."""
    return format_key(get_shard(room_id), f"present:{room_id}")


def build_last_seen_command(player_id: str, game_time: int) -> Command:
    """Return the command that sets the player's last-seen time to `game_time`."""
    return "ZADD", get_last_seen_key(get_shard(player_id)), game_time, player_id


def record_activity(player_ids: Iterable[str]) -> None:
    """Set each player's last-seen time to now."""
    ids_by_shard: dict[int, list[str]] = {}
    for player_id in player_ids:
        ids_by_shard.setdefault(get_shard(player_id), []).append(player_id)
    database.execute_commands(
        [
            _last_seen_script(shard, get_last_seen_key(shard), RETENTION_MS, *shard_player_ids)
            for shard, shard_player_ids in ids_by_shard.items()
        ]
    )


def record_room_activity(room_id: str, player_ids: Collection[str]) -> tuple[list[str], list[str]]:
    """Mark `player_ids` present in the room.

    Return the ids that are new to it, and the ids that have expired from it.
    """
    entered, left = database.execute_command(
        _last_seen_script(get_shard(room_id), get_room_presence_key(room_id), ROOM_PRESENCE_TTL_MS, *player_ids)
    )
    return [member.decode() for member in entered], [member.decode() for member in left]


def get_idle_times_ms(player_ids: Sequence[str]) -> list[int]:
    """Return the milliseconds since each player was last seen, at most `RETENTION_MS`."""
    shards = [get_shard(player_id) for player_id in player_ids]
    now = _read_game_times(set(shards))
    scores = database.execute_commands(
        [
            (shard, ("ZSCORE", get_last_seen_key(shard), player_id))
            for shard, player_id in zip(shards, player_ids, strict=True)
        ]
    )
    return [
        RETENTION_MS if score is None else min(RETENTION_MS, now[shard] - int(float(score)))
        for shard, score in zip(shards, scores, strict=True)
    ]


def count_active_players(within_ms: int) -> int:
    """Return the number of players seen in the last `within_ms`."""
    game_times = _read_game_times(SHARDS).items()
    return sum(
        database.execute_commands(
            [(shard, ("ZCOUNT", get_last_seen_key(shard), now - within_ms, "+inf")) for shard, now in game_times]
        )
    )


def list_active_player_ids(within_ms: int) -> list[str]:
    """Return the ids of the players seen in the last `within_ms`."""
    replies = database.execute_commands(
        [
            (shard, ("ZRANGEBYSCORE", get_last_seen_key(shard), now - within_ms, "+inf"))
            for shard, now in _read_game_times(SHARDS).items()
        ]
    )
    return [member.decode() for members in replies for member in members]


def count_room_players(room_ids: Sequence[str]) -> list[int]:
    """Return the number of players present in each room."""
    now = _read_game_times({get_shard(room_id) for room_id in room_ids})
    return database.execute_commands(
        [
            (
                get_shard(room_id),
                ("ZCOUNT", get_room_presence_key(room_id), now[get_shard(room_id)] - ROOM_PRESENCE_TTL_MS, "+inf"),
            )
            for room_id in room_ids
        ]
    )


def list_room_player_ids(room_id: str) -> list[str]:
    """Return the ids of the players present in the room."""
    shard = get_shard(room_id)
    since = _read_game_times([shard])[shard] - ROOM_PRESENCE_TTL_MS
    return [
        member.decode()
        for member in database.execute_command(
            (shard, ("ZRANGEBYSCORE", get_room_presence_key(room_id), since, "+inf"))
        )
    ]


def filter_present_room_ids(player_id: str, room_ids: Sequence[str]) -> list[str]:
    """Return those of `room_ids` in which the player is present."""
    now = _read_game_times({get_shard(room_id) for room_id in room_ids})
    scores = database.execute_commands(
        [(get_shard(room_id), ("ZSCORE", get_room_presence_key(room_id), player_id)) for room_id in room_ids]
    )
    return [
        room_id
        for room_id, score in zip(room_ids, scores, strict=True)
        if score is not None and float(score) >= now[get_shard(room_id)] - ROOM_PRESENCE_TTL_MS
    ]


def _read_game_times(shards: Collection[int]) -> dict[int, int]:
    replies = database.execute_commands([load_with_time(shard) for shard in shards])
    return {shard: game for shard, (game, _, _) in zip(shards, replies, strict=True)}
