"""Looks up players by id or name."""

from collections.abc import Iterable

from sergeant.errors import ForbiddenError
from sergeant.identity import store as account_store
from sergeant.rules.players import AI_LEVELS, AI_PLAYERS, DELETED_NAME, Player, serialize_player
from sergeant.rules.view_types import PlayerView


def get_active_players(player_ids: Iterable[str]) -> dict[str, Player]:
    """Return the players that may play, by id: AI players, and accounts that are neither deleted nor banned."""
    unique_ids = set(player_ids)
    accounts = account_store.load_accounts(unique_ids - AI_LEVELS.keys()).items()
    return _select_ai_players(unique_ids) | {
        player_id: account.player for player_id, account in accounts if account.ban is None
    }


def get_players_or_placeholders(player_ids: Iterable[str]) -> dict[str, Player]:
    """Return each player by id, with a placeholder named `DELETED_NAME` for an unknown id."""
    unique_ids = set(player_ids)
    existing_players = _select_ai_players(unique_ids) | {
        player_id: account.player for player_id, account in account_store.load_accounts(unique_ids).items()
    }
    return {
        player_id: existing_players.get(player_id) or Player(player_id, DELETED_NAME, "human")
        for player_id in unique_ids
    }


def serialize_players_by_id(player_ids: Iterable[str]) -> dict[str, PlayerView]:
    """Return the view of each player by id, with placeholders as in `get_players_or_placeholders`."""
    return {
        player_id: serialize_player(player) for player_id, player in get_players_or_placeholders(player_ids).items()
    }


def require_not_blocked(player_id: str, others: Iterable[Player | None]) -> None:
    """Raise ForbiddenError if one of `others` has blocked the player."""
    accounts = account_store.load_accounts(other.id for other in others if other and other.kind != "ai")
    for account in accounts.values():
        if player_id in account.blocked_ids:
            raise ForbiddenError(f"{account.player.name} isn't accepting matches with you.")


def _select_ai_players(player_ids: set[str]) -> dict[str, Player]:
    return {player.id: player for player in AI_PLAYERS.values() if player.id in player_ids}
