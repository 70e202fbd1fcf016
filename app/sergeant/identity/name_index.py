"""The index of players by name: a sorted set per shard, whose members are a folded name and an id."""

from heapq import nsmallest

from sergeant.rules.players import Player
from sergeant.storage.ids import ID_LENGTH
from sergeant.storage.redis import database, transactions
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import SHARDS, format_key, get_shard
from sergeant.storage.redis.transactions import Transaction
from sergeant.text import fold_name

# No folded name contains it, so a name sorts before every name that it is a prefix of.
_SEPARATOR = "  "


def build_update_commands(before: Player | None, after: Player | None) -> list[Command]:
    """Return the commands that replace the entry of `before` with that of `after`."""
    commands: list[Command] = []
    if before and before != after:
        # Release 1.0 folded only the case, and the upgrade job may not have reached this entry yet.
        members = _format_member(before), f"{before.name.casefold()}{_SEPARATOR}{before.id}"
        commands.append(("ZREM", _get_key(get_shard(before.id)), *members))
    if after and before != after:
        commands.append(("ZADD", _get_key(get_shard(after.id)), 0, _format_member(after)))
    return commands


def list_members(prefix: str, cursor: str | None, limit: int) -> list[str]:
    """Return up to `limit` members after `cursor` whose names start with `prefix`. Each is also a cursor."""
    folded_prefix = fold_name(prefix).encode()
    start = b"(" + cursor.encode() if cursor and cursor.encode() > folded_prefix else b"[" + folded_prefix
    stop = b"(" + folded_prefix + b"\xff"
    replies = database.execute_commands(
        [(shard, ("ZRANGE", _get_key(shard), start, stop, "BYLEX", "LIMIT", 0, limit)) for shard in SHARDS]
    )
    return [member.decode() for member in nsmallest(limit, (member for members in replies for member in members))]


def refold_member(member: str, player: Player) -> None:
    """Replace a `member` that isn't in the current form of `player`'s name."""
    if member != _format_member(player):
        shard = get_shard(player.id)
        commands: list[Command] = [
            ("ZREM", _get_key(shard), member),
            ("ZADD", _get_key(shard), 0, _format_member(player)),
        ]
        transactions.commit_transaction(Transaction(shard, {}, commands))


def get_player_id(member: str) -> str:
    """Return the id in a member of the index."""
    return member[-ID_LENGTH:]


def _format_member(player: Player) -> str:
    return f"{fold_name(player.name)}{_SEPARATOR}{player.id}"


def _get_key(shard: int) -> str:
    return format_key(shard, "names")
