"""Tournaments' starts, rounds and ends."""

from collections.abc import Sequence

from sergeant.features.tournaments.jobs import TOURNAMENT_CHANGE_JOB, TOURNAMENT_JOB
from sergeant.features.tournaments.service import list_feed, rounds
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_batch_handler, register_handler


@register_handler(TOURNAMENT_JOB)
def advance_tournament(job: Job[str]) -> None:
    """Take the next step of the job's tournament."""
    rounds.advance_tournament(job.payload)


@register_batch_handler(TOURNAMENT_CHANGE_JOB)
def publish_tournament_changes(batch: Sequence[Job[str]]) -> None:
    list_feed.publish_tournament_changes(job.payload for job in batch)
