"""Where each player has recently posted, and the time up to which an admin has removed their messages."""

from collections.abc import Collection

from sergeant.storage.redis import database, game_time, transactions
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard
from sergeant.storage.redis.transactions import Transaction

_MAX_RECENT_TABLES = 100
_RECENT_TABLES_TTL_S = 7 * 24 * 3600
_CUTOFFS_SHARD = 0
_CUTOFFS_KEY = format_key(_CUTOFFS_SHARD, "chat-cutoffs")
# Far longer than a table's chat is kept after its match.
_CUTOFF_TTL_MS = 365 * 24 * 3_600_000


def record_table_message(player_id: str, table_id: str, now: int) -> None:
    """Add the table to the player's most recent ones."""
    key = _get_recent_tables_key(player_id)
    commands: list[Command] = [
        ("ZADD", key, now, table_id),
        ("ZREMRANGEBYRANK", key, 0, -_MAX_RECENT_TABLES - 1),
        ("EXPIRE", key, _RECENT_TABLES_TTL_S),
    ]
    transactions.commit_transaction(Transaction(get_shard(player_id), {}, commands))


def list_recent_table_ids(player_id: str) -> list[str]:
    """Return the ids of the latest tables where the player has posted."""
    members = database.execute_command((get_shard(player_id), ("ZRANGE", _get_recent_tables_key(player_id), 0, -1)))
    return [member.decode() for member in members]


def set_cutoff(player_id: str) -> None:
    """Hide every message that the player has posted until now."""
    now = game_time.read_clock(_CUTOFFS_SHARD).wall
    commands: list[Command] = [
        ("ZADD", _CUTOFFS_KEY, now, player_id),
        ("ZREMRANGEBYSCORE", _CUTOFFS_KEY, "-inf", now - _CUTOFF_TTL_MS),
    ]
    transactions.commit_transaction(Transaction(_CUTOFFS_SHARD, {}, commands))


def load_cutoffs(player_ids: Collection[str]) -> dict[str, float]:
    """Return, for each player, the wall time before which their messages are hidden, or 0."""
    scores = database.execute_command((_CUTOFFS_SHARD, ("ZMSCORE", _CUTOFFS_KEY, *player_ids))) if player_ids else []
    return {player_id: float(score or 0) for player_id, score in zip(player_ids, scores, strict=True)}


def _get_recent_tables_key(player_id: str) -> str:
    return format_key(get_shard(player_id), f"chat-tables:{player_id}")
