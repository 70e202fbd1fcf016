"""Creating, finding and deleting players."""

from sergeant import text as user_text
from sergeant.features.accounts.service import tokens
from sergeant.features.accounts.views import FoundPlayerView, GuestView, OwnAccountView, serialize_own_account
from sergeant.identity import address_records, presence, search
from sergeant.identity import store as account_store
from sergeant.identity.authentication import load_own_account
from sergeant.identity.principals import PlayerPrincipal
from sergeant.pages import Page
from sergeant.rules.players import AI_PLAYERS, Player, serialize_player
from sergeant.rules.view_types import PlayerKind
from sergeant.storage.ids import generate_id


def create_guest(name: str | None, kind: PlayerKind, address: str) -> GuestView:
    """Create a player and return it with its token. Raises ValidationError, or BannedError for a banned `address`."""
    player_id = generate_id()
    default_name = f"{'Bot' if kind == 'bot' else 'Guest'} {player_id[:4]}"
    player = Player(player_id, default_name if name is None else user_text.normalize_player_name(name), kind)
    address_records.require_address_allowed(address)
    token, secret = tokens.generate_token(player_id)
    address_records.record_creation(player_id, address)
    account_store.create_account(player, token.id, token.digest)
    presence.mark_reported(player_id)
    return {"player": serialize_player(player), "token": secret}


def get_own_account(principal: PlayerPrincipal) -> OwnAccountView:
    """Return what only the caller may know about their account."""
    return serialize_own_account(load_own_account(principal), principal.digest)


def find_players(
    prefix: str, kind: PlayerKind | None, online: bool | None, cursor: str | None, limit: int
) -> Page[FoundPlayerView]:
    """Return a page of the players who aren't banned, as `search.find_accounts` does. Only `kind` lists the AI."""
    if kind == "ai":
        folded_prefix = user_text.fold_name(prefix)
        ai_players = [ai for ai in AI_PLAYERS.values() if user_text.fold_name(ai.name).startswith(folded_prefix)]
        views: list[FoundPlayerView] = [{**serialize_player(ai), "online": True} for ai in ai_players]
        return {"items": [] if online is False else views[:limit], "next": None}
    results, next_cursor = search.find_accounts(
        prefix, online, lambda account: account.ban is None and kind in (None, account.player.kind), cursor, limit
    )
    return {
        "items": [{**serialize_player(account.player), "online": is_online} for account, is_online in results],
        "next": next_cursor,
    }


def delete_player(principal: PlayerPrincipal) -> None:
    """Delete the caller's account. A job then anonymizes their records."""
    account_store.delete_account(principal.player.id)
