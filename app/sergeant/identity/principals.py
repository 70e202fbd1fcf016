"""The identity and role of a caller."""

from typing import ClassVar, Literal

from msgspec import Struct

from sergeant.rules.players import Player

type Principal = AnonymousPrincipal | PlayerPrincipal | AdminPrincipal


class AnonymousPrincipal(Struct, frozen=True):
    """A caller who presented no token."""

    role: ClassVar[Literal["anonymous"]] = "anonymous"
    player_id: ClassVar[None] = None


class AdminPrincipal(Struct, frozen=True):
    """A caller who presented the admin token."""

    role: ClassVar[Literal["admin"]] = "admin"
    player_id: ClassVar[None] = None


class PlayerPrincipal(Struct, gc=False):
    """A player, and the digest of the token that they presented."""

    role: ClassVar[Literal["player"]] = "player"
    player: Player
    digest: bytes
    blocked_ids: tuple[str, ...] = ()
    """`reauthenticate_player` updates it, so that a block applies to open streams."""

    @property
    def player_id(self) -> str:
        return self.player.id


ANONYMOUS = AnonymousPrincipal()
ADMIN = AdminPrincipal()
