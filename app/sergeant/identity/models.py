"""An account, as it is stored and as each authentication reads it."""

import time

from sergeant.rules.players import Player
from sergeant.rules.value import Value


class Token(Value, frozen=True):
    id: str
    digest: bytes
    created_at: int
    label: str | None = None
    can_reset_password: bool = False
    """Whether an admin issued it, and it has yet to set a password."""


class Sanction(Value, frozen=True):
    """A ban or a mute."""

    reason: str
    until: int | None = None
    """The wall time at which it ends, or None for never."""

    @property
    def is_active(self) -> bool:
        return self.until is None or self.until > 1000 * time.time()


class Credentials(Value, frozen=True):
    username: str
    password_hash: str
    device_secret: bytes
    """Signs device keys, and salts `address_digests`."""
    recovery_digests: tuple[bytes, ...]
    """Of the unused recovery codes."""
    address_digests: tuple[bytes, ...] = ()
    """Of the latest addresses that have shown the right password."""


class Account(Value, frozen=True):
    player: Player
    created_at: int
    tokens: tuple[Token, ...]
    ban_reason: str | None = None
    blocked_ids: tuple[str, ...] = ()
    ban_until: int | None = None
    latest_mute: Sanction | None = None
    credentials: Credentials | None = None
    ban_covers_address: bool = False

    @property
    def ban(self) -> Sanction | None:
        """The ban in force, if any."""
        if self.ban_reason is None:
            return None
        ban = Sanction(self.ban_reason, self.ban_until)
        return ban if ban.is_active else None

    @property
    def mute(self) -> Sanction | None:
        """The mute in force, if any."""
        return self.latest_mute if self.latest_mute and self.latest_mute.is_active else None

    @property
    def has_stored_sanction(self) -> bool:
        """Whether it has a ban or a mute, counting one that has ended and is yet to be cleared."""
        return self.ban_reason is not None or self.latest_mute is not None

    def get_token(self, digest: bytes) -> Token | None:
        """Return the token that has `digest`, if any."""
        for token in self.tokens:
            if token.digest == digest:
                return token
        return None
