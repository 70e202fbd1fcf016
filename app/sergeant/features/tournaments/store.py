"""Stores tournaments, one patched document each, with their indexes and their job."""

import threading
import zlib
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import msgpack
from msgspec.structs import replace
from sqlalchemy import Connection, select

from sergeant.features.archive.models import Scan, merge_scans
from sergeant.features.archive.store import queues, recent_ids, scans, transfers
from sergeant.features.archive.store.recent_ids import IdSource
from sergeant.features.archive.store.transfers import Document
from sergeant.features.tables.store.embargo import get_completed_rounds_key
from sergeant.features.tournaments.jobs import TOURNAMENT_CHANGE_JOB, TOURNAMENT_JOB
from sergeant.features.tournaments.models import progress
from sergeant.features.tournaments.models.tournament import Tournament, TournamentStatus
from sergeant.runtime import jobs
from sergeant.storage.ids import derive_id, is_id
from sergeant.storage.redis import database, documents, game_time, indexes, patches, transactions
from sergeant.storage.redis.conflicts import retry_on_conflict
from sergeant.storage.redis.database import StorageUnavailableError
from sergeant.storage.redis.node import Command
from sergeant.storage.redis.patches import PatchedBlobs
from sergeant.storage.redis.shards import SHARDS, format_key, get_shard
from sergeant.storage.redis.transactions import Transaction
from sergeant.storage.sql import transactions as sql
from sergeant.storage.sql.schema import tournaments

ENDED_STATUSES: tuple[TournamentStatus, ...] = ("finished", "cancelled")

_LOCK_TIMEOUT_S = 10

_decoder = msgpack.Decoder(Tournament)
# Hundreds of entries arrive concurrently. Serializing them in each process leaves few write conflicts.
_shard_locks = [threading.Lock() for _ in SHARDS]


def get_tournament_key(tournament_id: str) -> str:
    """Return the tournament's key, which is also the channel on which each change publishes its etag."""
    return format_key(get_shard(tournament_id), f"tournament:{tournament_id}")


def get_status_index(status: TournamentStatus) -> str:
    """Return the name of the index of tournaments with `status`."""
    return f"tournaments:{status}"


def get_organiser_index(player_id: str) -> str:
    """Return the name of the index of the player's tournaments that haven't ended."""
    return f"organising:{player_id}"


def derive_table_id(tournament_id: str, round_number: int, index: int) -> str:
    """Return the id of the table at `index` in round `round_number`."""
    return derive_id("round", tournament_id, round_number, index)


def load_live_tournament(tournament_id: str) -> Tournament | None:
    """Return the tournament, or None if it isn't in Redis."""
    return _load_live_tournaments([tournament_id])[tournament_id]


def load_tournament(tournament_id: str) -> Tournament | None:
    """Return the tournament from either store, or None. Raises as `load_tournaments` does."""
    return next(iter(load_tournaments([tournament_id])), None)


def load_tournaments(tournament_ids: Sequence[str]) -> list[Tournament]:
    """Return the tournaments from either store, in order, omitting those that don't exist.

    Raises ArchiveUnavailableError only if one isn't in Redis.
    """
    found = _load_live_tournaments(tournament_ids)
    if missing_ids := [item_id for item_id, tournament in found.items() if not tournament and is_id(item_id)]:
        query = select(tournaments.c.id, tournaments.c.document).where(tournaments.c.id.in_(missing_ids))
        for tournament_id, compressed in sql.run_read(lambda connection: connection.execute(query).all()):
            found[tournament_id] = documents.decode_document(zlib.decompress(compressed), _decoder)
    return [tournament for tournament in found.values() if tournament]


def list_tournament_ids(
    statuses: Sequence[TournamentStatus], cursor: str | None, limit: int
) -> tuple[list[str], str | None]:
    """Return up to `limit` ids of the tournaments with these statuses, newest first, and the next cursor or None."""
    indexes.validate_cursor(cursor)
    results = [Scan(indexes.list_newest_members(map(get_status_index, statuses), cursor, limit + 1))]
    if prefixes := [[tournaments.c.status == status] for status in statuses if status in ENDED_STATUSES]:
        results += sql.run_read(
            lambda connection: [
                scans.scan_index(connection, tournaments, prefix, (), ("", cursor or None), limit + 1)
                for prefix in prefixes
            ]
        )
    return merge_scans(results, limit)


def archive_tournaments(tournament_ids: Sequence[str]) -> list[str]:
    """Move the tournaments that can no longer change to SQL, and return their ids."""

    def copy_tournaments(connection: Connection, tournament_documents: list[Document]) -> dict[str, list[Command]]:
        commands_by_id = {}
        for document in tournament_documents:
            tournament, shard = documents.decode_document(document.blob, _decoder), get_shard(document.id)
            if progress.is_final(tournament):
                _insert_tournament(connection, tournament)
                member = indexes.format_member(tournament.created_at, tournament.id)
                commands_by_id[document.id] = [
                    ("DEL", get_completed_rounds_key(document.id)),
                    jobs.build_cancel_command(TOURNAMENT_JOB, shard, document.id),
                    *indexes.build_reindex_commands(shard, member, _list_indexes(tournament), set()),
                ]
        return commands_by_id

    return transfers.transfer_documents(
        "tournaments", tournament_ids, lambda item_id: (get_tournament_key(item_id), None), copy_tournaments
    )


