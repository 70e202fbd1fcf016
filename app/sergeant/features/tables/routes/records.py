"""A match's score sheet and record."""

from sergeant.api import examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.pages import define_page_schema, paginate_items
from sergeant.api.schemas.requests import InviteQuery
from sergeant.errors import ForbiddenError, NotFinishedError
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.records import DealsQuery, RecordSchema
from sergeant.features.tables.schemas.table import ScoredDealSchema
from sergeant.features.tables.service import records
from sergeant.features.tables.service.access import TableCredentials
from sergeant.identity.principals import Principal
from sergeant.pages import Page
from sergeant.rules.records import RecordView
from sergeant.rules.value import Json
from sergeant.rules.view_types import ScoredDealView

blueprint = Resource("records", "What happened in a match.")


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/deals",
    query=DealsQuery,
    reply=define_page_schema(ScoredDealSchema),
    example=examples.build_page(table_examples.FINISHED_TABLE["last_deal"]),
    errors=[ForbiddenError],
)
def list_deals(principal: Principal, table_id: str, query: Json) -> Page[ScoredDealView]:
    """Get the score sheet

    The deals scored so far, from the first.
    """
    return paginate_items(records.list_scored_deals(TableCredentials(principal, query.get("invite")), table_id), query)


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/record",
    query=InviteQuery,
    reply=RecordSchema,
    example=table_examples.RECORD,
    cost=16,
    errors=[NotFinishedError],
)
def get_record(principal: Principal, table_id: str, query: Json) -> RecordView:
    """Get a finished match's record

    It has the secret, every hand as dealt and every action.
    """
    return records.get_record(TableCredentials(principal, query.get("invite")), table_id)
