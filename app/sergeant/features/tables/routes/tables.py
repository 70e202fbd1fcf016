"""Creating, finding, joining and leaving tables."""

from sergeant.api import examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.requests import InviteQuery
from sergeant.errors import (
    AlreadySeatedError,
    AlreadyStartedError,
    ConflictError,
    ForbiddenError,
    NotSeatedError,
    TableFullError,
    TooManyTablesError,
)
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.filters import parse_table_filter
from sergeant.features.tables.schemas.requests import (
    LeaveQuery,
    NewSeatSchema,
    NewTableSchema,
    OwnTablesQuery,
    TablesQuery,
)
from sergeant.features.tables.schemas.table import TablePageSchema, TableSchema
from sergeant.features.tables.service import listing, tables
from sergeant.features.tables.service.access import TableCredentials
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.pages import Page
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView

blueprint = Resource("tables", "Creating, finding, joining and leaving tables.")


@blueprint.operation(
    "POST",
    "/v1/tables",
    access="player",
    body=NewTableSchema,
    body_example={"ai": ["easy", "medium"]},
    reply=TableSchema,
    example=table_examples.TABLE,
    status=201,
    errors=[TooManyTablesError],
)
def create_table(principal: PlayerPrincipal, body: Json, idempotency_key: str | None) -> TableView:
    """Create a table

    You are its host, in seat 0. Play starts as soon as three seats are full.
    """
    if "secret" in body:
        body["secret"] = body["secret"].lower()
    return tables.create_table(principal, tables.NewTable(**body), idempotency_key)


@blueprint.operation(
    "GET", "/v1/tables", query=TablesQuery, reply=TablePageSchema, example=examples.build_page(table_examples.TABLE)
)
def list_tables(principal: Principal, query: Json) -> Page[TableView]:
    """List public tables

    Newest first. Ask for `status=waiting` to find one to join.
    """
    selection = parse_table_filter(query, scope="listed")
    return listing.list_tables(selection, principal.player_id, query.get("cursor"), query["limit"])


@blueprint.operation(
    "GET",
    "/v1/me/tables",
    access="player",
    query=OwnTablesQuery,
    reply=TablePageSchema,
    example=examples.build_page(table_examples.TABLE),
)
def list_my_tables(principal: PlayerPrincipal, query: Json) -> Page[TableView]:
    """List my tables

    Every table where you have a seat, private ones included, newest first.
    """
    selection = parse_table_filter(query, player_id=principal.player.id)
    return listing.list_tables(selection, principal.player.id, query.get("cursor"), query["limit"])


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>",
    query=InviteQuery,
    reply=TableSchema,
    example=table_examples.TABLE,
    errors=[ForbiddenError],
)
def get_table(principal: Principal, table_id: str, query: Json) -> TableView:
    """Read a table

    As you may see it: from your seat, or else as a spectator.
    """
    return tables.get_table(TableCredentials(principal, query.get("invite")), table_id)


@blueprint.operation(
    "POST",
    "/v1/tables/<table_id>/seats",
    access="player",
    query=InviteQuery,
    body=NewSeatSchema,
    body_example={},
    reply=TableSchema,
    example=table_examples.TABLE,
    errors=[TableFullError, AlreadySeatedError, TooManyTablesError],
)
def take_seat(
    principal: PlayerPrincipal, table_id: str, query: Json, body: Json, idempotency_key: str | None
) -> TableView:
    """Take a seat, or seat an AI

    Fills the lowest free seat, and starts the match if that was the last. `Idempotency-Key` applies to seating an AI.
    """
    if "ai" in body:
        return tables.seat_ai(principal, table_id, body["ai"], idempotency_key)
    return tables.join_table(principal, table_id, body.get("invite") or query.get("invite"))


@blueprint.operation(
    "DELETE",
    "/v1/tables/<table_id>/seats/ai",
    access="player",
    reply=TableSchema,
    example=table_examples.WAITING_TABLE,
    errors=[ForbiddenError, AlreadyStartedError, ConflictError],
)
def remove_ai(principal: PlayerPrincipal, table_id: str) -> TableView:
    """Remove the AI from my waiting table

    Only the host may. A waiting table has at most one AI, and with none nothing changes.
    """
    return tables.remove_ai(principal, table_id)


@blueprint.operation(
    "DELETE",
    "/v1/tables/<table_id>/seats/me",
    access="player",
    query=LeaveQuery,
    reply=TableSchema,
    example=table_examples.FINISHED_TABLE,
    # Playing a match takes time, which bounds the rate of tables. Abandoning one takes none.
    stored_items=20,
    errors=[NotSeatedError, AlreadyStartedError],
)
def leave_table(principal: PlayerPrincipal, table_id: str, query: Json) -> TableView:
    """Leave a table

    In a match in progress this is a forfeit, and after it nothing changes. A waiting table disappears when its last
    person or bot leaves.
    """
    return tables.leave_table(principal, table_id, only_if_waiting="only_if" in query)
