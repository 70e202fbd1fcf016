"""The view of a challenge."""

from collections.abc import Sequence
from typing import TypedDict

from sergeant.features.challenges.models import Challenge, ChallengeStatus
from sergeant.identity import players
from sergeant.rules.match import Match
from sergeant.rules.table import Table
from sergeant.rules.times import format_timestamp
from sergeant.rules.view_types import PlayerView, SettingsView
from sergeant.rules.views import serialize_settings


class DeclineView(TypedDict):
    player: PlayerView
    reason: str


class ChallengeView(TypedDict):
    id: str
    status: ChallengeStatus
    challenger: PlayerView
    opponents: list[PlayerView]
    accepted: list[str]
    ai: list[str]
    settings: SettingsView
    created_at: str
    expires_at: str
    decline: DeclineView | None
    table: str | None


def serialize_challenges(challenges: Sequence[Challenge]) -> list[ChallengeView]:
    """Return the view of each challenge, with its players' current names."""
    player_views = players.serialize_players_by_id(
        player_id for challenge in challenges for player_id in challenge.player_ids
    )
    return [
        {
            "id": challenge.id,
            "status": challenge.status,
            "challenger": player_views[challenge.challenger_id],
            "opponents": [player_views[player_id] for player_id in challenge.opponent_ids],
            "accepted": list(challenge.accepted_ids),
            "ai": list(challenge.ai_levels),
            "settings": serialize_settings(Table(challenge.table_id, 0, challenge.settings, Match(challenge.config))),
            "created_at": format_timestamp(challenge.created_at),
            "expires_at": format_timestamp(challenge.expires_at),
            "decline": {"player": player_views[challenge.declined_by], "reason": challenge.decline_reason or ""}
            if challenge.declined_by
            else None,
            "table": challenge.table_id if challenge.status == "accepted" else None,
        }
        for challenge in challenges
    ]
