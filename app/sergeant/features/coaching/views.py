"""The typed responses of coaching."""

import math
from statistics import fmean
from typing import Literal, TypedDict

from sergeant.features.coaching.models import MIN_MISTAKE_LOSS, Decision, RankedAction
from sergeant.rules.actions import serialize_action
from sergeant.rules.reasons import ReasonView, serialize_reason
from sergeant.rules.value import SEATS
from sergeant.rules.view_types import ActionView

_MAX_WORST_DECISIONS = 5
_ACCURACY_HALVING_LOSS = 150


class HintChoiceView(TypedDict):
    action: ActionView
    expected_tricks: float | None
    reason: ReasonView | None


class HintView(TypedDict):
    turn: int
    choices: list[HintChoiceView]


class DecisionView(TypedDict):
    action: int
    deal: int
    seat: int
    loss: float
    best: ActionView
    reason: ReasonView | None


class SeatAnalysisView(TypedDict):
    seat: int
    decisions: int
    accuracy: float | None
    loss: float
    worst: list[int]


class AnalysisView(TypedDict):
    status: Literal["unasked", "running", "done"]
    progress: float
    players: list[SeatAnalysisView]
    decisions: list[DecisionView]


class SuggestedLevelView(TypedDict):
    level: str
    matches: int


def serialize_hint(turn: int, choices: list[RankedAction]) -> HintView:
    """Return the hint for `turn`, with `choices` in their order."""
    return {
        "turn": turn,
        "choices": [
            {
                "action": serialize_action(choice.action),
                "expected_tricks": choice.expected_tricks,
                "reason": serialize_reason(choice.reason),
            }
            for choice in choices
        ],
    }


def serialize_finished_analysis(decisions: list[Decision]) -> AnalysisView:
    """Return a finished analysis, with a summary of `decisions` for each seat."""
    return {
        "status": "done",
        "progress": 1,
        "players": [
            _summarize_seat(seat, [decision for decision in decisions if decision.seat == seat]) for seat in SEATS
        ],
        "decisions": [
            {
                "action": decision.action_index,
                "deal": decision.deal,
                "seat": decision.seat,
                "loss": decision.loss / 1000,
                "best": serialize_action(decision.best_action),
                "reason": serialize_reason(decision.reason),
            }
            for decision in decisions
        ],
    }


def _summarize_seat(seat: int, decisions: list[Decision]) -> SeatAnalysisView:
    accuracies = [math.exp2(-decision.loss / _ACCURACY_HALVING_LOSS) for decision in decisions]
    worst = sorted(decisions, key=lambda decision: -decision.loss)[:_MAX_WORST_DECISIONS]
    return {
        "seat": seat,
        "decisions": len(decisions),
        "accuracy": round(fmean(accuracies), 3) if accuracies else None,
        "loss": sum(decision.loss for decision in decisions) / 1000,
        "worst": [decision.action_index for decision in worst if decision.loss >= MIN_MISTAKE_LOSS],
    }
