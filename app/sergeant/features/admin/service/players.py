"""Admin operations on players: finding, banning and muting them."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from sergeant import text as user_text
from sergeant.errors import ConflictError
from sergeant.features.admin.views import AccountView, serialize_account
from sergeant.features.ratings.service import leaderboards
from sergeant.identity import address_records, search
from sergeant.identity import store as account_store
from sergeant.identity.models import Account, Sanction
from sergeant.identity.sanctions import serialize_sanction
from sergeant.pages import Page
from sergeant.realtime import notices
from sergeant.storage.redis import game_time, indexes
from sergeant.storage.redis.shards import get_shard


def find_players(prefix: str, cursor: str | None, limit: int) -> Page[AccountView]:
    """Return a page of the accounts whose names start with `prefix`, banned ones included."""
    results, next_cursor = search.find_accounts(prefix, None, lambda account: True, cursor, limit)
    return {"items": [serialize_account(account) for account, _ in results], "next": next_cursor}


def get_account(player_id: str) -> AccountView:
    """Return the player's account. Raises NotFoundError."""
    return serialize_account(account_store.require_account(account_store.load_account(player_id)))


def serialize_accounts_by_id(player_ids: Sequence[str]) -> list[AccountView]:
    """Return the accounts that exist, in the order of `player_ids`."""
    accounts = account_store.load_accounts(player_ids)
    return [serialize_account(accounts[player_id]) for player_id in player_ids if player_id in accounts]


def list_sanctioned_players(cursor: str | None, limit: int) -> Page[AccountView]:
    """Return a page of the banned and the muted players, the newest accounts first."""
    player_ids, next_cursor = indexes.list_newest_ids([account_store.SANCTIONED_INDEX], cursor, limit)
    return {"items": serialize_accounts_by_id(player_ids), "next": next_cursor}


def ban_player(player_id: str, reason: str, duration_s: int | None, *, covers_address: bool) -> AccountView:
    """Replace any ban of the player. With `covers_address`, their addresses can't create guests meanwhile.

    Raises NotFoundError, ValidationError, or ConflictError if `covers_address` and no address is on record.
    """
    ban = _build_sanction(player_id, reason, duration_s)

    def add_ban(account: Account) -> Account:
        if covers_address and not address_records.has_known_address(player_id):
            raise ConflictError("No address of this player is on record any more. Ban them without `ban_address`.")
        return replace(account, ban_reason=ban.reason, ban_until=ban.until, ban_covers_address=covers_address)

    account = _update_ban(player_id, add_ban)
    if covers_address:
        address_records.ban_addresses(player_id, ban)
    return account


def unban_player(player_id: str) -> AccountView:
    """Lift any ban of the player and their addresses. Raises NotFoundError."""
    return _update_ban(player_id, _clear_ban)


def mute_player(player_id: str, reason: str, duration_s: int | None) -> AccountView:
    """Replace any mute of the player, and notify them. Raises NotFoundError or ValidationError."""
    return _set_mute(player_id, _build_sanction(player_id, reason, duration_s))


def unmute_player(player_id: str) -> AccountView:
    """Lift any mute of the player, and notify them. Raises NotFoundError."""
    return _set_mute(player_id, None)


def clear_ended_sanctions(player_id: str) -> None:
    """Remove a ban or mute whose time is up. It has already stopped applying, but not yet to the leaderboards."""
    before = account_store.load_account(player_id)
    if before is None:
        return
    after = _update_account(
        player_id, lambda account: replace(account if account.ban else _clear_ban(account), latest_mute=account.mute)
    )
    leaderboards.update_leaderboards([player_id])
    if before.latest_mute and not after.latest_mute:
        _notify_mute_change(after)


def _build_sanction(player_id: str, reason: str, duration_s: int | None) -> Sanction:
    until = duration_s and game_time.read_clock(get_shard(player_id)).wall + 1000 * duration_s
    return Sanction(user_text.normalize_text("reason", reason, user_text.MAX_MESSAGE_LENGTH), until)


def _clear_ban(account: Account) -> Account:
    return replace(account, ban_reason=None, ban_until=None, ban_covers_address=False)


def _update_ban(player_id: str, update_function: Callable[[Account], Account]) -> AccountView:
    account = _update_account(player_id, update_function)
    if not account.ban_covers_address:
        address_records.lift_address_bans(player_id)
    leaderboards.update_leaderboards([player_id])
    return serialize_account(account)


def _set_mute(player_id: str, mute: Sanction | None) -> AccountView:
    account = _update_account(player_id, lambda stored: replace(stored, latest_mute=mute))
    _notify_mute_change(account)
    return serialize_account(account)


def _notify_mute_change(account: Account) -> None:
    notice = {"type": "mute_changed", "mute": serialize_sanction(account.mute)}
    notices.send_notices([(account.player.id, notice)], deduplicate=False)


def _update_account(player_id: str, update_function: Callable[[Account], Account]) -> Account:
    return account_store.update_account(
        player_id, lambda account: update_function(account_store.require_account(account))
    )
