"""HTTP operations for rematches."""

from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.api.schemas.requests import InviteQuery
from sergeant.errors import (
    AlreadyStartedError,
    ConflictError,
    ForbiddenError,
    NotFinishedError,
    NotSeatedError,
    TooManyTablesError,
)
from sergeant.features.rematches import service
from sergeant.features.rematches.schemas import RematchSchema
from sergeant.features.rematches.views import RematchView
from sergeant.features.tables.service.access import TableCredentials
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.rules.value import Json

blueprint = Resource("rematches", "The same three again.")

_PATH = "/v1/tables/<table_id>/rematch"
_EXAMPLE_OFFER = {
    "status": "offered",
    "agreed": [0],
    "declined": None,
    "withdrawn": False,
    "expires_at": EXAMPLE_TIME,
    "table": None,
}


@blueprint.operation(
    "GET", _PATH, query=InviteQuery, reply=RematchSchema, example=_EXAMPLE_OFFER, errors=[ForbiddenError]
)
def get_rematch(principal: Principal, table_id: str, query: Json) -> RematchView:
    """See who wants a rematch

    Offers also come on each player's own stream.
    """
    return service.get_rematch(TableCredentials(principal, query.get("invite")), table_id)


@blueprint.operation(
    "POST",
    _PATH,
    access="player",
    reply=RematchSchema,
    example=_EXAMPLE_OFFER,
    errors=[NotSeatedError, NotFinishedError, TooManyTablesError, ConflictError],
)
def agree_to_rematch(principal: PlayerPrincipal, table_id: str) -> RematchView:
    """Offer or accept a rematch

    When every person and bot has, it starts with the same seats and settings and new cards. It is never rated.
    """
    return service.agree_to_rematch(principal, table_id)


@blueprint.operation(
    "DELETE",
    _PATH,
    access="player",
    reply=RematchSchema,
    example={"status": "declined", "agreed": [], "declined": 1, "withdrawn": False, "expires_at": None, "table": None},
    errors=[NotSeatedError, NotFinishedError, AlreadyStartedError],
)
def decline_rematch(principal: PlayerPrincipal, table_id: str) -> RematchView:
    """Decline a rematch, or take back my offer

    It clears the others' agreement too. Anyone may offer again.
    """
    return service.decline_rematch(principal, table_id)
