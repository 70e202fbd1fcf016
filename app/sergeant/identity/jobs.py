"""The job types of accounts."""

from typing import NamedTuple, Self

from sergeant.runtime.jobs import JobType


class ErasurePayload(NamedTuple):
    """Identifies one page of a deleted player's tables."""

    player_id: str
    cursor: str | None = None
    is_second_pass: bool = False

    def __str__(self) -> str:
        if self.cursor:
            return f"{self.player_id}:page:{self.cursor}"
        return f"{self.player_id}:again" if self.is_second_pass else self.player_id

    @classmethod
    def parse(cls, text: str) -> Self:
        player_id, _, suffix = text.partition(":")
        return cls(player_id, suffix.partition(":")[2] or None, suffix == "again")


class PlayerPagePayload(NamedTuple):
    """Identifies one page of a player's matches. An empty `cursor` is the first."""

    player_id: str
    cursor: str = ""

    def __str__(self) -> str:
        return f"{self.player_id}:{self.cursor}"

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*text.split(":", 1))


UNUSED_GUEST_JOB = JobType("unused_guest", "background", lease_ms=10_000, batch=100, parse_payload=str)
ERASURE_JOB = JobType("erasure", "archive", lease_ms=5000, parse_payload=ErasurePayload.parse)
OFFER_WITHDRAWAL_JOB = JobType("offer_withdrawal", "background", lease_ms=3000, batch=50, parse_payload=str)
"""Withdraws a person's lapsed offers, or all those of a banned or deleted player."""
SEAT_RENAME_JOB = JobType("seat_rename", "background", lease_ms=5000, parse_payload=str)
HISTORY_RENAME_JOB = JobType("history_rename", "archive", lease_ms=10_000, parse_payload=PlayerPagePayload.parse)
SANCTION_EXPIRY_JOB = JobType("sanction_expiry", "background", lease_ms=5000, batch=50, parse_payload=str)
ACCOUNT_UPGRADE_JOB = JobType("account_upgrade", "background", lease_ms=10_000, parse_payload=str)
