"""The index of accounts by username. An entry counts only while its account has that username."""

import time

from msgspec import msgpack

from sergeant.errors import ConflictError
from sergeant.features.accounts.models import fold_username
from sergeant.identity import store as account_store
from sergeant.identity.models import Account
from sergeant.rules.value import Value
from sergeant.storage.ids import derive_id
from sergeant.storage.redis import documents
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard

# The maximum time from reserving a username to storing it in the account, which is on another shard.
_RESERVATION_TIMEOUT_S = 60


class UsernameEntry(Value, frozen=True):
    player_id: str
    reserved_at_s: float


_decoder = msgpack.Decoder(UsernameEntry)


def find_account(username: str) -> Account | None:
    """Return the account that has `username`, in any letter case."""
    entry = documents.load_document(_get_key(username), _decoder)
    account = account_store.load_account(entry.player_id) if entry else None
    return account if account and has_username(account, username) else None


def reserve_username(username: str, player_id: str) -> None:
    """Reserve `username` for the player. Raises ConflictError if another player has it."""

    def reserve(entry: UsernameEntry | None) -> tuple[UsernameEntry, list[Command]]:
        if entry and entry.player_id != player_id and (holder := account_store.load_account(entry.player_id)):
            is_pending = holder.credentials is None and time.time() - entry.reserved_at_s < _RESERVATION_TIMEOUT_S
            if is_pending or has_username(holder, username):
                raise ConflictError("This username is taken. Choose another.")
        return UsernameEntry(player_id, time.time()), []

    documents.update_document(_get_key(username), _decoder, reserve)


def has_username(account: Account, username: str) -> bool:
    """Return whether the account has `username`, in any letter case."""
    return account.credentials is not None and fold_username(account.credentials.username) == fold_username(username)


def _get_key(username: str) -> str:
    """The key outlives a deleted account, so it holds only a digest of the username."""
    digest = derive_id("username", fold_username(username))
    return format_key(get_shard(digest), f"username:{digest}")
