"""Schemas of reports and moderation."""

from typing import Any, get_args

from marshmallow import fields, validate

from sergeant.api.schemas.base import (
    BodySchema,
    QuerySchema,
    ResponseSchema,
    build_metadata,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.pages import PageQuery
from sergeant.api.schemas.players import PlayerSchema
from sergeant.features.moderation.models import ReportReason, ReportStatus, ReportType
from sergeant.text import MAX_MESSAGE_LENGTH


class RoomSettingsSchema(BodySchema):
    name = define_string(required=True)
    description = define_string(load_default="")


_REASONS = get_args(ReportReason.__value__)
_STATUSES = get_args(ReportStatus.__value__)


def _define_id(description: str, **options: Any) -> fields.String:
    """SQL can't hold every character, so an id is checked before it gets there."""
    return define_string(description, validate=validate.Regexp(r"^[a-z0-9-]{1,32}$", error="Must be an id."), **options)


def _define_optional_text(description: str) -> fields.String:
    return fields.String(load_default=None, metadata=build_metadata(description, maxLength=MAX_MESSAGE_LENGTH))


class NewReportSchema(BodySchema):
    """Name a `player`; or a `table`, with or without a `player`; or a `message`, with its `room` or `table`."""

    player = _define_id("The id of the player.", load_default=None)
    table = _define_id("The id of the match, or of the table where the message is.", load_default=None)
    room = _define_id("The id of the room where the message is.", load_default=None)
    message = define_integer("The id of the message.", 0, 2**53 - 1, load_default=None)
    invite = define_string("For a private table where you have no seat.", load_default=None)
    reason = define_enum(_REASONS, load_default="other")
    comment = _define_optional_text("For the admins.")


class ReportReceiptSchema(ResponseSchema):
    id = define_string()
    type = define_enum(get_args(ReportType.__value__))
    created_at = define_timestamp()


class ReportSchema(ReportReceiptSchema):
    reporter = define_nested(PlayerSchema)
    player = define_nested(PlayerSchema, "Who is reported, or wrote the message.", allow_none=True)
    table = define_string(allow_none=True)
    room = define_string(allow_none=True)
    message = define_integer(allow_none=True)
    message_text = define_string("As it was when it was reported.", allow_none=True)
    reason = define_enum(_REASONS)
    comment = define_string(allow_none=True)
    status = define_enum(_STATUSES)
    closed_at = define_timestamp(allow_none=True)
    note = define_string("An admin's note.", allow_none=True)


class ReportPageSchema(ResponseSchema):
    items = define_list(ReportSchema)
    next = define_string("The cursor of the next page, or null at the end.", allow_none=True)
    count = define_integer("How many reports match, on all pages.")


class ReportsQuery(PageQuery):
    status = define_enum(_STATUSES, load_default="open")
    player = _define_id("Only the reports about the player with this id.")


class ReportChangeSchema(BodySchema):
    status = define_enum(_STATUSES, required=True)
    note = _define_optional_text("For other admins.")


class ReportClosureSchema(ReportChangeSchema):
    status = define_enum(("resolved", "dismissed"), required=True)
    player = _define_id("Close the reports about this player.", load_default=None)
    reporter = _define_id("Close the reports by this player.", load_default=None)


class CountSchema(ResponseSchema):
    count = define_integer()


class UsernameQuery(QuerySchema):
    username = define_string("In any letter case.", validate=validate.Length(1, 128), required=True)
