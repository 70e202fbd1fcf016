"""Rematch offers."""

from sergeant.features.rematches import service as rematches_service
from sergeant.features.rematches.jobs import REMATCH_JOB
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler


@register_handler(REMATCH_JOB)
def process_rematch_offer(job: Job[str]) -> None:
    rematches_service.process_offer(job.payload)
