"""A player's statistics: the archive's totals plus the matches that are still in Redis."""

from itertools import batched

from sqlalchemy import Connection

from sergeant.features.archive.models import Statistics, compute_statistics, sum_statistics
from sergeant.features.archive.store import matches
from sergeant.features.tables.store import embargo, table_index, table_store
from sergeant.storage.redis import indexes
from sergeant.storage.sql import transactions

_BATCH_SIZE = 500


def load_statistics(player_id: str, *, include_private: bool) -> Statistics:
    """Return the totals of the player's finished matches, except embargoed ones. Raises ArchiveUnavailableError."""
    index_names = (
        table_index.list_player_indexes(player_id, ["finished"])
        if include_private
        else [table_index.get_player_index(player_id, "finished")]
    )
    live_statistics = {
        table_id: compute_statistics(loaded.stored.table, player_id)
        for table_ids in batched(indexes.list_all_ids(index_names), _BATCH_SIZE, strict=False)
        for table_id, loaded in table_store.load_live_tables(table_ids).items()
        if loaded.stored and not embargo.is_embargoed(loaded.stored.table)
    }

    def add_archived(connection: Connection) -> Statistics:
        # One snapshot, taken after Redis was read, so a match that is being archived counts exactly once.
        unarchived_ids = live_statistics.keys() - matches.select_archived_ids(connection, live_statistics)
        totals = matches.load_totals(connection, player_id, include_private=include_private)
        return sum_statistics([totals, *(live_statistics[table_id] for table_id in unarchived_ids)])

    return transactions.run_read(add_archived)
