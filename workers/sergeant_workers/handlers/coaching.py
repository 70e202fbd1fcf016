"""Hints and analyses."""

import time

from sergeant.features.coaching.jobs import ANALYSIS_JOB, HINT_JOB
from sergeant.features.coaching.models import RankedAction
from sergeant.features.coaching.service import analyses, hints
from sergeant.features.tables.jobs import TurnPayload
from sergeant.rules.actions import Action, parse_action
from sergeant.rules.reasons import Reason
from sergeant.rules.view_types import ActionView, TableView
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_handler

# Counted from when the slice came due, so that slices shrink when many wait and a hint isn't delayed.
_SLICE_MS = 200


@register_handler(HINT_JOB)
def compute_hint(job: Job[TurnPayload]) -> None:
    """Rank the choices of the job's turn, and store them."""
    from sergeant.ai import coach

    def rank_actions(view: TableView) -> list[RankedAction]:
        return [
            RankedAction(parse_action(choice.action), choice.expected_tricks, choice.reason)
            for choice in coach.rank_actions(view)
        ]

    hints.compute_hint(job.payload.table_id, job.payload.turn, rank_actions)


@register_handler(ANALYSIS_JOB)
def analyse_match(job: Job[str]) -> None:
    """Analyse the next slice of the job's match."""
    from sergeant.ai import coach

    def review_action(view: TableView, action: ActionView) -> tuple[Action, float, Reason | None] | None:
        review = coach.review_action(view, action)
        return (parse_action(review.best), review.loss, review.reason) if review else None

    analyses.analyse_next_slice(job.payload, review_action, lambda: time.time() * 1000 > job.due + _SLICE_MS)
