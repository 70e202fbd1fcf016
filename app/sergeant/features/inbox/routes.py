"""HTTP operations on the caller's notices."""

from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import FeedQuery, FeedStreamQuery, build_example_update, parse_resume_position
from sergeant.features.inbox import service
from sergeant.features.inbox.schemas import NoticeUpdateSchema
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.identity.principals import PlayerPrincipal
from sergeant.realtime.feeds import FeedUpdate
from sergeant.realtime.streams import Stream
from sergeant.rules.value import Json

blueprint = Resource("notices", "What concerns me: a match found, a rematch offer, my next tournament table.")

_EXAMPLE_UPDATE = build_example_update(
    {"type": "match_started", "table": table_examples.TABLE["id"], "origin": table_examples.TABLE["origin"]}
)


@blueprint.operation(
    "GET", "/v1/me/events", access="player", query=FeedQuery, reply=NoticeUpdateSchema, example=_EXAMPLE_UPDATE
)
def get_my_events(principal: PlayerPrincipal, query: Json) -> FeedUpdate:
    """Get what concerns me

    Notices are kept for an hour after the latest.
    """
    return service.poll_notices(principal, query.get("after"), query["wait"])


@blueprint.operation(
    "GET",
    "/v1/me/stream",
    access="player",
    query=FeedStreamQuery,
    reply=NoticeUpdateSchema,
    example=_EXAMPLE_UPDATE,
    streams=True,
)
def stream_my_events(principal: PlayerPrincipal, query: Json, last_event_id: str | None) -> Stream:
    """Stream what concerns me

    It resumes from `Last-Event-ID` or `after`. While it is open, your quick-match ticket stays in its queue.
    """
    return service.stream_notices(principal, parse_resume_position(query, last_event_id))
