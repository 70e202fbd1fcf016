"""Hints, analyses, retries and the suggested level."""

from sergeant.api.operation import Resource
from sergeant.api.schemas.requests import InviteQuery
from sergeant.errors import (
    ForbiddenError,
    NotFinishedError,
    NotPlayingError,
    NotSeatedError,
    StaleTurnError,
    TooManyTablesError,
)
from sergeant.features.coaching.models import Decision
from sergeant.features.coaching.schemas import AnalysisSchema, HintSchema, NewRetrySchema, SuggestedLevelSchema
from sergeant.features.coaching.service import analyses, hints, retries, suggestions
from sergeant.features.coaching.views import AnalysisView, HintView, SuggestedLevelView, serialize_finished_analysis
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.table import TableSchema
from sergeant.features.tables.service.access import TableCredentials
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.rules.actions import NameTrump
from sergeant.rules.reasons import Reason
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView

blueprint = Resource("coaching", "The AI's opinion of a turn, of a finished match, or of the level that suits you.")


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/hint",
    access="player",
    reply=HintSchema,
    example={
        "turn": 58,
        "choices": [
            {
                "action": {"type": "play", "card": "JC"},
                "expected_tricks": 5.42,
                "reason": {"code": "highest_in_suit", "cards": [], "suit": "C", "seat": None},
            },
            {"action": {"type": "play", "card": "2C"}, "expected_tricks": 5.17, "reason": None},
        ],
    },
    errors=[ForbiddenError, NotSeatedError, NotPlayingError, StaleTurnError],
)
def get_hint(principal: PlayerPrincipal, table_id: str) -> HintView:
    """Get a hint for my turn

    Ranks every legal card or suit, or the likeliest sets of cards to give or discard, from only what you can see.
    It is for unrated tables against two AI seats, outside tournaments, and for 60 turns a minute.
    """
    return hints.request_hint(principal, table_id)


@blueprint.operation(
    "POST",
    "/v1/tables/<table_id>/analysis",
    access="player",
    query=InviteQuery,
    reply=AnalysisSchema,
    example={"status": "running", "progress": 0, "players": [], "decisions": []},
    status=202,
    errors=[NotFinishedError, NotPlayingError],
)
def request_analysis(principal: PlayerPrincipal, table_id: str, query: Json) -> AnalysisView:
    """Ask for a finished match's analysis

    Anyone who may read the record may ask, for 10 new matches in 10 minutes. Asking again only reports progress.
    """
    return analyses.request_analysis(principal, table_id, query.get("invite"))


@blueprint.operation(
    "GET",
    "/v1/tables/<table_id>/analysis",
    query=InviteQuery,
    reply=AnalysisSchema,
    example=serialize_finished_analysis(
        [Decision(0, 1, 2, 412, NameTrump(2), Reason("shorter_suit", 0b11111 << 34, 2))]
    ),
    errors=[NotFinishedError],
)
def get_analysis(principal: Principal, table_id: str, query: Json) -> AnalysisView:
    """Get a finished match's analysis

    Once it is done, it has each decision's expected loss, and each player's accuracy and worst moments.
    """
    return analyses.get_analysis(TableCredentials(principal, query.get("invite")), table_id)


@blueprint.operation(
    "POST",
    "/v1/tables/<table_id>/retries",
    access="player",
    query=InviteQuery,
    body=NewRetrySchema,
    body_example={"action": 1},
    reply=TableSchema,
    example=table_examples.TABLE,
    status=201,
    cost=16,
    # It stores at once the log of up to `retries.MAX_DEAL_NUMBER` deals, which would otherwise take time to play.
    stored_items=20,
    errors=[NotFinishedError, TooManyTablesError],
)
def create_retry(
    principal: PlayerPrincipal, table_id: str, query: Json, body: Json, idempotency_key: str | None
) -> TableView:
    """Try a position of a finished match again

    Opens a private, untimed table with the same cards, just before that action. You have the seat that took it, and
    the AI has the others. The match is unrated, and counts in no statistics. Anyone who may read the record may ask,
    30 times in 10 minutes, for a position in the first 100 deals.
    """
    return retries.create_retry(
        principal, table_id, query.get("invite"), body["action"], body.get("ai"), idempotency_key
    )


@blueprint.operation(
    "GET",
    "/v1/me/suggested-level",
    access="player",
    reply=SuggestedLevelSchema,
    example={"level": "medium", "matches": 7},
    cost=8,
)
def get_suggested_level(principal: PlayerPrincipal) -> SuggestedLevelView:
    """Get the AI level that fits my recent results

    It follows from how you placed against AI seats in your last 20 matches.
    """
    return suggestions.suggest_level(principal.player.id)
