"""Leaderboards, which rank only firm ratings, and a player's own ratings."""

from collections.abc import Collection

from sergeant.features.ratings.store import ratings
from sergeant.features.ratings.views import LeaderboardView, LeaderView, PlayerRatingView, serialize_rating
from sergeant.identity import players
from sergeant.rules.players import AI_LEVELS, AI_PLAYERS, Player, serialize_player
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.view_types import PlayerKind


def get_leaderboard(ruleset: str, kind: PlayerKind, start: int, limit: int) -> LeaderboardView:
    """Return the `limit` rows from index `start`, and the AI players' ratings. Equal ratings share a rank."""
    leaders = ratings.list_leaders(ruleset, kind, start, limit + 1)
    page_ids = [player_id for player_id, _ in leaders[:limit]]
    player_views = players.serialize_players_by_id(page_ids)
    ratings_by_id = ratings.load_ratings(ruleset, [*page_ids, *AI_LEVELS])
    ranks_by_points = {}
    if start and leaders:
        ranks_by_points[leaders[0][1]] = ratings.compute_ranks(kind, {ruleset: leaders[0][1]})[ruleset]
    items: list[LeaderView] = [
        {
            "rank": ranks_by_points.setdefault(points, index + 1),
            "player": player_views[player_id],
            **serialize_rating(ratings_by_id[player_id]),
        }
        for index, (player_id, points) in enumerate(leaders[:limit], start)
    ]
    return {
        "items": items,
        "next": str(start + limit) if len(leaders) > limit else None,
        "landmarks": [
            {"player": serialize_player(ai), **serialize_rating(ratings_by_id[ai.id])} for ai in AI_PLAYERS.values()
        ],
    }


def list_player_ratings(player: Player) -> list[PlayerRatingView]:
    """Return the player's rating in each rule set where they have a rated match, with their rank if they have one.

    An AI level has a rating in every rule set.
    """
    ratings_by_ruleset = {
        ruleset: versioned[player.id].rating
        for ruleset, versioned in ratings.load_versioned_ratings(RULESETS, [player.id]).items()
        if versioned[player.id].rating.matches or player.kind == "ai"
    }
    points = {
        ruleset: round(rating.displayed.points) for ruleset, rating in ratings_by_ruleset.items() if rating.is_firm
    }
    is_ranked = points and player.kind != "ai" and players.get_active_players([player.id])
    ranks = ratings.compute_ranks(player.kind, points) if is_ranked else {}
    return [
        {"ruleset": ruleset, "rank": ranks.get(ruleset), **serialize_rating(rating)}
        for ruleset, rating in ratings_by_ruleset.items()
    ]


def update_leaderboards(player_ids: Collection[str]) -> None:
    """Rank each player wherever their rating is firm, unless they are banned, and unrank them everywhere else."""
    ratings.update_leaderboards(player_ids, players.get_active_players(player_ids))