def delete_archived_tournaments(connection: Connection, cutoff: int) -> None:
    """Delete the tournaments that were archived before `cutoff`."""
    was_created_before = tournaments.c.status.in_(ENDED_STATUSES) & (
        tournaments.c.position < indexes.format_member(cutoff, "")
    )
    connection.execute(tournaments.delete().where(was_created_before, tournaments.c.archived_at < cutoff))


def _insert_tournament(connection: Connection, tournament: Tournament) -> None:
    position = indexes.format_member(tournament.created_at, tournament.id)
    stored_position = connection.scalar(select(tournaments.c.position).where(tournaments.c.id == tournament.id))
    if stored_position is None:
        compressed = zlib.compress(documents.encode_document(tournament))
        row = {"id": tournament.id, "position": position, "status": tournament.status, "document": compressed}
        connection.execute(tournaments.insert(), row | {"archived_at": game_time.read_clock(0).wall})
    elif stored_position != position:
        # An old idempotency key was reused while SQL was down. Both tournaments are kept.
        _insert_tournament(
            connection, replace(tournament, id=derive_id("reused id", tournament.id, tournament.created_at))
        )


def update_tournament(
    tournament_id: str,
    update_function: Callable[[Tournament | None, int], Tournament],
    new_id_source: IdSource | None = None,
) -> Tournament:
    """Store and return `update_function(tournament, now)`, and schedule the tournament's next step.

    The function gets None for a new id, runs again after a conflict, and may raise to change nothing. A caller
    that creates it passes `new_id_source`.
    """
    lock = _shard_locks[get_shard(tournament_id)]
    if not lock.acquire(timeout=_LOCK_TIMEOUT_S):
        raise StorageUnavailableError
    try:
        return _commit_update(tournament_id, update_function, new_id_source)
    finally:
        lock.release()


@retry_on_conflict
def _commit_update(
    tournament_id: str, update_function: Callable[[Tournament | None, int], Tournament], new_id_source: IdSource | None
) -> Tournament:
    shard, key = get_shard(tournament_id), get_tournament_key(tournament_id)
    _, now, values = database.execute_command(game_time.load_with_time(shard, *patches.list_keys(key)))
    blobs = PatchedBlobs(*values)
    before = patches.decode_document(blobs, _decoder)
    if before is None:
        load_archived = partial(load_tournament, tournament_id)
        archived = (
            recent_ids.find_archived(tournament_id, new_id_source, now, load_archived)
            if new_id_source
            else load_archived()
        )
        if archived and progress.is_final(archived):
            return update_function(archived, now)  # It can only raise, or return a final tournament unchanged.
    after = update_function(before, now)
    if before and after != before:
        after = replace(after, version=before.version + 1)
    commands = [
        *(_build_write_commands(blobs, before, after, now) if after != before else ()),
        *_build_job_commands(after, now),
    ]
    transactions.commit_transaction(Transaction(shard, {key: blobs.base}, commands))
    return after


def schedule_tournament_job(delay_ms: int, tournament_id: str) -> int:
    """Make the tournament's job due after `delay_ms`, and return the current time."""
    shard = get_shard(tournament_id)
    now = game_time.read_clock(shard).wall
    database.execute_command((shard, jobs.build_enqueue_command(TOURNAMENT_JOB, shard, tournament_id, now + delay_ms)))
    return now


def cancel_tournament_job(tournament_id: str) -> None:
    """Remove the tournament's job, if it is pending."""
    shard = get_shard(tournament_id)
    database.execute_command((shard, jobs.build_cancel_command(TOURNAMENT_JOB, shard, tournament_id)))


def _load_live_tournaments(tournament_ids: Sequence[str]) -> dict[str, Tournament | None]:
    replies = database.execute_commands(
        [(get_shard(item_id), ("MGET", *patches.list_keys(get_tournament_key(item_id)))) for item_id in tournament_ids]
    )
    return {
        tournament_id: patches.decode_document(PatchedBlobs(*values), _decoder)
        for tournament_id, values in zip(tournament_ids, replies, strict=True)
    }


def _build_write_commands(blobs: PatchedBlobs, before: Tournament | None, after: Tournament, now: int) -> list[Command]:
    key = get_tournament_key(after.id)
    # The archiver reads only the base.
    etag, write_commands = patches.build_write_commands(key, blobs, before, after, compact=progress.is_final(after))
    member = indexes.format_member(after.created_at, after.id)
    return [
        *write_commands,
        ("SET", get_completed_rounds_key(after.id), len(after.rounds) - bool(after.open_round)),
        ("SPUBLISH", key, etag),
        jobs.build_throttled_enqueue_command(TOURNAMENT_CHANGE_JOB, get_shard(after.id), after.id, now),
        *indexes.build_reindex_commands(
            get_shard(after.id), member, _list_indexes(before) if before else set(), _list_indexes(after)
        ),
    ]


def _build_job_commands(tournament: Tournament, now: int) -> list[Command]:
    shard, due = get_shard(tournament.id), progress.get_next_step_time(tournament, now)
    if due is not None:
        return [jobs.build_enqueue_command(TOURNAMENT_JOB, shard, tournament.id, due)]
    if not progress.is_final(tournament):
        return []
    return [
        jobs.build_cancel_command(TOURNAMENT_JOB, shard, tournament.id),
        queues.build_enqueue_command("tournaments", tournament.id, now),
    ]


def _list_indexes(tournament: Tournament) -> set[str]:
    return {
        get_status_index(tournament.status),
        *([] if tournament.ended else [get_organiser_index(tournament.organiser)]),
    }
