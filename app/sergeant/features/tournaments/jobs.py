"""The job types of tournaments."""

from sergeant.runtime.jobs import JobType

TOURNAMENT_JOB = JobType("tournament", "background", lease_ms=3000, batch=10, parse_payload=str)
TOURNAMENT_CHANGE_JOB = JobType("tournament_change", "background", lease_ms=3000, batch=100, parse_payload=str)
