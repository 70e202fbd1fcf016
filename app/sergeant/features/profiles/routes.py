"""Profiles, match histories and leaderboards."""

from sergeant.api import examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.feeds import EXAMPLE_TIME
from sergeant.api.schemas.pages import parse_numeric_cursor
from sergeant.features.profiles import service
from sergeant.features.profiles.schemas import LeaderboardQuery, LeaderboardSchema, MatchHistoryQuery, ProfileSchema
from sergeant.features.profiles.views import ProfileView
from sergeant.features.ratings.schemas import EXAMPLE_RATING
from sergeant.features.ratings.service import leaderboards
from sergeant.features.ratings.views import LeaderboardView
from sergeant.features.tables.schemas import examples as table_examples
from sergeant.features.tables.schemas.filters import parse_table_filter
from sergeant.features.tables.schemas.table import TablePageSchema
from sergeant.identity.principals import Principal
from sergeant.pages import Page
from sergeant.rules.players import AI_PLAYERS, serialize_player
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView

blueprint = Resource("profiles", "Profiles, match histories and leaderboards.")


_EXAMPLE_PROFILE = examples.PLAYER | {
    "created_at": EXAMPLE_TIME,
    "online": True,
    "statistics": {"matches": 52, "wins": 21, "forfeits": 1, "deals": 377, "score": 64},
    "ratings": [{"ruleset": DEFAULT_RULESET, "rank": 1, **EXAMPLE_RATING}],
}
_EXAMPLE_LEADERBOARD = examples.build_page({"rank": 1, "player": examples.PLAYER, **EXAMPLE_RATING}) | {
    "landmarks": [{"player": serialize_player(AI_PLAYERS["medium"]), **EXAMPLE_RATING}]
}


@blueprint.operation("GET", "/v1/players/<player_id>", reply=ProfileSchema, example=_EXAMPLE_PROFILE)
def get_profile(principal: Principal, player_id: str) -> ProfileView:
    """Read a player's profile

    Their statistics and ratings.
    """
    return service.get_profile(player_id, principal.player_id)


@blueprint.operation(
    "GET",
    "/v1/players/<player_id>/matches",
    query=MatchHistoryQuery,
    reply=TablePageSchema,
    example=examples.build_page(table_examples.FINISHED_TABLE | {"you": None}),
)
def list_player_matches(player_id: str, query: Json) -> Page[TableView]:
    """List a player's matches

    The finished ones that anyone may watch, newest first. For your private ones, use `GET /v1/me/tables`.
    """
    return service.list_match_history(player_id, parse_table_filter(query), query.get("cursor"), query["limit"])


@blueprint.operation(
    "GET", "/v1/leaderboards", query=LeaderboardQuery, reply=LeaderboardSchema, example=_EXAMPLE_LEADERBOARD
)
def get_leaderboard(query: Json) -> LeaderboardView:
    """Read a leaderboard

    Each rule set has one for people and one for bots. Only firm ratings are ranked, and equal ones share a rank.
    """
    return leaderboards.get_leaderboard(query["ruleset"], query["kind"], parse_numeric_cursor(query), query["limit"])
