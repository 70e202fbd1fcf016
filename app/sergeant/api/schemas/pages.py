"""Pagination."""

from collections.abc import Sequence

from marshmallow import Schema, fields, validate

from sergeant.api.schemas.base import (
    QuerySchema,
    ResponseSchema,
    build_metadata,
    define_integer,
    define_list,
    define_string,
)
from sergeant.errors import ValidationError
from sergeant.pages import Page
from sergeant.rules.value import Json

MAX_PAGE_SIZE = 500


def define_limit(default: int) -> fields.Integer:
    """Return the `limit` query parameter."""
    return define_integer("The most items to return.", 1, MAX_PAGE_SIZE, strict=False, load_default=default)


class PageQuery(QuerySchema):
    limit = define_limit(50)
    cursor = fields.String(validate=validate.Length(max=200), metadata=build_metadata("The `next` of the page before."))


def define_page_schema(item: type[Schema]) -> type[Schema]:
    """Return the schema `<Item>Page`. Call it once for each item schema."""
    members = {
        "items": define_list(item),
        "next": define_string("The cursor of the next page, or null at the end.", allow_none=True),
    }
    return type(f"{item.__name__.removesuffix('Schema')}PageSchema", (ResponseSchema,), members)


def parse_numeric_cursor(query: Json) -> int:
    """Return the query's `cursor` as an integer, or 0 for the first page. Raises ValidationError."""
    cursor = query.get("cursor") or "0"
    if not cursor.isdecimal() or len(cursor) > 15:
        raise ValidationError.from_field("cursor", "Must be the `next` of an earlier page.")
    return int(cursor)


def paginate_items[T](items: Sequence[T], query: Json) -> Page[T]:
    """Return the page of the in-memory list `items` that `query` selects. Raises ValidationError."""
    start = parse_numeric_cursor(query)
    end = start + query["limit"]
    return {"items": list(items[start:end]), "next": str(end) if end < len(items) else None}
