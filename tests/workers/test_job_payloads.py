"""Pending jobs outlive a release, so the payloads that format 1 stored must still parse."""

import pytest

from sergeant.features.coaching.jobs import HINT_JOB
from sergeant.features.tables.jobs import AI_TURN_JOB, AiTurnPayload, TurnPayload
from sergeant.identity.jobs import ERASURE_JOB, ErasurePayload


@pytest.mark.parametrize(
    ("job_type", "stored_text", "expected"),
    [
        (AI_TURN_JOB, "gcgsma7nzttf:119", AiTurnPayload("gcgsma7nzttf", 119)),
        (HINT_JOB, "gcgsma7nzttf:7", TurnPayload("gcgsma7nzttf", 7)),
        (ERASURE_JOB, "hqysi3mqpkgr", ErasurePayload("hqysi3mqpkgr")),
        (ERASURE_JOB, "hqysi3mqpkgr:again", ErasurePayload("hqysi3mqpkgr", is_second_pass=True)),
        (
            ERASURE_JOB,
            "hqysi3mqpkgr:page:19a2b3c4d5ei32pbm6ra4nl",
            ErasurePayload("hqysi3mqpkgr", cursor="19a2b3c4d5ei32pbm6ra4nl"),
        ),
    ],
)
def test_a_format_1_payload_parses_and_serializes_unchanged(job_type, stored_text, expected):
    assert job_type.parse_payload(stored_text) == expected
    # A commit cancels or reschedules a pending job by this text.
    assert str(expected) == stored_text
