"""The job types of quick matches."""

from sergeant.runtime.jobs import JobType

PAIRING_JOB = JobType("pairing", "background", lease_ms=2000, batch=50, parse_payload=str)
SEATING_JOB = JobType("seating", "background", lease_ms=2000, batch=50, parse_payload=str)
