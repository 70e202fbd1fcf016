"""HTTP operations for room and table chat."""

from sergeant.api import examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import build_example_update, parse_resume_position
from sergeant.api.schemas.pages import PageQuery, parse_numeric_cursor
from sergeant.api.schemas.requests import InviteQuery
from sergeant.errors import ForbiddenError
from sergeant.features.chat import service
from sergeant.features.chat.schemas import (
    EXAMPLE_MESSAGE,
    ChatPageQuery,
    ChatQuery,
    ChatStreamQuery,
    MessagePageSchema,
    MessageSchema,
    NewMessageSchema,
    TableChatUpdateSchema,
)
from sergeant.features.chat.views import MessageView
from sergeant.features.tables.service.access import TableCredentials
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.pages import Page
from sergeant.realtime.feeds import FeedUpdate
from sergeant.realtime.streams import Stream
from sergeant.rules.value import Json

blueprint = Resource("chat", "Talk in rooms and at tables.")

_EXAMPLE_PAGE = examples.build_page(EXAMPLE_MESSAGE)
_EXAMPLE_UPDATE = build_example_update({"type": "chat", "message": EXAMPLE_MESSAGE})
_EXAMPLE_BODY = {"text": EXAMPLE_MESSAGE["text"]}


@blueprint.operation("GET", "/v1/rooms/<room_id>/chat", query=PageQuery, reply=MessagePageSchema, example=_EXAMPLE_PAGE)
def list_room_chat(principal: Principal, room_id: str, query: Json) -> Page[MessageView]:
    """Read a room's chat

    Newest first. The last 500 messages are kept, and new ones come among the room's events.
    """
    return service.list_room_messages(principal, room_id, parse_numeric_cursor(query), query["limit"])


@blueprint.operation(
    "POST",
    "/v1/rooms/<room_id>/chat",
    access="player",
    body=NewMessageSchema,
    body_example=_EXAMPLE_BODY,
    reply=MessageSchema,
    example=EXAMPLE_MESSAGE,
    status=201,
)
def say_in_room(principal: PlayerPrincipal, room_id: str, body: Json, idempotency_key: str | None) -> MessageView:
    """Say something in a room

    Anyone can read it.
    """
    return service.post_room_message(principal, room_id, body["text"], idempotency_key)


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/chat",
    query=ChatPageQuery,
    reply=MessagePageSchema,
    example=_EXAMPLE_PAGE,
    errors=[ForbiddenError],
)
def list_table_chat(principal: Principal, table_id: str, query: Json) -> Page[MessageView]:
    """Read a table's chat

    Newest first. While the match is in progress, only spectators with a token get what spectators have said.
    """
    return service.list_table_messages(
        TableCredentials(principal, query.get("invite")), table_id, parse_numeric_cursor(query), query["limit"]
    )


@blueprint.operation(
    "POST",
    "/v1/tables/<table_id>/chat",
    access="player",
    query=InviteQuery,
    body=NewMessageSchema,
    body_example=_EXAMPLE_BODY,
    reply=MessageSchema,
    example=EXAMPLE_MESSAGE,
    status=201,
)
def say_at_table(
    principal: PlayerPrincipal, table_id: str, query: Json, body: Json, idempotency_key: str | None
) -> MessageView:
    """Say something at a table

    What a spectator says is kept from the players while the match is in progress.
    """
    return service.post_table_message(principal, table_id, query.get("invite"), body["text"], idempotency_key)


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/chat/events",
    query=ChatQuery,
    reply=TableChatUpdateSchema,
    example=_EXAMPLE_UPDATE,
    errors=[ForbiddenError],
)
def get_table_chat_events(principal: Principal, table_id: str, query: Json) -> FeedUpdate:
    """Get what is new in a table's chat

    With `after=0`, it starts with all that has been said.
    """
    feed = service.create_table_chat_feed(
        TableCredentials(principal, query.get("invite")), table_id, query.get("after")
    )
    return feed.poll(principal, query["wait"])


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/chat/stream",
    query=ChatStreamQuery,
    reply=TableChatUpdateSchema,
    example=_EXAMPLE_UPDATE,
    streams=True,
    errors=[ForbiddenError],
)
def stream_table_chat(principal: Principal, table_id: str, query: Json, last_event_id: str | None) -> Stream:
    """Stream a table's chat

    It goes on after the match has ended, and resumes from `Last-Event-ID` or `after`.
    """
    feed = service.create_table_chat_feed(
        TableCredentials(principal, query.get("invite")), table_id, parse_resume_position(query, last_event_id)
    )
    return feed.stream(principal)
