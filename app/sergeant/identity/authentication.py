"""Authenticates players by their tokens."""

from hashlib import sha256

from sergeant.errors import UnauthenticatedError
from sergeant.identity import presence
from sergeant.identity import store as account_store
from sergeant.identity.models import Account
from sergeant.identity.principals import PlayerPrincipal
from sergeant.identity.sanctions import require_not_banned
from sergeant.runtime.batching import Batcher
from sergeant.storage.ids import is_id

_BATCH_SIZE = 200


def _load_accounts(player_ids: list[str]) -> list[Account | None]:
    return list(map(account_store.load_accounts(filter(is_id, player_ids)).get, player_ids))


_account_reads = Batcher(_load_accounts, _BATCH_SIZE)


def authenticate_player(token: str) -> PlayerPrincipal:
    """Return the principal that `token` identifies, and mark the player active. Raises as `validate_account` does."""
    if token.startswith(('"', "'")):
        raise UnauthenticatedError("The token is in quotes. Send it without them.")
    if token[:7].lower() == "bearer ":
        raise UnauthenticatedError("The token itself starts with `Bearer `. Send it without that.")
    player_id, digest = token.partition(".")[0], hash_token(token)
    account = validate_account(_account_reads.call(player_id), digest)
    presence.mark_active(player_id)
    return PlayerPrincipal(account.player, digest, account.blocked_ids)


def reauthenticate_player(principal: PlayerPrincipal) -> None:
    """Check the principal's token again. Raises as `validate_account` does."""
    principal.blocked_ids = validate_account(_account_reads.call(principal.player.id), principal.digest).blocked_ids


def load_own_account(principal: PlayerPrincipal) -> Account:
    """Return the caller's account as it is now. Raises as `validate_account` does."""
    return validate_account(account_store.load_account(principal.player.id), principal.digest)


def validate_account(account: Account | None, digest: bytes) -> Account:
    """Return `account`.

    Raises UnauthenticatedError unless it has a token with `digest`, and BannedError if it is banned.
    """
    if account is None or account.get_token(digest) is None:
        raise UnauthenticatedError("This token isn't valid. Get a new one from POST /v1/players.")
    if account.ban_reason is not None:
        require_not_banned(account)
    return account


def hash_token(token: str) -> bytes:
    """Return the digest under which `token` is stored."""
    return sha256(token.encode()).digest()
