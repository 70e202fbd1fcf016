"""Rating updates and corrections."""

from sergeant.features.ratings.jobs import PLAYER_VOID_JOB, RATING_JOB, RATING_REPLAY_JOB, RatingPayload
from sergeant.features.ratings.service import updates, voiding
from sergeant.identity.jobs import PlayerPagePayload
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler


@register_handler(RATING_JOB)
def rate_match(job: Job[str]) -> None:
    updates.rate_match(job.payload)


@register_handler(PLAYER_VOID_JOB)
def void_player_matches(job: Job[PlayerPagePayload]) -> None:
    voiding.void_player_matches(job.payload.player_id, job.payload.cursor)


@register_handler(RATING_REPLAY_JOB)
def replay_rating(job: Job[RatingPayload]) -> None:
    voiding.replay_rating(job.payload)
