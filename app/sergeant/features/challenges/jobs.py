"""The job types of challenges."""

from sergeant.runtime.jobs import JobType

CHALLENGE_JOB = JobType("challenge", "background", lease_ms=3000, batch=50, parse_payload=str)
CHALLENGE_EXPIRY_JOB = JobType("challenge_expiry", "background", lease_ms=3000, batch=50, parse_payload=str)
