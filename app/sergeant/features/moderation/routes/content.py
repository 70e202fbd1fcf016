"""HTTP operations for managing rooms, chat and tournaments."""

import re

from sergeant.api import examples
from sergeant.api.admin_resource import AdminResource
from sergeant.api.schemas.pages import PageQuery, parse_numeric_cursor
from sergeant.errors import ConflictError, ValidationError
from sergeant.features.admin.service import operations
from sergeant.features.chat import service as chat_service
from sergeant.features.chat.schemas import EXAMPLE_MESSAGE, MessagePageSchema
from sergeant.features.chat.views import MessageView
from sergeant.features.lobby import service as lobby_service
from sergeant.features.lobby.schemas import EXAMPLE_ROOM, RoomSchema
from sergeant.features.lobby.views import RoomView
from sergeant.features.moderation.schemas import RoomSettingsSchema
from sergeant.features.ratings.service import voiding
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.table import TableSchema
from sergeant.features.tournaments.schemas import EXAMPLE_ENTRY, EXAMPLE_TOURNAMENT, EntrySchema, TournamentSchema
from sergeant.features.tournaments.service import entries, tournaments
from sergeant.features.tournaments.views import EntryView, TournamentView
from sergeant.identity.principals import AdminPrincipal
from sergeant.pages import Page
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView
from sergeant.rules.views import serialize_table

blueprint = AdminResource("moderation", "Managing rooms, chat and tournaments. These need the admin token.")

_MESSAGE_ID_VARIABLE = f"<int(max={2**53}):message_id>"


@blueprint.admin(
    "PUT",
    "/rooms/<room_id>",
    body=RoomSettingsSchema,
    body_example={"name": "Night owls", "description": "Late games."},
    reply=RoomSchema,
    example=EXAMPLE_ROOM,
    errors=[ConflictError],
)
def save_room(room_id: str, body: Json) -> RoomView:
    """Add or change a room

    Its id is up to 32 lower-case letters, digits and hyphens.
    """
    if not re.fullmatch(lobby_service.ID_PATTERN, room_id):
        raise ValidationError.from_field(
            "room_id", "Must be up to 32 lower-case letters, digits and hyphens, such as night-owls."
        )
    return lobby_service.save_room(room_id, body["name"], body["description"])


@blueprint.admin("DELETE", "/rooms/<room_id>", errors=[ConflictError])
def remove_room(room_id: str) -> None:
    """Remove a room

    Its chat goes, and its tables play on. `main` can't be removed.
    """
    lobby_service.remove_room(room_id)


@blueprint.admin("DELETE", f"/rooms/<room_id>/chat/{_MESSAGE_ID_VARIABLE}")
def remove_room_message(room_id: str, message_id: int) -> None:
    """Remove a message from a room

    Those who follow the room are told to hide it.
    """
    chat_service.remove_room_message(room_id, message_id)


@blueprint.admin(
    "GET",
    "/tables/<table_id>/chat",
    query=PageQuery,
    reply=MessagePageSchema,
    example=examples.build_page(EXAMPLE_MESSAGE),
)
def inspect_table_chat(table_id: str, query: Json) -> Page[MessageView]:
    """Read all of a table's chat

    Players' and spectators' alike, newest first, at a private table too.
    """
    operations.get_table(table_id)
    return chat_service.list_all_table_messages(table_id, parse_numeric_cursor(query), query["limit"])


@blueprint.admin("DELETE", f"/tables/<table_id>/chat/{_MESSAGE_ID_VARIABLE}")
def remove_table_message(table_id: str, message_id: int) -> None:
    """Remove a message from a table

    Those who follow its chat are told to hide it.
    """
    chat_service.remove_table_message(table_id, message_id)


@blueprint.admin(
    "POST",
    "/tournaments/<tournament_id>/start",
    reply=TournamentSchema,
    example=EXAMPLE_TOURNAMENT | {"status": "playing"},
    errors=[ConflictError],
)
def start_any_tournament(principal: AdminPrincipal, tournament_id: str) -> TournamentView:
    """Start any tournament

    As its organiser could.
    """
    return tournaments.start_tournament(principal, tournament_id)


@blueprint.admin(
    "POST",
    "/tournaments/<tournament_id>/cancel",
    reply=TournamentSchema,
    example=EXAMPLE_TOURNAMENT | {"status": "cancelled"},
    errors=[ConflictError],
)
def cancel_any_tournament(principal: AdminPrincipal, tournament_id: str) -> TournamentView:
    """Cancel any tournament

    Its matches in progress are aborted.
    """
    return tournaments.cancel_tournament(principal, tournament_id)


@blueprint.admin(
    "DELETE",
    "/tournaments/<tournament_id>/entries/<player_id>",
    reply=EntrySchema,
    example=EXAMPLE_ENTRY | {"status": "removed"},
    errors=[ConflictError],
)
def remove_any_entry(principal: AdminPrincipal, tournament_id: str, player_id: str) -> EntryView:
    """Remove a player from any tournament

    As its organiser could.
    """
    return entries.remove_entry(principal, tournament_id, player_id)


@blueprint.admin("POST", "/tables/<table_id>/void", reply=TableSchema, example=table_examples.FINISHED_TABLE)
def void_match(table_id: str) -> TableView:
    """Void a match

    It becomes unrated, and soon after its players' ratings are corrected. Its record and any tournament points stand.
    """
    snapshot = voiding.void_match(table_id)
    return serialize_table(snapshot.table, None, snapshot.now)
