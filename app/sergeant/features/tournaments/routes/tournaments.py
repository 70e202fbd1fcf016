"""Creating, following, starting and cancelling tournaments."""

from sergeant.api import examples, inputs
from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import FeedQuery, FeedStreamQuery, build_example_update, parse_resume_position
from sergeant.api.schemas.pages import define_page_schema, paginate_items
from sergeant.errors import ConflictError
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tournaments.models.tournament import TournamentConfig
from sergeant.features.tournaments.schemas import (
    EXAMPLE_CONFIG,
    EXAMPLE_SUMMARY,
    EXAMPLE_TOURNAMENT,
    NewTournamentSchema,
    RoundQuery,
    RoundTableSchema,
    TournamentListUpdateSchema,
    TournamentQuery,
    TournamentSchema,
    TournamentsQuery,
    TournamentSummarySchema,
)
from sergeant.features.tournaments.service import list_feed, queries, tournaments
from sergeant.features.tournaments.views import RoundTableView, TournamentSummaryView, TournamentView
from sergeant.identity.principals import PlayerPrincipal, Principal
from sergeant.pages import Page
from sergeant.realtime.feeds import FeedUpdate
from sergeant.realtime.streams import Stream
from sergeant.rules.value import Json

blueprint = Resource("tournaments", "Swiss and duplicate tournaments, for people, bots or both.")

_PATH = "/v1/tournaments/<tournament_id>"
_EXAMPLE_LIST_UPDATE = build_example_update(
    {"type": "tournament_changed", "id": EXAMPLE_SUMMARY["id"], "tournament": EXAMPLE_SUMMARY}
)
_EXAMPLE_ROUND_TABLE = {
    "id": table_examples.TABLE["id"],
    "round": 1,
    "players": [seat["player"] for seat in table_examples.TABLE["seats"]],
    "finished": True,
    "scores": [3, -1, -2],
    "points": [2, 1, 0],
}


@blueprint.operation(
    "POST",
    "/v1/tournaments",
    access="player",
    body=NewTournamentSchema,
    body_example=EXAMPLE_CONFIG,
    reply=TournamentSchema,
    example=EXAMPLE_TOURNAMENT | {"entrants": 0, "standings": [], "you": None},
    status=201,
    errors=[ConflictError],
)
def create_tournament(
    principal: PlayerPrincipal, body: TournamentConfig, idempotency_key: str | None
) -> TournamentView:
    """Create a tournament

    You are its organiser. To play in it too, enter it.
    """
    return tournaments.create_tournament(principal, body, idempotency_key)


@blueprint.operation(
    "GET",
    "/v1/tournaments",
    query=TournamentsQuery,
    reply=define_page_schema(TournamentSummarySchema),
    example=examples.build_page(EXAMPLE_SUMMARY),
)
def list_tournaments(query: Json) -> Page[TournamentSummaryView]:
    """List tournaments

    Newest first, without their standings.
    """
    return queries.list_tournaments(query.get("status"), query.get("cursor"), query["limit"])


@blueprint.operation(
    "GET",
    "/v1/tournaments/events",
    query=FeedQuery,
    reply=TournamentListUpdateSchema,
    example=_EXAMPLE_LIST_UPDATE,
    cost=8,
)
def get_tournament_list_events(principal: Principal, query: Json) -> FeedUpdate:
    """Get the changes to the list of tournaments

    To miss nothing, call this first and then list the tournaments.
    """
    return list_feed.poll_tournament_list(principal, query.get("after"), query["wait"])


@blueprint.operation(
    "GET",
    "/v1/tournaments/stream",
    query=FeedStreamQuery,
    reply=TournamentListUpdateSchema,
    example=_EXAMPLE_LIST_UPDATE,
    streams=True,
    cost=8,
)
def stream_tournament_list(principal: Principal, query: Json, last_event_id: str | None) -> Stream:
    """Stream the changes to the list of tournaments

    The first message comes at once, and each has its `last` as its `id`. It resumes from `Last-Event-ID` or `after`.
    """
    return list_feed.stream_tournament_list(principal, parse_resume_position(query, last_event_id))


@blueprint.operation("GET", _PATH, query=TournamentQuery, reply=TournamentSchema, example=EXAMPLE_TOURNAMENT)
def get_tournament(principal: Principal, tournament_id: str, query: Json) -> TournamentView:
    """Read a tournament and its standings

    To wait for a change, send its `version` as `after`, with `wait`.
    """
    return queries.poll_tournament(principal, tournament_id, query["after"], query["wait"])


@blueprint.operation("GET", f"{_PATH}/stream", reply=TournamentSchema, example=EXAMPLE_TOURNAMENT, streams=True)
def stream_tournament(principal: Principal, tournament_id: str, last_event_id: str | None) -> Stream:
    """Stream a tournament's standings

    Each message is the whole Tournament, with its `version` as its `id`. The stream ends when the tournament does.
    """
    after = None if last_event_id is None else inputs.parse_last_event_id(last_event_id)
    return queries.stream_tournament(principal, tournament_id, after)


@blueprint.operation(
    "GET",
    f"{_PATH}/tables",
    query=RoundQuery,
    reply=define_page_schema(RoundTableSchema),
    example=examples.build_page(_EXAMPLE_ROUND_TABLE),
)
def list_round_tables(tournament_id: str, query: Json) -> Page[RoundTableView]:
    """List a round's tables

    The leaders' table is first.
    """
    return paginate_items(queries.list_round_tables(tournament_id, query.get("round")), query)


@blueprint.operation(
    "POST",
    f"{_PATH}/start",
    access="player",
    reply=TournamentSchema,
    example=EXAMPLE_TOURNAMENT | {"status": "playing"},
    errors=[ConflictError],
)
def start_tournament(principal: PlayerPrincipal, tournament_id: str) -> TournamentView:
    """Start my tournament

    From then on it runs by itself. Starting it again changes nothing.
    """
    return tournaments.start_tournament(principal, tournament_id)


@blueprint.operation(
    "POST",
    f"{_PATH}/cancel",
    access="player",
    reply=TournamentSchema,
    example=EXAMPLE_TOURNAMENT | {"status": "cancelled"},
    errors=[ConflictError],
)
def cancel_tournament(principal: PlayerPrincipal, tournament_id: str) -> TournamentView:
    """Cancel my tournament

    Its matches in progress are aborted.
    """
    return tournaments.cancel_tournament(principal, tournament_id)
