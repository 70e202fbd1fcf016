"""The check that a failover can't roll back the end of a match."""

from sergeant.features.tables.store.table_store import decode_table, get_table_key, load_tables
from sergeant.rules.table import Table
from sergeant.storage.redis import database
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.shards import get_shard


def require_replicated_result(table: Table) -> None:
    """Raise StorageUnavailableError unless the replicas hold the result of `table`.

    Call it before an effect that can't be undone, such as closing a stream or publishing a secret.
    """
    if database.has_replicas():
        blob = database.execute_replicated_command((get_shard(table.id), ("GET", get_table_key(table.id))))
        # A table is archived only once the replicas hold its result.
        stored = decode_table(blob) if blob else load_tables([table.id])[table.id].stored
        if stored is None or stored.table.match != table.match:
            raise StorageUnavailableError
