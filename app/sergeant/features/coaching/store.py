"""Stores hints and analyses, and enqueues the jobs that compute them. Neither contains a player's name."""

import zlib
from collections.abc import Sequence
from itertools import compress

from msgspec import msgpack
from sqlalchemy import Connection, select

from sergeant.features.archive.store import matches, queues, transfers
from sergeant.features.archive.store.transfers import Document
from sergeant.features.coaching.jobs import ANALYSIS_JOB, HINT_JOB
from sergeant.features.coaching.models import AnalysisProgress, Decision, RankedAction
from sergeant.features.tables.jobs import TurnPayload
from sergeant.features.tables.store import table_store
from sergeant.runtime import jobs
from sergeant.storage.redis import database, documents
from sergeant.storage.redis.documents import ABSENT, ETAG_LENGTH, ConditionalWrite
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.shards import format_key, get_shard
from sergeant.storage.sql import transactions
from sergeant.storage.sql.schema import analyses

_HINT_TTL_S = 3600


_hint_decoder = msgpack.Decoder(list[RankedAction])
_progress_decoder = msgpack.Decoder(AnalysisProgress)
_decisions_decoder = msgpack.Decoder(list[Decision])


def get_hint_key(table_id: str, turn: int) -> str:
    """Return the hint's key, which is also the channel that announces it."""
    return format_key(get_shard(table_id), f"hint:{table_id}:{turn}")


def load_hint(table_id: str, turn: int) -> list[RankedAction] | None:
    """Return the ranked actions of the turn, or None if they haven't been computed."""
    return documents.load_document(get_hint_key(table_id, turn), _hint_decoder)


def enqueue_hint(table_id: str, turn: int, now: int) -> None:
    """Make the hint's job due at `now`, and notify the scheduler."""
    shard = get_shard(table_id)
    enqueue_command = jobs.build_enqueue_command(HINT_JOB, shard, TurnPayload(table_id, turn), now)
    database.execute_commands([(shard, enqueue_command), (shard, ("SPUBLISH", jobs.get_scheduler_channel(shard), ""))])


def store_hint(table_id: str, turn: int, choices: list[RankedAction]) -> None:
    """Store `choices` for an hour, and notify the requests that wait for them."""
    key = get_hint_key(table_id, turn)
    documents.update_document(key, _hint_decoder, lambda _: (choices, [("EXPIRE", key, _HINT_TTL_S)]))


def load_progress(table_id: str) -> tuple[bytes, AnalysisProgress | None]:
    """Return the etag that `store_progress` needs, and the progress, or None if Redis has no such analysis."""
    blob = database.execute_command((get_shard(table_id), ("GET", _get_progress_key(table_id))))
    return (blob[:ETAG_LENGTH], documents.decode_document(blob, _progress_decoder)) if blob else (ABSENT, None)


def store_progress(
    table_id: str, etag: bytes, progress: AnalysisProgress, decisions: Sequence[Decision], now: int, is_finished: bool
) -> None:
    """Store `progress`, append `decisions` and enqueue the next slice or the archiving, if `etag` is current."""
    shard = get_shard(table_id)
    commands: list[Command] = (
        [("RPUSH", _get_decisions_key(table_id), documents.encode_document(decisions))] if decisions else []
    )
    if not is_finished:
        commands.append(jobs.build_enqueue_command(ANALYSIS_JOB, shard, table_id, now))
    else:
        commands.append(queues.build_enqueue_command("analyses", table_id, now))
    documents.compare_and_swap(
        [
            ConditionalWrite(
                _get_progress_key(table_id),
                etag,
                documents.encode_document(progress),
                commands,
                notify_channels=[jobs.get_scheduler_channel(shard)],
            )
        ]
    )


def load_decisions(table_id: str) -> list[Decision] | None:
    """Return the decisions of a finished analysis from either store, or None if none are stored.

    Raises ArchiveUnavailableError unless they are in Redis.
    """
    if blobs := database.execute_command((get_shard(table_id), ("LRANGE", _get_decisions_key(table_id), 0, -1))):
        return _decode_decisions(blobs)
    query = select(analyses.c.decisions).where(analyses.c.table_id == table_id)
    blob = transactions.run_read(lambda connection: connection.scalar(query))
    return None if blob is None else _decode_decisions([zlib.decompress(blob)])


def select_analysed_ids(table_ids: Sequence[str]) -> list[str]:
    """Return those of `table_ids` that have an analysis in Redis."""
    commands = [(get_shard(table_id), ("EXISTS", _get_progress_key(table_id))) for table_id in table_ids]
    return list(compress(table_ids, database.execute_commands(commands)))


def archive_analyses(table_ids: Sequence[str]) -> list[str]:
    """Move the finished analyses of archived tables to SQL, and return the ids of those that left Redis."""

    def copy_analyses(connection: Connection, analysis_documents: list[Document]) -> dict[str, list[Command]]:
        live_tables = table_store.load_live_tables(document.id for document in analysis_documents)
        archived = matches.load_matches(connection, live_tables)
        evicted: dict[str, list[Command]] = {}
        for document in analysis_documents:
            match = archived.get(document.id)
            if match and documents.decode_document(document.blob, _progress_decoder).event_count >= match.table.version:
                blob = zlib.compress(documents.encode_document(_decode_decisions(document.list_items)))
                insert = transactions.build_insert(connection, analyses).on_conflict_do_nothing()
                connection.execute(insert, {"table_id": document.id, "decisions": blob})
                evicted[document.id] = []
            elif match is None and live_tables[document.id].stored is None:
                evicted[document.id] = []  # The match has been deleted.
        return evicted

    return transfers.transfer_documents("analyses", table_ids, _get_analysis_keys, copy_analyses)


def delete_live_analysis(table_id: str) -> None:
    """Delete the table's analysis from Redis, if it is there."""
    database.execute_replicated_command((get_shard(table_id), ("DEL", *_get_analysis_keys(table_id))))


def _decode_decisions(blobs: list[bytes]) -> list[Decision]:
    return [decision for blob in blobs for decision in documents.decode_document(blob, _decisions_decoder)]


def _get_analysis_keys(table_id: str) -> tuple[str, str]:
    return _get_progress_key(table_id), _get_decisions_key(table_id)


def _get_progress_key(table_id: str) -> str:
    return format_key(get_shard(table_id), f"analysis:{table_id}")


def _get_decisions_key(table_id: str) -> str:
    return format_key(get_shard(table_id), f"decisions:{table_id}")
