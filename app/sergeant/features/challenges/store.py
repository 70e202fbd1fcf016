"""Stored challenges, and each player's index of pending ones."""

from collections.abc import Callable

from msgspec import msgpack

from sergeant.features.challenges.jobs import CHALLENGE_EXPIRY_JOB, CHALLENGE_JOB
from sergeant.features.challenges.models import Challenge, expire_if_due
from sergeant.features.tables.store import open_challenges
from sergeant.runtime import jobs
from sergeant.storage.redis import database, documents, transactions
from sergeant.storage.redis.conflicts import retry_on_conflict
from sergeant.storage.redis.documents import ABSENT, ETAG_LENGTH, ConditionalWrite
from sergeant.storage.redis.game_time import load_with_time
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard
from sergeant.storage.redis.transactions import Transaction

_TTL_S = 3600
_IDEMPOTENT_TTL_S = 24 * 3600

_decoder = msgpack.Decoder(Challenge)


def get_challenge_key(challenge_id: str) -> str:
    """Return the challenge's key, which is also the channel that each change is published on."""
    return format_key(get_shard(challenge_id), f"challenge:{challenge_id}")


def load_challenges(challenge_ids: list[str]) -> list[Challenge]:
    """Return the challenges that exist, with any expiry that is due applied."""
    replies = database.execute_commands(
        [load_with_time(get_shard(challenge_id), get_challenge_key(challenge_id)) for challenge_id in challenge_ids]
    )
    return [expire_if_due(documents.decode_document(blob, _decoder), now) for _, now, (blob,) in replies if blob]


def list_pending_challenges(player_id: str) -> list[Challenge]:
    """Return the pending challenges that the player has issued or received, oldest first."""
    members = database.execute_command((get_shard(player_id), ("ZRANGE", _get_index_key(player_id), 0, -1)))
    challenges = load_challenges([member.decode() for member in members])
    return [challenge for challenge in challenges if challenge.status == "pending"]


@retry_on_conflict
def update_challenge(challenge_id: str, update_function: Callable[[Challenge | None, int], Challenge]) -> Challenge:
    """Store and return `update_function(challenge, now)`, and enqueue the job that propagates a change.

    The function gets the challenge with any due expiry applied. It may run more than once, or raise to change nothing.
    """
    shard, key = get_shard(challenge_id), get_challenge_key(challenge_id)
    _, now, (blob,) = database.execute_command(load_with_time(shard, key))
    before = documents.decode_document(blob, _decoder) if blob else None
    after = update_function(before and expire_if_due(before, now), now)
    commands: list[Command] = [("EXPIRE", key, _IDEMPOTENT_TTL_S if after.has_idempotency_key else _TTL_S)]
    if after != before:
        commands += (
            jobs.build_enqueue_command(CHALLENGE_JOB, shard, challenge_id, now),
            jobs.build_enqueue_command(CHALLENGE_EXPIRY_JOB, shard, challenge_id, after.expires_at)
            if after.status == "pending"
            else jobs.build_cancel_command(CHALLENGE_EXPIRY_JOB, shard, challenge_id),
        )
    etag = (blob or ABSENT)[:ETAG_LENGTH]
    documents.commit_write(ConditionalWrite(key, etag, documents.encode_document(after), commands))
    return after


def update_indexes(challenge: Challenge, view: object) -> None:
    """Make each player's index and `POST /v1/turns` agree with `challenge` and its `view`, and wake its polls."""
    # Published here rather than with the document, since an expiry isn't a write.
    updates = [Transaction(get_shard(challenge.id), {}, [("SPUBLISH", get_challenge_key(challenge.id), "")])]
    for player_id in challenge.player_ids:
        key = _get_index_key(player_id)
        commands = open_challenges.build_update_commands(
            player_id, challenge.id, view if challenge.is_awaiting(player_id) else None
        )
        if challenge.status == "pending":
            commands += ("ZADD", key, challenge.created_at, challenge.id), ("EXPIRE", key, _TTL_S)
        else:
            commands.append(("ZREM", key, challenge.id))
        updates.append(Transaction(get_shard(player_id), {}, commands))
    transactions.commit_transactions(updates)


def _get_index_key(player_id: str) -> str:
    return format_key(get_shard(player_id), f"challenges:{player_id}")
