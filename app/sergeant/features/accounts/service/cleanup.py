"""Expiry of unused guests, and anonymization of deleted players."""

from sergeant.features.ratings.store import ratings
from sergeant.features.tables.service import commits
from sergeant.features.tables.store import endings, renaming, table_index
from sergeant.identity import jobs as identity_jobs
from sergeant.identity import last_seen
from sergeant.identity import store as account_store
from sergeant.rules import seating
from sergeant.rules.players import DELETED_NAME
from sergeant.rules.table import ClockReading, Table, TableTransition
from sergeant.runtime.jobs import enqueue_job
from sergeant.storage.redis import indexes
from sergeant.storage.redis.shards import get_shard


def delete_unused_guest(player_id: str) -> None:
    """Delete a guest who has never played and is idle for `last_seen.RETENTION_MS`, or else reschedule the check."""
    account = account_store.load_account(player_id)
    if account is None or account.credentials:
        return
    if indexes.count_members(table_index.list_player_indexes(player_id, ["playing"])) or any(
        endings.count_endings(player_id)
    ):
        return
    (idle_ms,) = last_seen.get_idle_times_ms([player_id])
    if idle_ms < last_seen.RETENTION_MS:
        enqueue_job(identity_jobs.UNUSED_GUEST_JOB, get_shard(player_id), player_id, last_seen.RETENTION_MS - idle_ms)
    else:
        account_store.delete_account(player_id)


def anonymize_player(player_id: str, cursor: str | None) -> None:
    """Remove a deleted player from their seats, and their name from the records, which otherwise stay complete.

    Each call processes the page of tables at `cursor` and enqueues the next, so that a long history doesn't delay other
    jobs.
    """

    def leave_seat(table: Table, now: ClockReading) -> TableTransition:
        seat = table.get_seat(player_id)
        return (table, []) if seat is None else seating.leave_table(table, now.game, seat)

    ratings.delete_ratings(player_id)
    # Before the renaming, which needs SQL.
    unfinished_indexes = table_index.list_player_indexes(player_id, ["waiting", "playing"])
    commits.update_tables([(table_id, leave_seat) for table_id in indexes.list_all_ids(unfinished_indexes)])
    if next_cursor := renaming.rename_player(player_id, DELETED_NAME, cursor):
        enqueue_job(
            identity_jobs.ERASURE_JOB, get_shard(player_id), identity_jobs.ErasurePayload(player_id, next_cursor)
        )
    else:
        endings.delete_endings(player_id)
