"""Usernames and passwords: registration, sign-in, password changes and recovery."""

import secrets

from msgspec.structs import replace

from sergeant.errors import ConflictError, ForbiddenError, UnauthenticatedError
from sergeant.features.accounts import models, store
from sergeant.features.accounts.service import passwords, tokens
from sergeant.features.accounts.views import CredentialsView, PasswordChangeView, SessionView
from sergeant.identity import address_records, token_uses
from sergeant.identity import store as account_store
from sergeant.identity.authentication import load_own_account
from sergeant.identity.models import Account, Credentials
from sergeant.identity.principals import PlayerPrincipal
from sergeant.identity.sanctions import require_not_banned
from sergeant.identity.token_uses import RequestSource
from sergeant.rules.players import serialize_player
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.ids import derive_id

_MAX_KNOWN_ADDRESSES = 5

# It bounds the CPU that one address can spend on hashing.
_ADDRESS_LIMIT = RateLimit("password operations per address", max_count=120, period_s=60)
_GUESS_LIMIT = RateLimit("wrong passwords", max_count=10, period_s=900)
# It refills faster than `_GUESS_LIMIT`, so no single address can exhaust it.
_STRANGER_LIMIT = RateLimit("wrong passwords for this account from new addresses", max_count=50, period_s=3600)


class WrongCredentialsError(UnauthenticatedError):
    """It doesn't say which part is wrong."""

    def __init__(self, secret_name: str = "password") -> None:
        super().__init__(f"The username or the {secret_name} is wrong.")


def set_credentials(principal: PlayerPrincipal, username: str, password: str, address: str) -> CredentialsView:
    """Give a guest a username and password, and return new recovery codes. A repeat replaces the codes.

    Raises ValidationError, RateLimitedError, or ConflictError if the username is taken or the caller has another.
    """
    username = models.normalize_username(username)
    models.validate_new_password(password, username)
    has_credentials_error = ConflictError("You already have a username. To change the password, PUT /v1/me/password.")
    account = load_own_account(principal)
    if account.credentials:
        if not store.has_username(account, username):
            raise has_credentials_error
        try:
            return replace_recovery_codes(principal, password, address)
        except ForbiddenError:
            raise has_credentials_error from None
    _ADDRESS_LIMIT.consume_permit(address)
    codes = models.generate_recovery_codes()
    digests = tuple(map(models.hash_recovery_code, codes))
    credentials = Credentials(username, passwords.hash_password(password), secrets.token_bytes(16), digests)
    store.reserve_username(username, principal.player.id)

    def add_credentials(latest: Account) -> Account:
        if latest.credentials:
            raise has_credentials_error
        unprivileged_tokens = tuple(replace(token, can_reset_password=False) for token in latest.tokens)
        return replace(latest, credentials=_add_known_address(credentials, address), tokens=unprivileged_tokens)

    tokens.update_own_account(principal, add_credentials)
    return _serialize_credentials(credentials, codes)


def sign_in(
    username: str, password: str, device_key: str | None, label: str | None, source: RequestSource
) -> SessionView:
    """Return a new token for the account. Raises WrongCredentialsError, BannedError or RateLimitedError.

    Strangers' guesses never use up the allowance of a known address or of a valid `device_key`.
    """
    account = store.find_account(username)
    credentials = account.credentials if account else None
    username_digest = derive_id(models.fold_username(username))
    if credentials and device_key and models.is_device_key_valid(credentials.device_secret, device_key):
        limits = [(_GUESS_LIMIT, f"{username_digest}:device")]
        _ADDRESS_LIMIT.consume_permit(f"{username_digest}:device")
    else:
        limits = [(_GUESS_LIMIT, f"{username_digest}:{source.address}")]
        if not (credentials and _hash_address(credentials, source.address) in credentials.address_digests):
            limits.append((_STRANGER_LIMIT, username_digest))
        _ADDRESS_LIMIT.consume_permit(source.address)
    if not (_check_guess(credentials, password, limits) and account and credentials):
        raise WrongCredentialsError
    token, secret = tokens.generate_token(account.player.id, label)

    def add_token(latest: Account | None) -> Account:
        if not (latest and latest.credentials and latest.credentials.password_hash == credentials.password_hash):
            raise WrongCredentialsError
        require_not_banned(latest)
        updated = replace(latest, credentials=_add_known_address(latest.credentials, source.address))
        return tokens.append_evicting(updated, token)

    return _open_session(account_store.update_account(account.player.id, add_token), secret, source)


