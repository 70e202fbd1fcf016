"""HTTP operations for challenges."""

from sergeant.api import callers, examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.api.schemas.pages import PageQuery, define_page_schema, paginate_items
from sergeant.errors import AlreadyStartedError, ConflictError, TooManyTablesError
from sergeant.features.challenges import service
from sergeant.features.challenges.schemas import ChallengeQuery, ChallengeSchema, NewChallengeSchema, NewDeclineSchema
from sergeant.features.challenges.views import ChallengeView
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.service.tables import NewTable
from sergeant.identity.principals import PlayerPrincipal
from sergeant.pages import Page
from sergeant.rules.times import format_timestamp
from sergeant.rules.value import Json

blueprint = Resource("challenges", "Asking particular people or bots for a match.")

_PATH = "/v1/challenges/<challenge_id>"
_OPPONENT = {"id": "b4nt6yc2hs5w", "name": "Trickster", "kind": "bot"}
_EXAMPLE = {
    "id": "c6wq3n5zd2ja",
    "status": "pending",
    "challenger": examples.PLAYER,
    "opponents": [_OPPONENT],
    "accepted": [],
    "ai": [service.DEFAULT_AI_LEVEL],
    "settings": table_examples.TABLE["settings"],
    "created_at": EXAMPLE_TIME,
    "expires_at": format_timestamp(examples.NOW.wall + 1000 * service.MAX_TTL_S),
    "decline": None,
    "table": None,
}


@blueprint.operation(
    "POST",
    "/v1/challenges",
    access="player",
    body=NewChallengeSchema,
    body_example={"opponents": [_OPPONENT["id"]], "ai": _EXAMPLE["ai"]},
    reply=ChallengeSchema,
    example=_EXAMPLE,
    status=201,
    errors=[TooManyTablesError, ConflictError],
)
def create_challenge(principal: PlayerPrincipal, body: Json, idempotency_key: str | None) -> ChallengeView:
    """Challenge one or two players

    They get a notice, and it appears in their `POST /v1/turns`. The match starts when all have accepted, with you in
    seat 0. It is never rated.
    """
    opponent_ids, ttl_s = body.pop("opponents"), body.pop("expires_in_s")
    address = callers.get_request_source().address
    return service.create_challenge(
        principal, opponent_ids, NewTable(**body), ttl_s=ttl_s, address=address, idempotency_key=idempotency_key
    )


@blueprint.operation(
    "GET",
    "/v1/challenges",
    access="player",
    query=PageQuery,
    reply=define_page_schema(ChallengeSchema),
    example=examples.build_page(_EXAMPLE),
)
def list_challenges(principal: PlayerPrincipal, query: Json) -> Page[ChallengeView]:
    """List my pending challenges

    Those that you have issued or received, oldest first.
    """
    return paginate_items(service.list_challenges(principal), query)


@blueprint.operation("GET", _PATH, access="player", query=ChallengeQuery, reply=ChallengeSchema, example=_EXAMPLE)
def get_challenge(principal: PlayerPrincipal, challenge_id: str, query: Json) -> ChallengeView:
    """Read a challenge

    Only its players can, until an hour after it ends.
    """
    return service.poll_challenge(principal, challenge_id, query["wait"])


@blueprint.operation(
    "POST",
    f"{_PATH}/accept",
    access="player",
    reply=ChallengeSchema,
    example=_EXAMPLE | {"status": "accepted", "accepted": [_OPPONENT["id"]], "table": table_examples.TABLE["id"]},
    errors=[TooManyTablesError, ConflictError],
)
def accept_challenge(principal: PlayerPrincipal, challenge_id: str) -> ChallengeView:
    """Accept a challenge

    If you are the last to accept, the reply has the `table`. It is safe to repeat.
    """
    return service.accept_challenge(principal, challenge_id)


@blueprint.operation(
    "POST",
    f"{_PATH}/decline",
    access="player",
    body=NewDeclineSchema,
    body_example={"reason": "later"},
    reply=ChallengeSchema,
    example=_EXAMPLE | {"status": "declined", "decline": {"player": _OPPONENT, "reason": "later"}},
    errors=[AlreadyStartedError, ConflictError],
)
def decline_challenge(principal: PlayerPrincipal, challenge_id: str, body: Json) -> ChallengeView:
    """Decline a challenge

    It ends for everyone. You can also take back your acceptance, until the match starts.
    """
    return service.decline_challenge(principal, challenge_id, body["reason"])


@blueprint.operation(
    "DELETE",
    _PATH,
    access="player",
    reply=ChallengeSchema,
    example=_EXAMPLE | {"status": "cancelled"},
    errors=[AlreadyStartedError],
)
def cancel_challenge(principal: PlayerPrincipal, challenge_id: str) -> ChallengeView:
    """Cancel my challenge

    One that has already ended without a match keeps its status.
    """
    return service.cancel_challenge(principal, challenge_id)
