"""Schemas of announcements and their events."""

from sergeant.api.schemas.base import BodySchema, ResponseSchema, define_nested, define_string, define_timestamp
from sergeant.api.schemas.feeds import define_event_schema
from sergeant.api.schemas.players import define_user_text
from sergeant.api.schemas.requests import define_duration
from sergeant.text import MAX_MESSAGE_LENGTH


class NewAnnouncementSchema(BodySchema):
    text = define_user_text("One line of plain text.", MAX_MESSAGE_LENGTH, required=True)
    duration_s = define_duration("How long it is shown. Null for until it is removed.")


class AnnouncementSchema(ResponseSchema):
    id = define_string()
    text = define_string("Plain text. Never treat it as markup.")
    created_at = define_timestamp()
    expires_at = define_timestamp("Stop showing it then: there is no event. Null for never.", allow_none=True)


ANNOUNCEMENT_EVENTS = (
    define_event_schema(
        "announcement", "An admin has posted an announcement.", announcement=define_nested(AnnouncementSchema)
    ),
    define_event_schema("announcement_removed", "An admin has removed an announcement.", id=define_string("Its id.")),
)
