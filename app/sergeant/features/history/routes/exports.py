"""Streams of records, as newline-delimited JSON."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from flask import Response, request

from sergeant.api.addresses import get_client_address
from sergeant.api.operation import Resource
from sergeant.errors import RateLimitedError
from sergeant.features.history.service import exports
from sergeant.features.profiles import service as profiles_service
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.filters import MatchFilterQuery, parse_table_filter
from sergeant.features.tables.schemas.records import RecordSchema
from sergeant.identity.principals import Principal
from sergeant.rules.value import Json
from sergeant.runtime.request_limits import MAX_CONCURRENT_COST

MEDIA_TYPE = "application/x-ndjson"
MAX_EXPORTS_PER_ADDRESS = 4

_COUNT_HEADER = "X-Estimated-Count"
_RETRY_AFTER_S = 5

_export_counts: Counter[str] = Counter()


class _ExportResource(Resource):
    def doc(self, **docs: Any) -> Any:
        success = {
            "description": "A record on each line. If the server fails midway, it drops the connection.",
            "headers": {
                _COUNT_HEADER: {
                    "description": "About how many records follow, if there is no filter.",
                    "schema": {"type": "integer"},
                }
            },
            "content": {MEDIA_TYPE: docs["responses"]["200"]["content"]["application/json"]},
        }
        return super().doc(**docs | {"responses": docs["responses"] | {"200": success}})


blueprint = _ExportResource("exports", "The records of many matches at once.")

_OPTIONS: Json = {
    "query": MatchFilterQuery,
    "reply": RecordSchema,
    "example": table_examples.RECORD,
    "cost": MAX_CONCURRENT_COST,
}


@blueprint.operation("GET", "/v1/players/<player_id>/records", **_OPTIONS)
def export_player_records(principal: Principal, player_id: str, query: Json) -> Response:
    """Export a player's records

    Every finished match of theirs that is public or that you played in, newest first.
    """
    profiles_service.require_player(player_id)
    lines = exports.iterate_player_records(parse_table_filter(query), player_id, principal.player_id)
    count = (
        None if query else exports.estimate_record_count(player_id, include_private=principal.player_id == player_id)
    )
    return _build_export_response(lines, count)


@blueprint.operation("GET", "/v1/admin/records", access="admin", **_OPTIONS)
def export_all_records(query: Json) -> Response:
    """Export every record

    Private matches too, newest first. It needs the admin token.
    """
    count = None if query else exports.estimate_record_count(None, include_private=True)
    return _build_export_response(exports.iterate_records(parse_table_filter(query), is_admin=True), count)


def _build_export_response(lines: Iterator[bytes], estimated_count: int | None) -> Response:
    release_slot = _acquire_slot(get_client_address(request.environ))
    try:
        # Read now, so that an outage becomes an ordinary error response.
        first_lines = list(islice(lines, 1))
    except BaseException:
        release_slot()
        raise
    response = Response(chain(first_lines, lines), content_type=MEDIA_TYPE)
    response.call_on_close(release_slot)
    if estimated_count is not None:
        response.headers[_COUNT_HEADER] = str(estimated_count)
    return response


def _acquire_slot(address: str) -> Callable[[], None]:
    def release_slot() -> None:
        _export_counts[address] -= 1
        if not _export_counts[address]:
            del _export_counts[address]

    if _export_counts[address] >= MAX_EXPORTS_PER_ADDRESS:
        raise RateLimitedError(
            f"This address has {MAX_EXPORTS_PER_ADDRESS} exports running. Wait for one to end.", _RETRY_AFTER_S
        )
    _export_counts[address] += 1
    return release_slot
