"""A player's list of blocked players."""

from msgspec.structs import replace

from sergeant.errors import ConflictError
from sergeant.features.accounts.service import tokens
from sergeant.features.challenges import service as challenges_service
from sergeant.identity import players
from sergeant.identity import store as account_store
from sergeant.identity.models import Account
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules.view_types import PlayerView

MAX_BLOCKS = 200
"""The list is part of the account, which every request reads."""


def list_blocked_players(principal: PlayerPrincipal) -> list[PlayerView]:
    """Return the players whom the caller has blocked, the latest first."""
    views = players.serialize_players_by_id(principal.blocked_ids)
    return [views[player_id] for player_id in reversed(principal.blocked_ids)]


def block_player(principal: PlayerPrincipal, player_id: str) -> None:
    """Block a player, and decline their pending challenges.

    Raises NotFoundError, or ConflictError if it is the caller or the list is full.
    """
    if player_id == principal.player.id:
        raise ConflictError("You can't block yourself.")
    account_store.require_account(account_store.load_account(player_id))

    def add_block(account: Account) -> Account:
        blocked_ids = [other_id for other_id in account.blocked_ids if other_id != player_id]
        if len(blocked_ids) >= MAX_BLOCKS:
            existing_accounts = account_store.load_accounts(blocked_ids)
            blocked_ids = [other_id for other_id in blocked_ids if other_id in existing_accounts]
        if len(blocked_ids) >= MAX_BLOCKS:
            raise ConflictError(f"You have blocked {MAX_BLOCKS} players. Unblock one first.")
        return replace(account, blocked_ids=(*blocked_ids, player_id))

    tokens.update_own_account(principal, add_block)
    challenges_service.decline_challenges_from(principal, player_id)


def unblock_player(principal: PlayerPrincipal, player_id: str) -> None:
    """Remove the player from the caller's list, if they are on it."""

    def remove_block(account: Account) -> Account:
        return replace(
            account, blocked_ids=tuple(other_id for other_id in account.blocked_ids if other_id != player_id)
        )

    tokens.update_own_account(principal, remove_block)
