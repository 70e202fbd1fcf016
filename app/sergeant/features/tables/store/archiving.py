"""Moves finished tables to the archive, and deletes them from either store."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from sergeant.features.archive.store import matches, transfers
from sergeant.features.archive.store.matches import ArchivedMatch, NewMatch
from sergeant.features.archive.store.transfers import Document
from sergeant.features.tables.jobs import TABLE_CHANGE_JOB
from sergeant.features.tables.store import embargo, endings, log, packed_logs, table_index, table_store
from sergeant.rules.table import Table
from sergeant.runtime import jobs
from sergeant.storage.redis import database
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import get_shard


def archive_tables(table_ids: Sequence[str]) -> list[str]:
    """Move a batch of finished tables to SQL, and return the ids of those moved. Raises as `transfer_documents`."""
    endings_keys: set[str] = set()

    def copy_tables(connection: Connection, documents: list[Document]) -> dict[str, list[Command]]:
        stored_tables = {document.id: table_store.decode_table(document.blob) for document in documents}
        pinned_ids = find_pinned_ids([stored.table for stored in stored_tables.values()])
        endings_keys.update(key for stored in stored_tables.values() for key in _list_endings_keys(stored.table))
        endings_by_key = endings.load_endings(endings_keys)
        new_matches, commands_by_id = [], {}
        for document in documents:
            if document.id in pinned_ids:
                continue
            stored, shard = stored_tables[document.id], get_shard(document.id)
            segment_blobs = [*document.list_items, log.encode_segment(stored.segment)]
            player_ids = log.collect_player_ids(segment_blobs)
            ending_indexes = {
                player_id: endings.find_ending_index(
                    endings_by_key.get(endings.get_endings_key(shard, player_id), b""), document.id
                )
                for player_id in player_ids
            }
            match = ArchivedMatch(stored.table, stored.changed_at, packed_logs.pack_log(segment_blobs))
            new_matches.append(NewMatch(match, ending_indexes))
            commands_by_id[document.id] = table_index.build_eviction_commands(stored.table, player_ids)
        matches.insert_matches(connection, new_matches)
        return commands_by_id

    archived_ids = transfers.transfer_documents("tables", table_ids, _get_table_keys, copy_tables)
    endings.trim_endings(endings_keys)
    return archived_ids


def find_pinned_ids(tables: Sequence[Table]) -> set[str]:
    """Return the ids of the tables that must stay in Redis, so that the work that remains on them needs no SQL.

    They are those whose last change hasn't been propagated, and those of a tournament round that goes on.
    """
    scores = database.execute_commands(
        [
            (shard := get_shard(table.id), ("ZSCORE", jobs.get_queue_key(TABLE_CHANGE_JOB.name, shard), table.id))
            for table in tables
        ]
    )
    origins = {table.origin for table in tables if table.origin.kind == "tournament"}
    open_rounds = set(filter(embargo.is_round_open, origins))
    return {
        table.id
        for table, score in zip(tables, scores, strict=True)
        if score is not None or table.origin in open_rounds
    }


def unindex_dissolved_table(table: Table) -> None:
    """Remove a dissolved table from the indexes of the players who had left it. It expires, and is never archived."""
    (document,) = transfers.load_documents([table.id], _get_table_keys)
    if document.blob:
        blobs = [*document.list_items, log.encode_segment(table_store.decode_table(document.blob).segment)]
        commands = table_index.build_eviction_commands(table, log.collect_player_ids(blobs))
        database.execute_commands([(get_shard(table.id), command) for command in commands])


def evict_table(table_id: str) -> None:
    """Delete a finished table from Redis without archiving it."""
    while (document := transfers.load_documents([table_id], _get_table_keys)[0]).blob:
        table = table_store.decode_table(document.blob).table
        commands = table_index.build_eviction_commands(table, log.collect_player_ids(document.list_items))
        transfers.evict_documents("tables", [document], {table_id: commands})
        endings.trim_endings(_list_endings_keys(table))


def delete_archived_tables(connection: Connection, table_ids: Iterable[str], *, keep_totals: bool) -> None:
    """Delete the tables from SQL, with their analyses. With `keep_totals`, players' statistics still count them."""
    deleted = [
        (match.table, log.collect_player_ids(packed_logs.unpack_log(match.log)))
        for match in matches.load_matches(connection, table_ids, with_log=True).values()
    ]
    matches.delete_matches(connection, deleted, keep_totals=keep_totals)


def _get_table_keys(table_id: str) -> tuple[str, str]:
    return table_store.get_table_key(table_id), table_store.get_log_key(table_id)


def _list_endings_keys(table: Table) -> list[str]:
    return [endings.get_endings_key(get_shard(table.id), player_id) for player_id in table_index.list_player_ids(table)]
