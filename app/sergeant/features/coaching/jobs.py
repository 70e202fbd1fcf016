"""The job types of hints and analyses."""

from sergeant.features.tables.jobs import TurnPayload
from sergeant.runtime.jobs import JobType

HINT_JOB = JobType("hint", "coaching", lease_ms=5000, parse_payload=TurnPayload.parse)
ANALYSIS_JOB = JobType("analysis", "coaching", lease_ms=10_000, parse_payload=str)
