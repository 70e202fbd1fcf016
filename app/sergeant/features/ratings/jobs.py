"""The job types of ratings."""

from typing import NamedTuple, Self

from sergeant.identity.jobs import PlayerPagePayload
from sergeant.runtime.jobs import JobType


class RatingPayload(NamedTuple):
    """Identifies one player's rating in one rule set."""

    player_id: str
    ruleset: str

    def __str__(self) -> str:
        return f"{self.player_id}:{self.ruleset}"

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*text.split(":", 1))


RATING_JOB = JobType("rating", "archive", lease_ms=3000, batch=50, parse_payload=str)
PLAYER_VOID_JOB = JobType("player_void", "archive", lease_ms=10_000, parse_payload=PlayerPagePayload.parse)
# A long history takes seconds to replay, which must not delay pairing.
RATING_REPLAY_JOB = JobType("rating_replay", "coaching", lease_ms=15_000, parse_payload=RatingPayload.parse)
