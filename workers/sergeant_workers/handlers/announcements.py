"""Broadcasts announcements."""

from sergeant.features.announcements import service as announcements_service
from sergeant.features.announcements.jobs import ANNOUNCEMENT_JOB
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler


@register_handler(ANNOUNCEMENT_JOB)
def broadcast_announcement(job: Job[str]) -> None:
    announcements_service.broadcast_announcement(job.payload)
