"""Stored accounts."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import msgpack

from sergeant.errors import NotFoundError
from sergeant.identity import last_seen, name_index
from sergeant.identity.jobs import (
    ERASURE_JOB,
    OFFER_WITHDRAWAL_JOB,
    SANCTION_EXPIRY_JOB,
    UNUSED_GUEST_JOB,
    ErasurePayload,
)
from sergeant.identity.models import Account, Token
from sergeant.rules.players import Player
from sergeant.runtime import jobs
from sergeant.storage.ids import is_id
from sergeant.storage.redis import database, documents, game_time, indexes, journals
from sergeant.storage.redis.conflicts import retry_on_conflict
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.documents import ABSENT, ETAG_LENGTH, ConditionalWrite
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard

SANCTIONED_INDEX = "sanctioned"
"""The players who are banned or muted."""

# The second pass covers any table that was created concurrently with the deletion.
_SECOND_ERASURE_DELAY_MS = 60_000


_decoder = msgpack.Decoder(Account)


def get_account_key(player_id: str) -> str:
    """Return the account's key, which is also the channel that each change is published on."""
    return format_key(get_shard(player_id), f"player:{player_id}")


def get_token_uses_key(player_id: str) -> str:
    """Return the key of the hash from each token's digest to its latest use."""
    return format_key(get_shard(player_id), f"token-uses:{player_id}")


def require_account(account: Account | None) -> Account:
    """Return `account`. Raises NotFoundError if it is None."""
    if account is None:
        raise NotFoundError("There is no such player.")
    return account


def load_account(player_id: str) -> Account | None:
    """Return the account, or None if it doesn't exist."""
    return documents.load_document(get_account_key(player_id), _decoder) if is_id(player_id) else None


def load_accounts(player_ids: Iterable[str]) -> dict[str, Account]:
    """Return the accounts that exist, by player id."""
    keys_by_shard: dict[int, list[str]] = {}
    for player_id in set(player_ids):
        keys_by_shard.setdefault(get_shard(player_id), []).append(get_account_key(player_id))
    replies = database.execute_commands([(shard, ("MGET", *keys)) for shard, keys in keys_by_shard.items()])
    accounts = (documents.decode_document(blob, _decoder) for blobs in replies for blob in blobs if blob)
    return {account.player.id: account for account in accounts}


def create_account(player: Player, token_id: str, digest: bytes) -> None:
    """Store a new account with one token, and schedule its expiry. Raises StorageUnavailableError."""
    shard = get_shard(player.id)
    now = game_time.read_clock(shard)
    account = Account(player, now.wall, (Token(token_id, digest, now.wall),))
    commands = [
        *name_index.build_update_commands(None, player),
        last_seen.build_last_seen_command(player.id, now.game),
        jobs.build_enqueue_command(UNUSED_GUEST_JOB, shard, player.id, now.wall + last_seen.RETENTION_MS),
    ]
    if not documents.compare_and_swap(
        [ConditionalWrite(get_account_key(player.id), ABSENT, documents.encode_document(account), commands)]
    )[0]:
        raise StorageUnavailableError


def update_account(player_id: str, update_function: Callable[[Account | None], Account]) -> Account:
    """Store and return the result of `update_function`, which may run more than once, or raise to change nothing."""

    shard = get_shard(player_id)
    now = game_time.read_clock(shard).wall

    def update_and_reindex(account: Account | None) -> tuple[Account, Sequence[Command]]:
        updated = update_function(account)
        commands = name_index.build_update_commands(account.player if account else None, updated.player)
        if account:
            revoked_digests = {token.digest for token in account.tokens} - {token.digest for token in updated.tokens}
            commands += [("HDEL", get_token_uses_key(player_id), digest) for digest in revoked_digests]
        if updated.has_stored_sanction or (account and account.has_stored_sanction):
            commands += _build_sanction_commands(updated, now)
        return updated, commands

    return documents.update_document(get_account_key(player_id), _decoder, update_and_reindex)


@retry_on_conflict
def delete_account(player_id: str) -> None:
    """Delete the account if it exists, and enqueue the erasure of its name from tables and ratings."""
    shard, account_key = get_shard(player_id), get_account_key(player_id)
    _, now, (blob,) = database.execute_command(game_time.load_with_time(shard, account_key))
    if blob is None:
        return
    account = documents.decode_document(blob, _decoder)
    commands = [
        *name_index.build_update_commands(account.player, None),
        ("ZREM", format_key(shard, SANCTIONED_INDEX), indexes.format_member(account.created_at, player_id)),
        ("DEL", journals.get_inbox_journal(player_id).key, get_token_uses_key(player_id)),
        ("ZREM", last_seen.get_last_seen_key(shard), player_id),
        jobs.build_cancel_command(UNUSED_GUEST_JOB, shard, player_id),
        jobs.build_enqueue_command(OFFER_WITHDRAWAL_JOB, shard, player_id, now),
        jobs.build_enqueue_command(ERASURE_JOB, shard, ErasurePayload(player_id), now),
        jobs.build_enqueue_command(
            ERASURE_JOB, shard, ErasurePayload(player_id, is_second_pass=True), now + _SECOND_ERASURE_DELAY_MS
        ),
    ]
    documents.commit_write(
        ConditionalWrite(account_key, blob[:ETAG_LENGTH], b"", commands, notify_channels=(account_key,))
    )


def _build_sanction_commands(account: Account, now: int) -> list[Command]:
    player_id = account.player.id
    shard, member = get_shard(player_id), indexes.format_member(account.created_at, player_id)
    index_key = format_key(shard, SANCTIONED_INDEX)
    commands: list[Command] = [
        ("ZADD", index_key, 0, member) if account.has_stored_sanction else ("ZREM", index_key, member)
    ]
    if account.ban:
        commands.append(jobs.build_enqueue_command(OFFER_WITHDRAWAL_JOB, shard, player_id, now))
    if end_times := [
        until for until in (account.ban_until, account.latest_mute and account.latest_mute.until) if until
    ]:
        commands.append(jobs.build_enqueue_command(SANCTION_EXPIRY_JOB, shard, player_id, min(end_times)))
    return commands
