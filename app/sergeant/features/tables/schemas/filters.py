"""The filters that every list of matches takes."""

from typing import Any

from marshmallow import fields, validate

from sergeant.api.schemas import game
from sergeant.api.schemas.base import QuerySchema, build_metadata, define_string
from sergeant.features.archive.models import TableFilter
from sergeant.rules.value import Json


class MatchFilterQuery(QuerySchema):
    since = fields.AwareDateTime(metadata=build_metadata("Only tables created at or after this time."))
    until = fields.AwareDateTime(metadata=build_metadata("Only tables created before this time."))
    ruleset = game.define_ruleset()
    rated = fields.Boolean(metadata=build_metadata("Only rated, or only unrated, tables."))
    opponent = define_string(
        "Only tables where the player or AI with this id has a seat.", validate=validate.Length(max=64)
    )


def parse_table_filter(query: Json, **other_fields: Any) -> TableFilter:
    """Return the filter of a parsed MatchFilterQuery, with its `status` and `room` if it has them."""
    times = {name: round(query[name].timestamp() * 1000) for name in ("since", "until") if name in query}
    values = {
        name: query[name] for name in ("ruleset", "rated", "opponent", "status", "room") if query.get(name, "") != ""
    }
    return TableFilter(**times | values | other_fields)
