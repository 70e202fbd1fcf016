"""Schemas of rooms and their feeds."""

from sergeant.api.schemas.base import ResponseSchema, define_integer, define_nested, define_string
from sergeant.api.schemas.feeds import define_event_schema, define_update_schema
from sergeant.api.schemas.pages import define_page_schema
from sergeant.api.schemas.players import PlayerSchema
from sergeant.features.announcements.schemas import ANNOUNCEMENT_EVENTS
from sergeant.features.chat.schemas import CHAT_EVENTS
from sergeant.features.tables.schemas.table import TableSchema

EXAMPLE_ROOM = {
    "id": "main",
    "name": "Main room",
    "description": "Open to everyone.",
    "present": 12,
    "waiting": 2,
    "playing": 3,
}


class RoomSchema(ResponseSchema):
    id = define_string()
    name = define_string()
    description = define_string()
    present = define_integer("How many players are following it.")
    waiting = define_integer("How many of its public tables have a free seat.")
    playing = define_integer("How many of its public tables are playing.")


PlayerPageSchema = define_page_schema(PlayerSchema)
RoomUpdateSchema = define_update_schema(
    "Room",
    define_event_schema(
        "table_changed",
        "A public table has opened, closed, started or finished, or its seats have changed."
        " With a person seated, it also comes after each deal.",
        id=define_string("The table's id."),
        table=define_nested(
            TableSchema, "As a spectator sees it now. Null if it closed without starting.", allow_none=True
        ),
    ),
    define_event_schema(
        "player_entered",
        "A player has begun to follow the room, or is present and has a new name.",
        player=define_nested(PlayerSchema),
    ),
    define_event_schema(
        "player_left", "A player hasn't followed the room for 45 seconds.", player=define_nested(PlayerSchema)
    ),
    define_event_schema(
        "bot_entered",
        "A bot has entered the `bots` room, or is there and has a new name. Every room gets this.",
        player=define_nested(PlayerSchema),
    ),
    define_event_schema(
        "bot_left", "A bot has left the `bots` room. Every room gets this.", player=define_nested(PlayerSchema)
    ),
    *CHAT_EVENTS,
    *ANNOUNCEMENT_EVENTS,
)
