"""A challenge and its state transitions."""

from typing import Literal

from msgspec.structs import replace

from sergeant.errors import AlreadyStartedError, ConflictError, ForbiddenError
from sergeant.rules.match import MatchConfig
from sergeant.rules.table import TableSettings
from sergeant.rules.value import Value

type ChallengeStatus = Literal["pending", "accepted", "declined", "cancelled", "expired", "lapsed"]

DECLINE_CODES = ("generic", "later", "too_fast", "too_slow", "ruleset", "no_bots", "only_bots")
"""The reasons that clients translate. Any other reason is the player's own text."""


class Challenge(Value, frozen=True):
    id: str
    challenger_id: str
    opponent_ids: tuple[str, ...]
    ai_levels: tuple[str, ...]
    table_id: str
    config: MatchConfig
    settings: TableSettings
    created_at: int
    expires_at: int
    has_idempotency_key: bool
    status: ChallengeStatus = "pending"
    accepted_ids: tuple[str, ...] = ()
    declined_by: str | None = None
    decline_reason: str | None = None

    @property
    def player_ids(self) -> tuple[str, ...]:
        """In the order of their seats."""
        return self.challenger_id, *self.opponent_ids

    @property
    def is_starting(self) -> bool:
        """Whether everyone has accepted, and the table is yet to be created."""
        return self.status == "pending" and len(self.accepted_ids) == len(self.opponent_ids)

    def is_awaiting(self, player_id: str) -> bool:
        """Return whether the player has yet to answer."""
        return self.status == "pending" and player_id in self.opponent_ids and player_id not in self.accepted_ids


def close_challenge(challenge: Challenge, status: ChallengeStatus) -> Challenge:
    """Return the challenge with `status`, or unchanged if it has ended or is starting."""
    return (
        replace(challenge, status=status) if challenge.status == "pending" and not challenge.is_starting else challenge
    )


def expire_if_due(challenge: Challenge, now: int) -> Challenge:
    """Return the challenge as of wall time `now`."""
    return close_challenge(challenge, "expired") if now >= challenge.expires_at else challenge


def accept_challenge(challenge: Challenge, player_id: str) -> Challenge:
    """Add an opponent's acceptance, unless it is a repeat. Raises ForbiddenError, or ConflictError if it ended."""
    _require_opponent(challenge, player_id)
    if player_id in challenge.accepted_ids and challenge.status in ("pending", "accepted"):
        return challenge
    _require_open(challenge)
    return replace(challenge, accepted_ids=(*challenge.accepted_ids, player_id))


def decline_challenge(challenge: Challenge, player_id: str, reason: str) -> Challenge:
    """End the challenge as an opponent. A repeat changes nothing. Raises as `accept_challenge` does."""
    _require_opponent(challenge, player_id)
    if challenge.declined_by == player_id:
        return challenge
    _require_open(challenge)
    return replace(challenge, status="declined", declined_by=player_id, decline_reason=reason)


def cancel_challenge(challenge: Challenge, player_id: str) -> Challenge:
    """End the challenge as its challenger, unless it has ended. Raises ForbiddenError or AlreadyStartedError."""
    if player_id != challenge.challenger_id:
        raise ForbiddenError("Only the challenger can cancel a challenge. Decline it instead.")
    _require_not_started(challenge)
    return close_challenge(challenge, "cancelled")


def _require_opponent(challenge: Challenge, player_id: str) -> None:
    if player_id not in challenge.opponent_ids:
        raise ForbiddenError("This is your own challenge. To take it back, DELETE it.")


def _require_not_started(challenge: Challenge) -> None:
    if challenge.status == "accepted" or challenge.is_starting:
        raise AlreadyStartedError("Everyone has accepted, and the match has started. To forfeit it, leave its table.")


def _require_open(challenge: Challenge) -> None:
    _require_not_started(challenge)
    if challenge.status != "pending":
        raise ConflictError(f"This challenge is no longer open: its status is {challenge.status}.")
