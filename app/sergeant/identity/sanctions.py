"""The errors and the view of bans and mutes."""

from typing import TypedDict

from sergeant.errors import ForbiddenError, SergeantError
from sergeant.identity import store as account_store
from sergeant.identity.models import Account, Sanction
from sergeant.rules.times import format_timestamp


class SanctionView(TypedDict):
    reason: str
    until: str | None


class SanctionError(SergeantError):
    """An operation was rejected because of `sanction`, which is reported to the caller."""

    def __init__(self, summary: str, sanction: Sanction) -> None:
        duration = "" if sanction.until is None else f" until {format_timestamp(sanction.until)}"
        super().__init__(f"{summary}{duration}: {sanction.reason}")
        self.sanction = sanction


class BannedError(SanctionError):
    code = "banned"


class MutedError(SanctionError):
    code = ForbiddenError.code


def require_not_banned(account: Account) -> None:
    """Raise BannedError if the account is banned."""
    if ban := account.ban:
        raise BannedError("You are banned from this server", ban)


def require_not_muted(player_id: str) -> None:
    """Raise MutedError if the player is muted."""
    if mute := get_mute(player_id):
        raise MutedError("You are muted", mute)


def get_mute(player_id: str) -> Sanction | None:
    """Return the player's mute, if one is in force."""
    account = account_store.load_account(player_id)
    return account.mute if account else None


def serialize_sanction(sanction: Sanction | None) -> SanctionView | None:
    """Return the view of `sanction`, or None for None."""
    if sanction is None:
        return None
    return {"reason": sanction.reason, "until": None if sanction.until is None else format_timestamp(sanction.until)}
