"""The job type of rematches."""

from sergeant.runtime.jobs import JobType

REMATCH_JOB = JobType("rematch", "background", lease_ms=3000, batch=50, parse_payload=str)
