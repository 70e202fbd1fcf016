"""Propagation and expiry of challenges."""

from sergeant.features.challenges import service as challenges_service
from sergeant.features.challenges.jobs import CHALLENGE_EXPIRY_JOB, CHALLENGE_JOB
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler


@register_handler(CHALLENGE_JOB)
def process_challenge(job: Job[str]) -> None:
    challenges_service.process_challenge(job.payload)


@register_handler(CHALLENGE_EXPIRY_JOB)
def expire_challenge(job: Job[str]) -> None:
    challenges_service.process_challenge(job.payload)
