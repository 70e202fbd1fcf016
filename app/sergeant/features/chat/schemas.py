"""Schemas of chat messages and their feeds."""

from sergeant.api import examples
from sergeant.api.schemas.base import (
    BodySchema,
    ResponseSchema,
    define_boolean,
    define_integer,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.feeds import (
    EXAMPLE_TIME,
    FeedQuery,
    FeedStreamQuery,
    define_event_schema,
    define_update_schema,
)
from sergeant.api.schemas.pages import PageQuery, define_page_schema
from sergeant.api.schemas.players import PlayerSchema, define_user_text
from sergeant.api.schemas.requests import InviteQuery
from sergeant.text import MAX_MESSAGE_LENGTH

EXAMPLE_MESSAGE = {
    "id": examples.NOW.wall,
    "at": EXAMPLE_TIME,
    "player": examples.PLAYER,
    "text": "Good luck!",
    "spectator": False,
}


class NewMessageSchema(BodySchema):
    text = define_user_text("One line of plain text.", MAX_MESSAGE_LENGTH, required=True)


class MessageSchema(ResponseSchema):
    id = define_integer()
    at = define_timestamp()
    player = define_nested(PlayerSchema)
    text = define_string("Plain text. Never treat it as markup.")
    spectator = define_boolean("Whether it was said at a table by someone without a seat.")


MessagePageSchema = define_page_schema(MessageSchema)

CHAT_EVENTS = (
    define_event_schema("chat", "Someone has spoken.", message=define_nested(MessageSchema)),
    define_event_schema("chat_removed", "An admin has removed a message.", id=define_integer("The message's id.")),
)


TableChatUpdateSchema = define_update_schema("TableChat", *CHAT_EVENTS)


class ChatPageQuery(InviteQuery, PageQuery):
    pass


class ChatQuery(InviteQuery, FeedQuery):
    pass


class ChatStreamQuery(InviteQuery, FeedStreamQuery):
    pass
