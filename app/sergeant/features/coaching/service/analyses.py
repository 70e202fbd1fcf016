"""The AI's review of every decision in a finished match. Workers compute it in slices, and the result is stored."""

from collections.abc import Callable

from msgspec.structs import replace

from sergeant.errors import NotPlayingError
from sergeant.features.coaching import store
from sergeant.features.coaching.models import MIN_MISTAKE_LOSS, AnalysisProgress, Decision
from sergeant.features.coaching.views import AnalysisView, serialize_finished_analysis
from sergeant.features.tables.service import access, commits
from sergeant.features.tables.service.access import TableCredentials
from sergeant.features.tables.store import log, table_store
from sergeant.identity.principals import PlayerPrincipal
from sergeant.rules.actions import Action, serialize_action
from sergeant.rules.reasons import Reason
from sergeant.rules.steps import Move
from sergeant.rules.table import Table
from sergeant.rules.view_types import ActionView, TableView
from sergeant.rules.views import serialize_table
from sergeant.runtime.rate_limits import RateLimit
from sergeant.storage.redis import game_time
from sergeant.storage.redis.documents import ABSENT
from sergeant.storage.redis.shards import get_shard

type ReviewFunction = Callable[[TableView, ActionView], tuple[Action, float, Reason | None] | None]
"""Takes a seat's view and its action. Returns the best action, the tricks lost and why, or None for no choice."""

ANALYSIS_LIMIT = RateLimit("new analyses", max_count=10, period_s=600)


def request_analysis(principal: PlayerPrincipal, table_id: str, invite: str | None) -> AnalysisView:
    """Start the table's analysis unless it has been requested, and return its state.

    Raises RateLimitedError, or as `require_disclosed` does.
    """
    snapshot = commits.refresh_table(table_id)
    table = snapshot.table
    access.require_disclosed(table, TableCredentials(principal, invite))
    if table.dissolved:
        raise NotPlayingError("This table closed before its match began, so there is nothing to analyse.")
    analysis = _load_analysis(table)
    if analysis["status"] != "unasked":
        return analysis
    ANALYSIS_LIMIT.consume_permit(principal.player.id)
    store.store_progress(table_id, ABSENT, AnalysisProgress(), [], snapshot.now.wall, is_finished=False)
    return _load_analysis(table)


def get_analysis(credentials: TableCredentials, table_id: str) -> AnalysisView:
    """Return the state of the table's analysis. Raises as `require_disclosed` does."""
    table = commits.refresh_table(table_id).table
    access.require_disclosed(table, credentials)
    return _load_analysis(table)


def _load_analysis(table: Table) -> AnalysisView:
    _, progress = store.load_progress(table.id)
    if progress and progress.event_count < table.version:
        return {"status": "running", "progress": progress.event_count / table.version, "players": [], "decisions": []}
    decisions = store.load_decisions(table.id)
    # An analysis that started after the first read has only some of its decisions.
    if progress is None and (decisions is None or store.load_progress(table.id)[1]):
        return {"status": "unasked", "progress": 0, "players": [], "decisions": []}
    return serialize_finished_analysis(decisions or [])


def analyse_next_slice(table_id: str, review_action: ReviewFunction, should_pause: Callable[[], bool]) -> None:
    """Review at least one more step, and continue until the log segment ends or `should_pause()` is true."""
    etag, progress = store.load_progress(table_id)
    if progress is None:
        return
    loaded, segments = table_store.load_history(table_id, progress.event_count + 1, progress.event_count + 1)
    if loaded.stored is None or progress.event_count >= loaded.stored.table.version:
        return
    table, decisions = loaded.stored.table, []
    for before, step, events in log.replay_segment(segments[0], table.match.config):
        if events[-1].seq <= progress.event_count:
            continue
        if isinstance(step, Move) and before.deal and progress.action_count >= table.origin.copied_action_count:
            view = serialize_table(replace(table, match=before), step.seat, loaded.now)
            if verdict := review_action(view, serialize_action(step.action)):
                best_action, tricks_lost, reason = verdict
                loss = round(1000 * tricks_lost)
                reason = reason if loss >= MIN_MISTAKE_LOSS else None
                decisions.append(
                    Decision(progress.action_count, before.deal.number, step.seat, loss, best_action, reason)
                )
        progress = AnalysisProgress(events[-1].seq, progress.action_count + isinstance(step, Move))
        if should_pause():
            break
    now = game_time.read_clock(get_shard(table_id)).wall
    store.store_progress(table_id, etag, progress, decisions, now, is_finished=progress.event_count >= table.version)
