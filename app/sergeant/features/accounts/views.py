"""Views of accounts and tokens."""

from typing import TypedDict

from sergeant.identity.models import Account, Token
from sergeant.identity.sanctions import SanctionView, serialize_sanction
from sergeant.identity.token_uses import TokenUse
from sergeant.rules.players import serialize_player
from sergeant.rules.times import format_timestamp
from sergeant.rules.view_types import PlayerView


class GuestView(TypedDict):
    player: PlayerView
    token: str


class SessionView(GuestView):
    device_key: str


class PasswordChangeView(TypedDict):
    device_key: str


class CredentialsView(PasswordChangeView):
    username: str
    recovery_codes: list[str]


class OwnAccountView(TypedDict):
    player: PlayerView
    username: str | None
    recovery_codes_left: int
    can_reset_password: bool
    mute: SanctionView | None


class FoundPlayerView(PlayerView):
    online: bool


class DeviceView(TypedDict):
    client: str | None
    system: str | None


class TokenView(TypedDict):
    id: str
    label: str | None
    created_at: str
    current: bool
    device: DeviceView | None
    last_used_at: str | None


class IssuedTokenView(TokenView):
    token: str


def serialize_token(token: Token, latest_use: TokenUse | None, current_digest: bytes) -> TokenView:
    """Return the view of `token` for a caller who presented the token with `current_digest`."""
    return {
        "id": token.id,
        "label": token.label,
        "created_at": format_timestamp(token.created_at),
        "current": token.digest == current_digest,
        "device": {"client": latest_use.client, "system": latest_use.system} if latest_use else None,
        "last_used_at": format_timestamp(latest_use.at) if latest_use else None,
    }


def serialize_own_account(account: Account, current_digest: bytes) -> OwnAccountView:
    """Return the view of `account` for its owner, who presented the token with `current_digest`."""
    credentials, token = account.credentials, account.get_token(current_digest)
    return {
        "player": serialize_player(account.player),
        "username": credentials.username if credentials else None,
        "recovery_codes_left": len(credentials.recovery_digests) if credentials else 0,
        "can_reset_password": bool(credentials and token and token.can_reset_password),
        "mute": serialize_sanction(account.mute),
    }
