"""Propagates a change of a table's seats, status or deal to the features on other shards."""

from collections.abc import Iterable, Sequence

from sergeant.features.lobby import service as lobby_service
from sergeant.features.matchmaking import service as matchmaking_service
from sergeant.features.ratings.service import updates as rating_updates
from sergeant.features.tables.jobs import NEW_DEAL_JOB, TABLE_CHANGE_JOB
from sergeant.features.tables.service import start_notices
from sergeant.features.tables.store import archiving, table_store
from sergeant.features.tournaments import store as tournaments_store
from sergeant.rules.table import Table
from sergeant.runtime.jobs import Job
from sergeant_workers.registry import register_batch_handler


def dispatch_table_changes(table_ids: Iterable[str]) -> None:
    """Propagate the current state of each table. Changes that are close together are coalesced into one."""
    changed = _load_tables(table_ids)
    finished = [table for table in changed if table.status == "finished"]
    start_notices.send_start_notices(table for table in changed if table.status == "playing")
    for tournament_id in {table.origin.parent for table in finished if table.origin.kind == "tournament"}:
        tournaments_store.schedule_tournament_job(0, tournament_id or "")
    rating_updates.enqueue_ratings(finished)
    matchmaking_service.record_no_shows(finished)
    for table in finished:
        if table.dissolved:
            archiving.unindex_dissolved_table(table)
    lobby_service.publish_table_changes(changed)


@register_batch_handler(TABLE_CHANGE_JOB)
def handle_table_changes(batch: Sequence[Job[str]]) -> None:
    dispatch_table_changes(job.payload for job in batch)


@register_batch_handler(NEW_DEAL_JOB)
def publish_new_deals(batch: Sequence[Job[str]]) -> None:
    lobby_service.publish_new_deals(_load_tables(job.payload for job in batch))


def _load_tables(table_ids: Iterable[str]) -> list[Table]:
    return [loaded.stored.table for loaded in table_store.load_live_tables(table_ids).values() if loaded.stored]
