"""Issuing, listing and revoking tokens."""

import secrets
import time
from collections.abc import Callable

from msgspec.structs import replace

from sergeant import text as user_text
from sergeant.errors import ConflictError, NotFoundError
from sergeant.features.accounts.views import IssuedTokenView, TokenView, serialize_token
from sergeant.identity import store as account_store
from sergeant.identity import token_uses
from sergeant.identity.authentication import hash_token, load_own_account, validate_account
from sergeant.identity.models import Account, Token
from sergeant.identity.principals import PlayerPrincipal
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import generate_id

MAX_TOKENS = 20

_ACCOUNT_CHANGE_LIMIT = RateLimit("changes to your account", max_count=60, period_s=60)


def generate_token(player_id: str, label: str | None = None) -> tuple[Token, str]:
    """Return a new token and its secret, whose prefix identifies the account that stores the digest."""
    secret = f"{player_id}.{secrets.token_urlsafe(32)}"
    label = user_text.normalize_text("label", label, user_text.MAX_TITLE_LENGTH) if label else None
    return Token(generate_id(), hash_token(secret), int(1000 * time.time()), label), secret


def list_tokens(principal: PlayerPrincipal) -> list[TokenView]:
    """Return the caller's tokens, oldest first, without their secrets."""
    uses = token_uses.load_uses(principal.player.id)
    return [
        serialize_token(token, uses.get(token.digest), principal.digest) for token in load_own_account(principal).tokens
    ]


def add_token(principal: PlayerPrincipal, label: str | None) -> IssuedTokenView:
    """Create a token and return it with its secret. Raises ConflictError if the caller has `MAX_TOKENS`."""
    token, secret = generate_token(principal.player.id, label)

    def append_token(account: Account) -> Account:
        if len(account.tokens) >= MAX_TOKENS:
            raise ConflictError(f"You have {MAX_TOKENS} tokens. Revoke one first.")
        return replace(account, tokens=(*account.tokens, token))

    update_own_account(principal, append_token)
    return {**serialize_token(token, None, principal.digest), "token": secret}


def issue_recovery_token(player_id: str) -> tuple[Account, str]:
    """Add a token that may set a password without the current one. Return the account and the token's secret.

    Raises NotFoundError.
    """
    token, secret = generate_token(player_id, "Issued by an admin")
    token = replace(token, can_reset_password=True)
    account = account_store.update_account(
        player_id, lambda stored: append_evicting(account_store.require_account(stored), token)
    )
    return account, secret


def append_evicting(account: Account, token: Token) -> Account:
    """Return `account` with `token`, in place of its least recently used token if it has `MAX_TOKENS`."""
    tokens = list(account.tokens)
    if len(tokens) >= MAX_TOKENS:
        uses = token_uses.load_uses(account.player.id)
        tokens.remove(min(tokens, key=lambda old: uses[old.digest].at if old.digest in uses else old.created_at))
    return replace(account, tokens=(*tokens, token))


def revoke_token(principal: PlayerPrincipal, token_id: str | None) -> None:
    """Delete one of the caller's tokens: the one presented, if `token_id` is None.

    Raises NotFoundError, or ConflictError if it is the only token of a guest.
    """

    def remove_token(account: Account) -> Account:
        remaining_tokens = tuple(
            token
            for token in account.tokens
            if (token.digest != principal.digest if token_id is None else token.id != token_id)
        )
        if remaining_tokens == account.tokens:
            raise NotFoundError("You have no such token. See GET /v1/me/tokens.")
        if not remaining_tokens and account.credentials is None:
            raise ConflictError("This is your only token. Add a password or another token first, or DELETE /v1/me.")
        return replace(account, tokens=remaining_tokens)

    update_own_account(principal, remove_token)


def update_own_account(principal: PlayerPrincipal, update_function: Callable[[Account], Account]) -> Account:
    """Store and return `update_function(account)`. Raises RateLimitedError, or as `validate_account` does."""
    _ACCOUNT_CHANGE_LIMIT.consume_permit(principal.player.id)
    return account_store.update_account(
        principal.player.id, lambda account: update_function(validate_account(account, principal.digest))
    )
