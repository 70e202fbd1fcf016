"""The state of a rematch offer."""

from sergeant.identity.presence import IDLE_TIMEOUT_MS
from sergeant.rules.value import Value

OFFER_TTL_MS = IDLE_TIMEOUT_MS
"""An offer expires, so that no clock starts for a player who has since become idle."""


class Offer(Value, frozen=True):
    agreed: tuple[int, ...] = ()
    """Seats, in the order that they agreed."""
    declined: int | None = None
    opened_at: int = 0
    is_accepted: bool = False
    """Whether everyone has agreed, so that the table must be created."""
    is_withdrawn: bool = False
    """Whether the seat that `declined` had agreed."""
