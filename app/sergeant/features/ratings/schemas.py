"""Ratings."""

from sergeant.api.schemas.base import ResponseSchema, StrictNumber, build_metadata, define_boolean, define_integer
from sergeant.features.ratings.models import FIRM_MATCH_COUNT, Estimate, Rating
from sergeant.features.ratings.views import serialize_rating

EXAMPLE_RATING = serialize_rating(Rating(28.4, 2.9, 41, Estimate(28.9, 2.4), FIRM_MATCH_COUNT))


class RatingSchema(ResponseSchema):
    rating = define_integer("1000 + 40 * (mu - 3 * sigma). It starts at 1000.")
    mu = StrictNumber(metadata=build_metadata("openskill's estimate of skill."))
    sigma = StrictNumber(metadata=build_metadata("How uncertain that estimate is."))
    matches = define_integer("How many rated matches it counts.")
    provisional = define_boolean("A provisional rating has no rank.")
    matches_until_firm = define_integer(
        f"How many of {FIRM_MATCH_COUNT} verified matches are left: those played to the end against two AI seats, or "
        "against a player who is nearer to firm."
    )
