"""HTTP operations for quick match."""

from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.errors import NotFoundError, TooManyTablesError
from sergeant.features.matchmaking import service
from sergeant.features.matchmaking.models import MatchPreferences
from sergeant.features.matchmaking.schemas import NewTicketSchema, TicketQuery, TicketSchema
from sergeant.features.matchmaking.views import TicketView
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.value import Json

blueprint = Resource("matchmaking", "Quick match: the server finds opponents of about your rating.")

_EXAMPLE_TICKET = {
    "status": "waiting",
    "ruleset": DEFAULT_RULESET,
    "clock": {"initial_s": 600, "increment_s": 5},
    "with_bots": False,
    "ai_after_s": 20,
    "rated": True,
    "created_at": EXAMPLE_TIME,
    "table": None,
}


@blueprint.operation(
    "POST",
    "/v1/matchmaking",
    access="player",
    body=NewTicketSchema,
    body_example={"ai_after_s": 20},
    reply=TicketSchema,
    example=_EXAMPLE_TICKET,
    status=201,
    errors=[TooManyTablesError],
)
def join_queue(principal: PlayerPrincipal, body: Json, idempotency_key: str | None) -> TicketView:
    """Queue for a quick match

    It replaces any ticket that you hold. Then keep reading the ticket, or keep `/v1/me/stream` open: you are seated
    only if the server has heard from you in one of those ways in the last five seconds.
    The match stops at nine deals, or at the rule set's `default_max_deals`.
    Make your first move within 30 seconds: after two misses in a day, this is a 429 for a while.
    """
    return service.join_queue(principal, MatchPreferences(**body), idempotency_key)


@blueprint.operation(
    "GET",
    "/v1/matchmaking",
    access="player",
    query=TicketQuery,
    reply=TicketSchema,
    example=_EXAMPLE_TICKET,
    errors=[NotFoundError],
)
def get_ticket(principal: PlayerPrincipal, query: Json) -> TicketView:
    """Read my ticket, and stay in the queue

    Call it with `wait=3` until its `status` isn't `waiting`.
    """
    return service.poll_ticket(principal, query["wait"])


@blueprint.operation(
    "DELETE",
    "/v1/matchmaking",
    access="player",
    reply=TicketSchema,
    example=_EXAMPLE_TICKET | {"status": "cancelled"},
    errors=[NotFoundError],
)
def leave_queue(principal: PlayerPrincipal) -> TicketView:
    """Leave the queue

    Check the `status`: if it is `matched`, you were too late and the match has started.
    """
    return service.leave_queue(principal)
