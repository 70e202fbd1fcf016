"""Public profiles and match histories."""

from msgspec.structs import replace

from sergeant.features.archive.models import TableFilter
from sergeant.features.profiles import store
from sergeant.features.profiles.views import ProfileView, serialize_statistics
from sergeant.features.ratings.service import leaderboards
from sergeant.features.tables.service import listing
from sergeant.identity import presence
from sergeant.identity import store as account_store
from sergeant.pages import Page
from sergeant.rules.players import AI_LEVELS, AI_PLAYERS, serialize_player
from sergeant.rules.times import format_timestamp
from sergeant.rules.view_types import (
    TableView,
)


def get_profile(player_id: str, viewer_id: str | None) -> ProfileView:
    """Return the profile of a player or an AI level. One's own counts private matches. Raises NotFoundError."""
    account = None if player_id in AI_LEVELS else account_store.require_account(account_store.load_account(player_id))
    player = account.player if account else AI_PLAYERS[AI_LEVELS[player_id]]
    return {
        **serialize_player(player),
        "created_at": format_timestamp(account.created_at) if account else None,
        "online": account is None or presence.is_online(player_id),
        "statistics": serialize_statistics(store.load_statistics(player_id, include_private=viewer_id == player_id))
        if account
        else None,
        "ratings": leaderboards.list_player_ratings(player),
    }


def list_match_history(player_id: str, selection: TableFilter, cursor: str | None, limit: int) -> Page[TableView]:
    """Return a page of the player's selected matches that anyone may view, newest first. Raises NotFoundError."""
    require_player(player_id)
    return listing.list_tables(
        replace(selection, scope="public", player_id=player_id, status="finished"), None, cursor, limit
    )


def require_player(player_id: str) -> None:
    """Raise NotFoundError unless `player_id` is an account's or an AI level's."""
    if player_id not in AI_LEVELS:
        account_store.require_account(account_store.load_account(player_id))
