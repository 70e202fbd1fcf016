"""The schemas shared by the feeds of rooms, chat and players."""

from typing import Any

from marshmallow import Schema, fields

from sergeant.api import examples, inputs
from sergeant.api.schemas.base import (
    OneOf,
    QuerySchema,
    ResponseSchema,
    define_boolean,
    define_integer,
    define_list,
    define_tag,
    define_timestamp,
)
from sergeant.api.schemas.requests import define_after, define_wait
from sergeant.rules.times import format_timestamp
from sergeant.rules.value import Json

EXAMPLE_TIME = format_timestamp(examples.NOW.wall)


class FeedStreamQuery(QuerySchema):
    after = define_after("The `last` of the update before. 0 asks for all that is kept. Left out, it starts from now.")


class FeedQuery(FeedStreamQuery):
    wait = define_wait("The most seconds to wait for news.")


def define_event_schema(name: str, description: str, **members: fields.Field[Any]) -> type[Schema]:
    """Return the schema of the events whose `type` is `name`."""
    common = {"__doc__": description, "seq": define_integer(), "at": define_timestamp(), "type": define_tag(name)}
    return type(f"{name.title().replace('_', '')}EventSchema", (ResponseSchema,), common | members)


def define_update_schema(name: str, *events: type[Schema]) -> type[Schema]:
    """Return the schema `<name>Update`, whose events are a `<name>Event`."""
    members = {
        "events": define_list(OneOf(f"{name}Event", "Ignore any `type` that you don't know.", events)),
        "last": define_integer("Send it as the next `after`."),
        "more": define_boolean("Whether more events are waiting."),
        "reset": define_boolean("Whether some events after yours are no longer kept. Read afresh whatever you show."),
    }
    return type(f"{name}UpdateSchema", (ResponseSchema,), members)


def build_example_update(body: Json) -> Json:
    """Return an example update that has one event with `body`."""
    seq = examples.NOW.wall
    return {"events": [{"seq": seq, "at": EXAMPLE_TIME, **body}], "last": seq, "more": False, "reset": False}


def parse_resume_position(query: Json, last_event_id: str | None) -> int | None:
    """Return the seq to resume after: Last-Event-ID if present, else `after`. Raises ValidationError."""
    return query.get("after") if last_event_id is None else inputs.parse_last_event_id(last_event_id)
