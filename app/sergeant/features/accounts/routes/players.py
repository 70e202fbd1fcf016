"""HTTP operations on the caller's account."""

from sergeant.api import callers, examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.api.schemas.pages import PageQuery, define_page_schema, paginate_items
from sergeant.api.schemas.players import GuestSchema, NewPlayerSchema, PlayerSchema
from sergeant.errors import ConflictError
from sergeant.features.accounts.schemas import (
    FoundPlayerSchema,
    IssuedTokenSchema,
    NewTokenSchema,
    OwnAccountSchema,
    PlayerChangeSchema,
    PlayersQuery,
    TokenSchema,
)
from sergeant.features.accounts.service import blocks, guests, renames, tokens
from sergeant.features.accounts.views import FoundPlayerView, GuestView, IssuedTokenView, OwnAccountView, TokenView
from sergeant.features.lobby.schemas import PlayerPageSchema
from sergeant.identity.principals import PlayerPrincipal
from sergeant.pages import Page
from sergeant.rules.players import serialize_player
from sergeant.rules.value import Json
from sergeant.rules.view_types import PlayerView

blueprint = Resource("players", "Guests and their tokens.")

_EXAMPLE_TOKEN = {
    "id": "t5hx2q7mvc3e",
    "label": "My phone",
    "created_at": EXAMPLE_TIME,
    "current": False,
    "device": {"client": "Firefox", "system": "Android"},
    "last_used_at": EXAMPLE_TIME,
}


@blueprint.operation(
    "POST",
    "/v1/players",
    body=NewPlayerSchema,
    body_example={"name": "Night Owl", "kind": "human"},
    reply=GuestSchema,
    example={"player": examples.PLAYER, "token": "TOKEN"},
    status=201,
)
def create_player(body: Json) -> GuestView:
    """Become a guest

    There is no sign-up. Keep the token: until you add a password, it is the only proof of who you are.
    """
    callers.admit_guest()
    return guests.create_guest(body.get("name"), body["kind"], callers.get_request_source().address)


@blueprint.operation(
    "GET",
    "/v1/players",
    query=PlayersQuery,
    reply=define_page_schema(FoundPlayerSchema),
    example=examples.build_page(examples.PLAYER | {"online": True}),
)
def search_players(query: Json) -> Page[FoundPlayerView]:
    """Find players

    In order of name, or of id with only `online=true`. A filtered page may be short, or empty, before the last one.
    """
    return guests.find_players(
        query["name"], query.get("kind"), query.get("online"), query.get("cursor"), query["limit"]
    )


@blueprint.operation("GET", "/v1/me", access="player", reply=PlayerSchema, example=examples.PLAYER)
def get_me(principal: PlayerPrincipal) -> PlayerView:
    """Who I am

    The player whose token this is.
    """
    return serialize_player(principal.player)


@blueprint.operation(
    "PATCH",
    "/v1/me",
    access="player",
    body=PlayerChangeSchema,
    body_example={"name": "Night Owl"},
    reply=PlayerSchema,
    example=examples.PLAYER | {"name": "Night Owl"},
    cost=16,
    stored_items=20,
)
def rename_me(principal: PlayerPrincipal, body: Json) -> PlayerView:
    """Change my name

    Your waiting and running tables show it at once. Finished ones keep the name that you had.
    """
    return serialize_player(renames.rename_self(principal, body["name"]))


@blueprint.operation("DELETE", "/v1/me", access="player")
def delete_me(principal: PlayerPrincipal) -> None:
    """Delete me

    It can't be undone. Your tokens stop working at once. Soon after, you forfeit any match in progress, your ratings
    go, and your matches and messages show "Deleted player".
    """
    guests.delete_player(principal)


@blueprint.operation(
    "GET",
    "/v1/me/tokens",
    access="player",
    query=PageQuery,
    reply=define_page_schema(TokenSchema),
    example=examples.build_page(_EXAMPLE_TOKEN),
)
def list_my_tokens(principal: PlayerPrincipal, query: Json) -> Page[TokenView]:
    """List my tokens

    Oldest first, without the secrets themselves.
    """
    return paginate_items(tokens.list_tokens(principal), query)


@blueprint.operation(
    "POST",
    "/v1/me/tokens",
    access="player",
    body=NewTokenSchema,
    body_example={"label": _EXAMPLE_TOKEN["label"]},
    reply=IssuedTokenSchema,
    example=_EXAMPLE_TOKEN | {"device": None, "last_used_at": None, "token": "TOKEN"},
    status=201,
    errors=[ConflictError],
)
def create_token(principal: PlayerPrincipal, body: Json) -> IssuedTokenView:
    """Make another token

    For another device, or a bot. You may have 20.
    """
    return tokens.add_token(principal, body["label"])


@blueprint.operation("DELETE", "/v1/me/tokens/<token_id>", access="player", errors=[ConflictError])
def revoke_token(principal: PlayerPrincipal, token_id: str) -> None:
    """Revoke a token

    Its open streams end too. A guest's only token can't be revoked.
    """
    tokens.revoke_token(principal, token_id)


@blueprint.operation(
    "GET",
    "/v1/me/account",
    access="player",
    reply=OwnAccountSchema,
    example={
        "player": examples.PLAYER,
        "username": "night-owl",
        "recovery_codes_left": 8,
        "can_reset_password": False,
        "mute": None,
    },
)
def get_my_account(principal: PlayerPrincipal) -> OwnAccountView:
    """Read my account

    Your username, if you have one, and whether you are muted.
    """
    return guests.get_own_account(principal)


@blueprint.operation(
    "GET",
    "/v1/me/blocks",
    access="player",
    query=PageQuery,
    reply=PlayerPageSchema,
    example=examples.build_page(examples.PLAYER),
)
def list_my_blocks(principal: PlayerPrincipal, query: Json) -> Page[PlayerView]:
    """List whom I have blocked

    The latest first.
    """
    return paginate_items(blocks.list_blocked_players(principal), query)


@blueprint.operation("PUT", "/v1/me/blocks/<player_id>", access="player", errors=[ConflictError])
def block_player(principal: PlayerPrincipal, player_id: str) -> None:
    """Block a player

    You no longer get their chat, and they can't challenge you, offer you a rematch or join a table where you sit. You
    may block 200.
    """
    blocks.block_player(principal, player_id)


@blueprint.operation("DELETE", "/v1/me/blocks/<player_id>", access="player")
def unblock_player(principal: PlayerPrincipal, player_id: str) -> None:
    """Unblock a player

    It is safe to repeat.
    """
    blocks.unblock_player(principal, player_id)
