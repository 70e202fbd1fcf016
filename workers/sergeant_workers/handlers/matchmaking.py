"""Pairing and seating for quick matches."""

from sergeant.features.matchmaking import service as matchmaking_service
from sergeant.features.matchmaking.jobs import PAIRING_JOB, SEATING_JOB
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler


@register_handler(PAIRING_JOB)
def pair_queue(job: Job[str]) -> None:
    matchmaking_service.pair_queue(job.payload)


@register_handler(SEATING_JOB)
def seat_pairing(job: Job[str]) -> None:
    matchmaking_service.open_paired_table(job.payload)
