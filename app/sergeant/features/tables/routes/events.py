"""Long polls and streams of a table's events."""

from sergeant.api import inputs
from sergeant.api.operation import Resource
from sergeant.errors import ForbiddenError
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.events import EventsQuery, StreamQuery, UpdateSchema
from sergeant.features.tables.service import updates
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.views import UpdateView
from sergeant.identity.principals import Principal
from sergeant.realtime.streams import Stream
from sergeant.rules.value import Json

blueprint = Resource("events", "Following a table, by long poll or by stream.")


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/events",
    query=EventsQuery,
    reply=UpdateSchema,
    example=table_examples.UPDATE,
    cost=2,
    errors=[ForbiddenError],
)
def get_events(principal: Principal, table_id: str, query: Json) -> UpdateView:
    """Get a table's events

    Returns those after `after`. If there are none and the match isn't over, it waits up to `wait` seconds for one.
    """
    return updates.poll_table(
        TableCredentials(principal, query.get("invite")), table_id, parse_event_cursor(query), query["wait"]
    )


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/stream",
    query=StreamQuery,
    reply=UpdateSchema,
    example=table_examples.UPDATE,
    streams=True,
    cost=2,
    errors=[ForbiddenError],
)
def stream_table(principal: Principal, table_id: str, query: Json, last_event_id: str | None) -> Stream:
    """Stream a table's events

    Each message is an Update, and its `id` is its last `seq`. The first comes at once, and the stream ends after the
    one that finishes the match. It resumes from `Last-Event-ID`, or else `after`. A comment comes every 15 seconds.
    """
    after = parse_event_cursor(query) if last_event_id is None else (inputs.parse_last_event_id(last_event_id), None)
    return updates.stream_table(TableCredentials(principal, query.get("invite")), table_id, after)


def parse_event_cursor(query: Json) -> updates.EventCursor:
    """Return the cursor that a validated `after` and `at` name."""
    return query["after"], round(query["at"].timestamp() * 1000) if "at" in query else None
