"""The job type of announcements."""

from sergeant.runtime.jobs import JobType

ANNOUNCEMENT_JOB = JobType("announcement", "background", lease_ms=10_000, parse_payload=str)
