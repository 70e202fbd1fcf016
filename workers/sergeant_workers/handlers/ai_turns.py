"""The AI's turns."""

import time
from collections.abc import Sequence
from functools import partial

from sergeant.features.tables.jobs import AI_TURN_JOB, AiTurnPayload
from sergeant.features.tables.service import ai_seats
from sergeant.rules.value import Json
from sergeant.rules.view_types import TableView
from sergeant.runtime import backlog, metrics, rate_limit_store
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_batch_handler

# Above this queue delay, the search effort shrinks in proportion, so that a backlog clears.
_TARGET_QUEUE_DELAY_MS = 250
_MIN_EFFORT = 0.02
# A turn that is restarted this often may be crashing its worker. Time in a queue doesn't count as a restart.
_MAX_RESTARTS = 2
_RESTART_WINDOW_S = 600
# Fast moves share a commit, but none waits longer than this for the others' searches.
_MAX_COMMIT_DELAY_S = 0.02
# Two AI seats play at most this many cards in a row.
_MAX_MOVES_PER_JOB = 4


@register_batch_handler(AI_TURN_JOB)
def play_ai_turns(batch: Sequence[Job[AiTurnPayload]]) -> None:
    """Choose and commit the action of each AI seat whose turn is still open."""
    choices, commit_at = [], time.monotonic() + _MAX_COMMIT_DELAY_S
    for index, snapshot in ai_seats.load_pending_turns([(job.payload.table_id, job.payload.turn) for job in batch]):
        job = batch[index]
        # Restarts are counted for the job's own turn, so a repeated job answers no other.
        max_count = _MAX_MOVES_PER_JOB if job.attempt == 1 else 1
        choices.append((snapshot.table.id, ai_seats.choose_moves(snapshot, partial(_choose_action, job), max_count)))
        if time.monotonic() >= commit_at:
            ai_seats.commit_moves(choices)
            choices, commit_at = [], time.monotonic() + _MAX_COMMIT_DELAY_S
    ai_seats.commit_moves(choices)


def _choose_action(job: Job[AiTurnPayload], level: str, view: TableView) -> Json:
    from sergeant import ai

    waited_ms = time.time() * 1000 - backlog.estimate_first_due_time(AI_TURN_JOB, job)
    effort = max(_MIN_EFFORT, _TARGET_QUEUE_DELAY_MS / max(_TARGET_QUEUE_DELAY_MS, waited_ms))
    if effort < 1:
        metrics.counters["ai_hurried", level] += 1
    limit_name = f"restarts:{job.payload}:{view['you']}"
    if job.attempt > 1 and rate_limit_store.acquire_permit(limit_name, _MAX_RESTARTS, _RESTART_WINDOW_S):
        metrics.counters["ai_fallbacks", level] += 1
        level = "easy"
    started_at = time.perf_counter()
    action = ai.choose(level, view, effort=effort)
    metrics.observe_duration("ai_think", level, time.perf_counter() - started_at)
    return dict(action)
