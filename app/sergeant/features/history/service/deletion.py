"""Deleting finished matches: one by an admin's request, or all that outlive the retention period."""

import time

from sergeant.errors import ConflictError, NotFinishedError
from sergeant.features.coaching import store as coaching_store
from sergeant.features.history import store
from sergeant.features.tables.service import commits
from sergeant.features.tables.store import archiving
from sergeant.features.tournaments import store as tournaments_store
from sergeant.storage.redis import database, game_time, journals
from sergeant.storage.redis.shards import get_shard
from sergeant.storage.sql import transactions
from sergeant.storage.sql.engine import WRITE_TIMEOUT_S, get_database

_BATCH_SIZE = 500
_DAY_MS = 24 * 3_600_000
_PIN_TIMEOUT_S = 2
_PIN_POLL_INTERVAL_S = 0.1


def delete_match(table_id: str) -> None:
    """Delete a finished match with its log, analysis and chat, and subtract it from its players' statistics.

    Raises TableNotFoundError, NotFinishedError, or ConflictError while its tournament round goes on.
    """
    table = commits.refresh_table(table_id).table
    if table.status != "finished":
        raise NotFinishedError("The match isn't over. Abort it first.")
    deadline = time.monotonic() + _PIN_TIMEOUT_S
    while archiving.find_pinned_ids([table]):
        if time.monotonic() > deadline:
            raise ConflictError("This match's result is still being processed, or its tournament round goes on.")
        time.sleep(_PIN_POLL_INTERVAL_S)
    coaching_store.delete_live_analysis(table_id)
    database.execute_command((get_shard(table_id), ("DEL", journals.get_table_chat_journal(table_id).key)))
    archiving.evict_table(table_id)
    transactions.run_write(
        lambda connection: archiving.delete_archived_tables(connection, [table_id], keep_totals=False), WRITE_TIMEOUT_S
    )


def delete_expired_history() -> bool:
    """Delete one batch of what is older than the retention period, and return whether there may be more."""
    retention_days = store.load_summary().retention_days
    if retention_days is None:
        return False
    cutoff = max(0, game_time.read_clock(0).wall - retention_days * _DAY_MS)
    with get_database().begin(write=True) as connection:
        table_ids = store.list_expired_ids(connection, cutoff, _BATCH_SIZE)
        archiving.delete_archived_tables(connection, table_ids, keep_totals=True)
        tournaments_store.delete_archived_tournaments(connection, cutoff)
    return len(table_ids) == _BATCH_SIZE
