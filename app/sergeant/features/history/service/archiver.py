"""The steps of the archiver process."""

from collections.abc import Callable, Iterator, Sequence

from sergeant.features.archive.store import queues
from sergeant.features.archive.store.queues import Queue
from sergeant.features.coaching import store as coaching_store
from sergeant.features.tables.store import archiving, table_index
from sergeant.features.tournaments import store as tournaments_store
from sergeant.settings import get_settings
from sergeant.storage.redis import game_time, indexes, key_scans, servers
from sergeant.storage.redis.shards import SHARDS

_BATCH_SIZE_PER_SHARD = 50
_BATCH_SIZE = _BATCH_SIZE_PER_SHARD * len(SHARDS)
_MEMORY_PRESSURE_FRACTION = 0.5

_ARCHIVE_FUNCTIONS: dict[Queue, Callable[[Sequence[str]], list[str]]] = {
    "tables": archiving.archive_tables,
    "analyses": coaching_store.archive_analyses,
    "tournaments": tournaments_store.archive_tournaments,
}


def archive_due_documents() -> bool:
    """Archive one batch of each queue, and return whether more may be due.

    Raises ArchiveMismatchError or StorageUnavailableError.
    """
    is_under_pressure = any(memory.exceeds(_MEMORY_PRESSURE_FRACTION) for memory in servers.read_memory_usage())
    delay_ms = 0 if is_under_pressure else 1000 * get_settings().archive_delay_s
    has_more = False
    for queue, item_ids in queues.list_due_ids(game_time.read_clock(0).wall - delay_ms, _BATCH_SIZE_PER_SHARD).items():
        if item_ids:
            archived_count = len(_ARCHIVE_FUNCTIONS[queue](item_ids))
            has_more |= archived_count > 0 and len(item_ids) >= _BATCH_SIZE_PER_SHARD
    return has_more


def enqueue_format_1_documents() -> Iterator[None]:
    """Enqueue what finished before there were queues, yielding after each batch so that they stay short."""
    table_indexes = table_index.list_status_indexes("finished")
    tournament_indexes = [tournaments_store.get_status_index(status) for status in tournaments_store.ENDED_STATUSES]
    sources: dict[Queue, list[str]] = {"tables": table_indexes, "tournaments": tournament_indexes}
    for queue, index_names in sources.items():
        cursor: str | None = ""
        while cursor is not None:
            item_ids, cursor = indexes.list_newest_ids(index_names, cursor, _BATCH_SIZE)
            item_ids = queues.select_unqueued_ids(queue, item_ids)
            due_time = game_time.read_clock(0).wall - 1000 * get_settings().archive_delay_s
            queues.enqueue_items(queue, item_ids, due_time)
            queues.enqueue_items("analyses", coaching_store.select_analysed_ids(item_ids), due_time)
            yield
    # Format 1 cached each player's statistics, which the archive now sums.
    key_scans.delete_keys("statistics:*")
