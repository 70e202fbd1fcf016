"""The channels of the socket. Each is the stream of an HTTP operation, and takes the same parameters."""

import re
from collections.abc import Callable
from typing import NamedTuple

from marshmallow import Schema

from sergeant.api import inputs
from sergeant.api.schemas.base import define_enum, define_string, define_tag
from sergeant.api.schemas.feeds import FeedStreamQuery
from sergeant.api.schemas.requests import define_after
from sergeant.errors import UnauthenticatedError, ValidationError
from sergeant.features.chat import service as chat_service
from sergeant.features.chat.schemas import ChatStreamQuery, TableChatUpdateSchema
from sergeant.features.inbox import service as inbox_service
from sergeant.features.inbox.schemas import NoticeUpdateSchema
from sergeant.features.lobby import service as lobby_service
from sergeant.features.lobby.schemas import RoomUpdateSchema
from sergeant.features.tables.routes.events import parse_event_cursor
from sergeant.features.tables.schemas.events import StreamQuery, UpdateSchema
from sergeant.features.tables.service import updates
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tournaments.schemas import TournamentListUpdateSchema, TournamentSchema
from sergeant.features.tournaments.service import list_feed
from sergeant.features.tournaments.service import queries as tournament_queries
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.realtime.streams import Stream
from sergeant.rules.value import Json
from sergeant.server.websocket.messages import RequestSchema


class Channel(NamedTuple):
    name: str
    address: str
    """Such as `tables/ID`."""
    pattern: re.Pattern[str]
    request_schema: Schema
    update_schema: type[Schema]
    create_stream: Callable[[Principal, str, Json], Stream]
    """Takes the caller, the channel's ID and the validated request."""


class _TableQuery(StreamQuery):
    view = define_enum(
        ("always", "turn"),
        "With `turn`, `table` is null unless the update is the first or the last, is a reset, or gives you a turn.",
        load_default="always",
    )


class _TournamentQuery(Schema):
    after = define_after("The `version` that you have.")


def require_player(principal: Principal) -> PlayerPrincipal:
    """Return `principal`. Raises UnauthenticatedError unless it is a player."""
    if principal.role != "player":
        raise UnauthenticatedError('Send {"type": "authenticate", "token": TOKEN} first.')
    return principal


def create_stream(principal: Principal, request: Json) -> Stream:
    """Return the stream that a `subscribe` request names. Raises ValidationError, or as its service does."""
    name = request.get("channel")
    for channel in CHANNELS:
        if isinstance(name, str) and (match := channel.pattern.fullmatch(name)):
            # JavaScript clients often send null for an option that they don't have.
            fields = {field: value for field, value in request.items() if value is not None}
            query = inputs.validate_input(channel.request_schema, fields)
            return channel.create_stream(principal, match[1] if match.lastindex else "", query)
    raise ValidationError.from_field("channel", f"Must be one of: {', '.join(item.address for item in CHANNELS)}.")


def _define_channel(
    name: str,
    address: str,
    query_schema: type[Schema],
    update_schema: type[Schema],
    create: Callable[[Principal, str, Json], Stream],
) -> Channel:
    pattern = re.compile(f"^{address.replace('ID', '([^/]+)')}$")
    channel_field = define_string(f"`{address}`", required=True)
    channel_field.metadata["pattern"] = pattern.pattern  # type: ignore[index]
    members = {
        "__doc__": f"Follow `{address}`, replacing any earlier subscription to it. The reply is its first update.",
        "type": define_tag("subscribe"),
        "channel": channel_field,
    }
    request_schema = type(f"Subscribe{name}Schema", (RequestSchema, query_schema), members)
    return Channel(name, address, pattern, request_schema(), update_schema, create)


def _stream_table(principal: Principal, table_id: str, query: Json) -> Stream:
    credentials = TableCredentials(principal, query.get("invite"))
    return updates.stream_table(credentials, table_id, parse_event_cursor(query), turns_only=query["view"] == "turn")


def _stream_table_chat(principal: Principal, table_id: str, query: Json) -> Stream:
    credentials = TableCredentials(principal, query.get("invite"))
    return chat_service.create_table_chat_feed(credentials, table_id, query.get("after")).stream(principal)


def _stream_room(principal: Principal, room_id: str, query: Json) -> Stream:
    return lobby_service.stream_room(principal, room_id, query.get("after"))


def _stream_tournament(principal: Principal, tournament_id: str, query: Json) -> Stream:
    return tournament_queries.stream_tournament(principal, tournament_id, query.get("after"))


def _stream_tournament_list(principal: Principal, _: str, query: Json) -> Stream:
    return list_feed.stream_tournament_list(principal, query.get("after"))


def _stream_notices(principal: Principal, _: str, query: Json) -> Stream:
    return inbox_service.stream_notices(require_player(principal), query.get("after"))


CHANNELS = (
    _define_channel("Table", "tables/ID", _TableQuery, UpdateSchema, _stream_table),
    _define_channel("TableChat", "tables/ID/chat", ChatStreamQuery, TableChatUpdateSchema, _stream_table_chat),
    _define_channel("Room", "rooms/ID", FeedStreamQuery, RoomUpdateSchema, _stream_room),
    _define_channel("Tournament", "tournaments/ID", _TournamentQuery, TournamentSchema, _stream_tournament),
    _define_channel(
        "TournamentList", "tournaments", FeedStreamQuery, TournamentListUpdateSchema, _stream_tournament_list
    ),
    _define_channel("Notices", "me", FeedStreamQuery, NoticeUpdateSchema, _stream_notices),
)
