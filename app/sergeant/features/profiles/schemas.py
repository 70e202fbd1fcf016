"""Schemas of profiles and leaderboards."""

from sergeant.api.schemas import game
from sergeant.api.schemas.base import (
    ResponseSchema,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
    define_timestamp,
)
from sergeant.api.schemas.pages import PageQuery
from sergeant.api.schemas.players import PlayerSchema
from sergeant.features.ratings.schemas import RatingSchema
from sergeant.features.tables.schemas.filters import MatchFilterQuery
from sergeant.rules.rulesets import DEFAULT_RULESET


class StatisticsSchema(ResponseSchema):
    """Totals of finished matches, rated or not. Aborted ones never count, and others' private ones don't."""

    matches = define_integer()
    wins = define_integer("Shared wins count.")
    forfeits = define_integer()
    deals = define_integer()
    score = define_integer("The sum of their final scores.")


class PlayerRatingSchema(RatingSchema):
    ruleset = game.define_ruleset()
    rank = define_integer(
        "On the leaderboard for their kind of player. Null if provisional, and for an AI.", allow_none=True
    )


class ProfileSchema(PlayerSchema):
    created_at = define_timestamp("Null for an AI.", allow_none=True)
    online = define_boolean("Whether they have been seen in the last minute.")
    statistics = define_nested(StatisticsSchema, "Null for an AI.", allow_none=True)
    ratings = define_list(
        PlayerRatingSchema, "For each rule set where they have played a rated match. An AI level has all."
    )


class LandmarkSchema(RatingSchema):
    player = define_nested(PlayerSchema)


class LeaderSchema(LandmarkSchema):
    rank = define_integer()


class LeaderboardSchema(ResponseSchema):
    items = define_list(LeaderSchema)
    next = define_string("The cursor of the next page, or null at the end.", allow_none=True)
    landmarks = define_list(LandmarkSchema, "The AI levels, whose ratings are constant.")


class LeaderboardQuery(PageQuery):
    ruleset = game.define_ruleset(load_default=DEFAULT_RULESET)
    kind = define_enum(("human", "bot"), load_default="human")


class MatchHistoryQuery(PageQuery, MatchFilterQuery):
    pass
