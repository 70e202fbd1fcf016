"""HTTP operations for moderating players. Bans are among the operations of `admin`."""

from sergeant.api import examples
from sergeant.api.admin_resource import AdminResource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.api.schemas.pages import PageQuery, paginate_items
from sergeant.api.schemas.players import GuestSchema
from sergeant.errors import NotFoundError
from sergeant.features.accounts import store as username_store
from sergeant.features.accounts.schemas import PlayerChangeSchema
from sergeant.features.accounts.service import renames, tokens
from sergeant.features.accounts.views import GuestView
from sergeant.features.admin.schemas import EXAMPLE_ACCOUNT, AccountPageSchema, AccountSchema, MuteSchema
from sergeant.features.admin.service import players
from sergeant.features.admin.views import AccountView, serialize_account
from sergeant.features.chat import service as chat_service
from sergeant.features.moderation.schemas import CountSchema, UsernameQuery
from sergeant.features.moderation.views import CountView
from sergeant.features.ratings.service import voiding
from sergeant.identity import address_records
from sergeant.identity import store as account_store
from sergeant.pages import Page
from sergeant.rules.players import serialize_player
from sergeant.rules.value import Json
from sergeant.storage.ids import is_id

blueprint = AdminResource("player_moderation", "Muting, renaming and deleting players. These need the admin token.")

_PATH = "/players/<player_id>"
_EXAMPLE_MUTE = {"reason": "Spam", "until": EXAMPLE_TIME}
_EXAMPLE_PAGE = examples.build_page(EXAMPLE_ACCOUNT)


@blueprint.admin(
    "GET",
    "/sanctions",
    query=PageQuery,
    reply=AccountPageSchema,
    example=examples.build_page(EXAMPLE_ACCOUNT | {"mute": _EXAMPLE_MUTE}),
)
def list_sanctioned_players(query: Json) -> Page[AccountView]:
    """List the banned and muted players

    The newest accounts first.
    """
    return players.list_sanctioned_players(query.get("cursor"), query["limit"])


@blueprint.admin(
    "GET",
    "/account",
    query=UsernameQuery,
    reply=AccountSchema,
    example=EXAMPLE_ACCOUNT | {"username": "night-owl"},
    errors=[NotFoundError],
)
def find_account_by_username(query: Json) -> AccountView:
    """Find an account by its username

    For a player who is locked out.
    """
    return serialize_account(account_store.require_account(username_store.find_account(query["username"])))


@blueprint.admin("GET", f"{_PATH}/related", query=PageQuery, reply=AccountPageSchema, example=_EXAMPLE_PAGE)
def list_related_players(player_id: str, query: Json) -> Page[AccountView]:
    """List the players made from the same address

    Those made in the last 30 days from the address that this player was made from or last used, newest first. A
    household, a school or a mobile network shares one.
    """
    page = paginate_items(address_records.list_related_player_ids(_require_player_id(player_id)), query)
    return {"items": players.serialize_accounts_by_id(page["items"]), "next": page["next"]}


@blueprint.admin(
    "PUT",
    f"{_PATH}/mute",
    body=MuteSchema,
    body_example={"reason": "Spam", "duration_s": 86_400},
    reply=AccountSchema,
    example=EXAMPLE_ACCOUNT | {"mute": _EXAMPLE_MUTE},
)
def mute_player(player_id: str, body: Json) -> AccountView:
    """Mute a player

    They can play, but can't chat, change their name or write other text for players. They are told why.
    """
    return players.mute_player(player_id, body["reason"], body["duration_s"])


@blueprint.admin("DELETE", f"{_PATH}/mute", reply=AccountSchema, example=EXAMPLE_ACCOUNT)
def unmute_player(player_id: str) -> AccountView:
    """Lift a mute

    The player is told.
    """
    return players.unmute_player(player_id)


@blueprint.admin("DELETE", f"{_PATH}/messages", reply=CountSchema, example={"count": 40})
def remove_player_messages(player_id: str) -> CountView:
    """Remove all of a player's messages

    From every room and table, even if the player is deleted. `count` covers the rooms and their last 100 tables.
    """
    return {"count": chat_service.remove_player_messages(_require_player_id(player_id))}


@blueprint.admin(
    "PATCH",
    _PATH,
    body=PlayerChangeSchema,
    body_example={"name": examples.PLAYER["name"]},
    reply=AccountSchema,
    example=EXAMPLE_ACCOUNT,
)
def rename_player(player_id: str, body: Json) -> AccountView:
    """Rename a player

    Soon after, their finished matches show the new name too. Mute them to keep them from changing it back.
    """
    return serialize_account(renames.rename_player(player_id, body["name"]))


@blueprint.admin("DELETE", _PATH)
def delete_player(player_id: str) -> None:
    """Delete a player

    As `DELETE /v1/me` does. It can't be undone.
    """
    account_store.require_account(account_store.load_account(player_id))
    account_store.delete_account(player_id)


@blueprint.admin(
    "POST", f"{_PATH}/tokens", reply=GuestSchema, example={"player": examples.PLAYER, "token": "TOKEN"}, status=201
)
def issue_player_token(player_id: str) -> GuestView:
    """Issue a token to a locked-out player

    It can set a new password without the old one. The player sees it among their tokens, and the audit log has it.
    """
    account, secret = tokens.issue_recovery_token(player_id)
    return {"player": serialize_player(account.player), "token": secret}


@blueprint.admin("POST", f"{_PATH}/void")
def void_player_matches(player_id: str) -> None:
    """Void all of a player's matches

    Soon after, each is unrated, the player's ratings are gone, and their opponents' are corrected. The player may be
    deleted.
    """
    voiding.start_voiding_player(_require_player_id(player_id))


def _require_player_id(player_id: str) -> str:
    """A deleted player's id is accepted, so that deleting an account doesn't protect what it left."""
    if not is_id(player_id):
        raise NotFoundError("There is no such player.")
    return player_id
