"""HTTP operations on rooms."""

from sergeant.api import examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import FeedQuery, FeedStreamQuery, build_example_update, parse_resume_position
from sergeant.api.schemas.pages import PageQuery, define_page_schema, paginate_items
from sergeant.features.lobby import service
from sergeant.features.lobby.schemas import EXAMPLE_ROOM, PlayerPageSchema, RoomSchema, RoomUpdateSchema
from sergeant.features.lobby.views import RoomView
from sergeant.identity import players
from sergeant.identity.principals import Principal
from sergeant.pages import Page
from sergeant.realtime.feeds import FeedUpdate
from sergeant.realtime.streams import Stream
from sergeant.rules.value import Json

blueprint = Resource("rooms", "Where tables are listed and players meet.")

_EXAMPLE_UPDATE = build_example_update({"type": "player_entered", "player": examples.PLAYER})


@blueprint.operation(
    "GET", "/v1/rooms", query=PageQuery, reply=define_page_schema(RoomSchema), example=examples.build_page(EXAMPLE_ROOM)
)
def list_rooms(query: Json) -> Page[RoomView]:
    """List rooms

    For a room's tables, use `GET /v1/tables` with `room`.
    """
    return paginate_items(service.list_rooms(), query)


@blueprint.operation("GET", "/v1/rooms/<room_id>", reply=RoomSchema, example=EXAMPLE_ROOM)
def get_room(room_id: str) -> RoomView:
    """Read a room

    Its name, and how busy it is.
    """
    return service.get_room(room_id)


@blueprint.operation(
    "GET",
    "/v1/rooms/<room_id>/players",
    query=PageQuery,
    reply=PlayerPageSchema,
    example=examples.build_page(examples.PLAYER),
)
def list_room_players(room_id: str, query: Json) -> Json:
    """List who is in a room

    Those who have followed its events or its stream, with their token, in the last 45 seconds.
    """
    page = paginate_items(service.list_present_player_ids(room_id), query)
    views = players.serialize_players_by_id(page["items"])
    return page | {"items": [views[player_id] for player_id in page["items"]]}


@blueprint.operation(
    "GET", "/v1/rooms/<room_id>/events", query=FeedQuery, reply=RoomUpdateSchema, example=_EXAMPLE_UPDATE
)
def get_room_events(principal: Principal, room_id: str, query: Json) -> FeedUpdate:
    """Get a room's events

    Changes to its tables, its chat and who is present. To miss nothing, call this first and then list its tables.
    """
    return service.poll_room(principal, room_id, query.get("after"), query["wait"])


@blueprint.operation(
    "GET",
    "/v1/rooms/<room_id>/stream",
    query=FeedStreamQuery,
    reply=RoomUpdateSchema,
    example=_EXAMPLE_UPDATE,
    streams=True,
)
def stream_room(principal: Principal, room_id: str, query: Json, last_event_id: str | None) -> Stream:
    """Stream a room's events

    The first message comes at once, and each has its `last` as its `id`. It resumes from `Last-Event-ID` or `after`.
    """
    return service.stream_room(principal, room_id, parse_resume_position(query, last_event_id))
