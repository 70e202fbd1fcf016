"""Rewrites a player's name in stored tables and their logs."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from sqlalchemy import Connection

from sergeant.features.archive.models import TableFilter
from sergeant.features.archive.store import matches
from sergeant.features.tables.store import log, packed_logs, table_listing, table_store
from sergeant.features.tables.store.log import LogSegment
from sergeant.rules.players import Player
from sergeant.rules.steps import LeaveSeat, Step, TakeSeat
from sergeant.rules.table import Table
from sergeant.storage.redis import database, documents
from sergeant.storage.redis.conflicts import retry_on_conflict
from sergeant.storage.redis.documents import ConditionalWrite
from sergeant.storage.redis.shards import get_shard
from sergeant.storage.sql import transactions
from sergeant.storage.sql.engine import WRITE_TIMEOUT_S

_PAGE_SIZE = 100


def rename_player(player_id: str, name: str, cursor: str | None) -> str | None:
    """Replace the player's name in one page of all the tables that have it, and return the next cursor or None.

    Raises ArchiveUnavailableError, after which the page can be repeated.
    """
    selection = TableFilter(player_id=player_id, includes_vacated=True)
    table_ids, next_cursor = table_listing.list_table_ids(selection, cursor, _PAGE_SIZE)
    # Redis first: a copy that the archiver took before this is in SQL by the time that the write below starts.
    for table_id in table_ids:
        rename_player_at_table(table_id, player_id, name)
    if table_ids:
        transactions.run_write(partial(_rename_in_archive, table_ids, player_id, name), WRITE_TIMEOUT_S)
    return next_cursor


@retry_on_conflict
def rename_player_at_table(table_id: str, player_id: str, name: str) -> None:
    """Replace the player's name in a table in Redis. An archived, missing or dissolved table is skipped."""
    loaded, log_key = table_store.load_live_tables([table_id])[table_id], table_store.get_log_key(table_id)
    stored = loaded.stored
    if stored is None or stored.table.dissolved:
        return
    blobs = database.execute_command((get_shard(table_id), ("LRANGE", log_key, 0, -1)))
    commands = [("LSET", log_key, index, blob) for index, blob in enumerate(_rename_in_log(blobs, player_id, name))]
    renamed = replace(
        stored,
        table=_rename_in_seats(stored.table, player_id, name),
        segment=_rename_in_segment(stored.segment, player_id, name),
    )
    documents.commit_write(
        ConditionalWrite(table_store.get_table_key(table_id), loaded.etag, documents.encode_document(renamed), commands)
    )


def _rename_in_archive(table_ids: Sequence[str], player_id: str, name: str, connection: Connection) -> None:
    for match in matches.load_matches(connection, table_ids, with_log=True).values():
        blobs = packed_logs.unpack_log(match.log)
        renamed_blobs = _rename_in_log(blobs, player_id, name)
        packed_log = packed_logs.pack_log([*renamed_blobs, *blobs[len(renamed_blobs) :]])
        renamed = replace(match, table=_rename_in_seats(match.table, player_id, name), log=packed_log)
        matches.update_match(connection, match.table, renamed)


def _rename_in_log(blobs: Sequence[bytes], player_id: str, name: str) -> list[bytes]:
    """Return the replacements of the leading segments, which are all that have names."""
    return [
        log.encode_segment(_rename_in_segment(segment, player_id, name))
        for segment in log.iterate_waiting_segments(blobs)
    ]


def _rename_in_segment(segment: LogSegment, player_id: str, name: str) -> LogSegment:
    def rename_in_step(step: Step) -> Step:
        return (
            replace(step, player=_apply_name(step.player, player_id, name))
            if isinstance(step, TakeSeat | LeaveSeat)
            else step
        )

    return log.rewrite_segment(segment, rename_in_step)


def _rename_in_seats(table: Table, player_id: str, name: str) -> Table:
    return replace(table, seats=tuple(_apply_name(player, player_id, name) for player in table.seats))


def _apply_name(player: Player | None, player_id: str, name: str) -> Player | None:
    return replace(player, name=name) if player and player.id == player_id else player
