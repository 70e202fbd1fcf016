"""The stored values of hints and analyses."""

from sergeant.rules.actions import Action
from sergeant.rules.reasons import Reason
from sergeant.rules.value import Value

MIN_MISTAKE_LOSS = 100
"""In thousandths of a trick. A smaller loss may be an error of the estimate."""


class RankedAction(Value, frozen=True):
    """One choice of a hint."""

    action: Action
    expected_tricks: float | None
    reason: Reason | None = None


class AnalysisProgress(Value, frozen=True):
    """How much of a match's log has been analysed."""

    event_count: int = 0
    action_count: int = 0


class Decision(Value, frozen=True):
    """One action of a match, compared with the AI's choice."""

    action_index: int
    """Its index among the match's actions."""
    deal: int
    seat: int
    loss: int
    """In thousandths of a trick."""
    best_action: Action
    reason: Reason | None = None
    """Only for a mistake."""