def recover_account(username: str, code: str, password: str, source: RequestSource) -> SessionView:
    """Use up a recovery code, set `password`, and return a token that replaces all the account's others.

    Raises WrongCredentialsError, ValidationError, BannedError or RateLimitedError.
    """
    models.validate_new_password(password, username)
    # A code has too many bits to guess, so no limit on the account is needed, and none can lock its owner out.
    _ADDRESS_LIMIT.consume_permit(source.address)
    digest = models.hash_recovery_code(code)

    def require_code(account: Account | None) -> tuple[Account, Credentials]:
        if not (account and account.credentials and digest in account.credentials.recovery_digests):
            raise WrongCredentialsError("recovery code")
        require_not_banned(account)
        return account, account.credentials

    player_id = require_code(store.find_account(username))[0].player.id
    password_hash = passwords.hash_password(password)
    token, secret = tokens.generate_token(player_id)

    def reset_password(latest: Account | None) -> Account:
        account, credentials = require_code(latest)
        unused_digests = tuple(other for other in credentials.recovery_digests if other != digest)
        credentials = replace(
            _replace_hash(credentials, password_hash, source.address), recovery_digests=unused_digests
        )
        return replace(account, credentials=credentials, tokens=(token,))

    return _open_session(account_store.update_account(player_id, reset_password), secret, source)


def change_password(
    principal: PlayerPrincipal, current_password: str | None, password: str, address: str, *, keep_tokens: bool
) -> PasswordChangeView:
    """Set `password`, and revoke the caller's other tokens unless `keep_tokens`.

    A token that an admin issued needs no `current_password`. Raises ValidationError, or as `_require_password` does.
    """
    account = load_own_account(principal)
    token = account.get_token(principal.digest)
    is_reset = current_password is None and token is not None and token.can_reset_password
    credentials = _require_password(account, None if is_reset else current_password or "", address)
    models.validate_new_password(password, credentials.username)
    password_hash = passwords.hash_password(password)

    def replace_password(latest: Account) -> Account:
        updated = _replace_hash(_require_unchanged(latest, credentials), password_hash, address)
        remaining_tokens = tuple(
            replace(token, can_reset_password=False)
            for token in latest.tokens
            if keep_tokens or token.digest == principal.digest
        )
        return replace(latest, credentials=updated, tokens=remaining_tokens)

    return {"device_key": _generate_device_key(tokens.update_own_account(principal, replace_password))}


def replace_recovery_codes(principal: PlayerPrincipal, password: str, address: str) -> CredentialsView:
    """Return new recovery codes, which replace the caller's others. Raises as `_require_password` does."""
    credentials = _require_password(load_own_account(principal), password, address)
    codes = models.generate_recovery_codes()

    def replace_codes(latest: Account) -> Account:
        digests = tuple(map(models.hash_recovery_code, codes))
        return replace(latest, credentials=replace(_require_unchanged(latest, credentials), recovery_digests=digests))

    tokens.update_own_account(principal, replace_codes)
    return _serialize_credentials(credentials, codes)


def _require_password(account: Account, password: str | None, address: str) -> Credentials:
    """Return the account's credentials, after checking `password` unless it is None.

    Raises ConflictError for a guest, ForbiddenError for a wrong password, and RateLimitedError.
    """
    if account.credentials is None:
        raise ConflictError("You have no password yet. Add one with PUT /v1/me/credentials.")
    _ADDRESS_LIMIT.consume_permit(address)
    if password is not None and not _check_guess(account.credentials, password, [(_GUESS_LIMIT, account.player.id)]):
        raise ForbiddenError("Your current password is missing or wrong.")
    return account.credentials


def _require_unchanged(account: Account, verified: Credentials) -> Credentials:
    if account.credentials is None or account.credentials.password_hash != verified.password_hash:
        raise ConflictError("Your password has just been changed by another request.")
    return account.credentials


def _check_guess(credentials: Credentials | None, password: str, limits: list[tuple[RateLimit, str]]) -> bool:
    """The permits are taken first, so that concurrent guesses count, and are returned for the right password."""
    for limit, client_id in limits:
        limit.consume_permit(client_id)
    is_right = passwords.verify_password(credentials.password_hash if credentials else None, password)
    if is_right:
        for limit, client_id in limits:
            limit.refund_permit(client_id)
    return is_right


def _replace_hash(credentials: Credentials, password_hash: str, address: str) -> Credentials:
    """Whoever knew the old password loses their device keys and known addresses."""
    updated = replace(
        credentials, password_hash=password_hash, device_secret=secrets.token_bytes(16), address_digests=()
    )
    return _add_known_address(updated, address)


def _add_known_address(credentials: Credentials, address: str) -> Credentials:
    digest = _hash_address(credentials, address)
    others = [other for other in credentials.address_digests if other != digest]
    return replace(credentials, address_digests=(digest, *others[: _MAX_KNOWN_ADDRESSES - 1]))


def _hash_address(credentials: Credentials, address: str) -> bytes:
    return models.sign_text(credentials.device_secret, f"address:{address_records.hash_address(address)}")


def _open_session(account: Account, secret: str, source: RequestSource) -> SessionView:
    token_uses.mark_used(account.player.id, account.tokens[-1].digest, source)
    return {"player": serialize_player(account.player), "token": secret, "device_key": _generate_device_key(account)}


def _generate_device_key(account: Account) -> str:
    assert account.credentials is not None
    return models.generate_device_key(account.credentials.device_secret)


def _serialize_credentials(credentials: Credentials, codes: list[str]) -> CredentialsView:
    device_key = models.generate_device_key(credentials.device_secret)
    return {"username": credentials.username, "recovery_codes": codes, "device_key": device_key}
