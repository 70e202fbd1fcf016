"""Reads a player's open turns and endings. An ending is a finished match in the player's per-shard sequence."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import batched
from typing import Any

from msgspec import Struct

from sergeant.features.archive.store import matches
from sergeant.features.tables.store import open_challenges
from sergeant.features.tables.store.table_store import Snapshot, decode_table
from sergeant.rules.table import ClockReading, Table
from sergeant.runtime.batching import Batcher
from sergeant.storage.redis import database
from sergeant.storage.redis.database import Script
from sergeant.storage.redis.shards import get_shard
from sergeant.storage.sql import transactions
from sergeant.storage.sql.engine import ArchiveUnavailableError

_MAX_ENDINGS_PER_SHARD = 100
_BATCH_SIZE = 50

_turns_script = Script("time", "endings", "load_open_turns")


class OpenTurns(Struct):
    """The tables that wait for a player, and those that finished after the offsets given."""

    tables: list[Snapshot]
    finished_tables: list[Table]
    ending_offsets: list[int]
    """For each shard, the number of the player's endings that have been read."""
    challenge_fields: dict[bytes, bytes] | None = None
    """The hash of `open_challenges`, if the player's own shard was read."""


class _Query(Struct):
    player_id: str
    shards: Sequence[int]
    ending_offsets: Sequence[int]


class _Reply(Struct):
    reports: list[tuple[Any, ...]]
    """For each shard with anything to report: the shard, its time, and the rest of the script's report."""
    challenge_fields: dict[bytes, bytes] | None = None


def load_open_turns(player_id: str, shards: Sequence[int], ending_offsets: Sequence[int]) -> OpenTurns:
    """Return the player's open turns in `shards`, and up to 100 endings per shard after `ending_offsets`.

    While SQL is down, a shard whose next endings are archived keeps its offset, so that they are reported later.
    """
    reply = _reads.call(_Query(player_id, shards, ending_offsets))
    open_turns = OpenTurns([], [], list(ending_offsets), reply.challenge_fields)
    for shard, now, turn_blobs, first_index, finished_blobs in reply.reports:
        open_turns.tables += [Snapshot(decode_table(blob).table, now) for blob in turn_blobs]
        if first_index > ending_offsets[shard] or None in finished_blobs:
            with suppress(ArchiveUnavailableError):
                _add_archived_endings(open_turns, player_id, shard, first_index, finished_blobs)
        else:
            open_turns.finished_tables += [decode_table(blob).table for blob in finished_blobs]
            open_turns.ending_offsets[shard] = first_index + len(finished_blobs)
    return open_turns


def _run_queries(queries: list[_Query]) -> list[_Reply]:
    """Answer `queries` with one round trip, and one script for each shard."""
    replies, commands, challenge_replies = [_Reply([]) for _ in queries], [], []
    by_shard: defaultdict[int, tuple[list[_Reply], list[str | int]]] = defaultdict(lambda: ([], []))
    for query, reply in zip(queries, replies, strict=True):
        for shard in query.shards:
            shard_replies, arguments = by_shard[shard]
            shard_replies.append(reply)
            arguments += query.player_id, query.ending_offsets[shard]
        if (player_shard := get_shard(query.player_id)) in query.shards:
            commands.append((player_shard, open_challenges.build_read_command(player_shard, query.player_id)))
            challenge_replies.append(reply)
    scripts = [_turns_script(shard, _MAX_ENDINGS_PER_SHARD, *arguments) for shard, (_, arguments) in by_shard.items()]
    results = database.execute_commands([*scripts, *commands])
    for (shard, (shard_replies, _)), (game, wall, reports) in zip(by_shard.items(), results, strict=False):
        for position, *report in reports:
            shard_replies[position].reports.append((shard, ClockReading(game, wall), *report))
    for reply, fields in zip(challenge_replies, results[len(scripts) :], strict=True):
        reply.challenge_fields = dict(batched(fields, 2, strict=True)) if fields else {}
    return replies


_reads = Batcher(_run_queries, _BATCH_SIZE)


def _add_archived_endings(
    open_turns: OpenTurns, player_id: str, shard: int, first_index: int, blobs: list[bytes | None]
) -> None:
    """Add the shard's next endings from both stores. Those that have been deleted are skipped."""
    indexes = range(open_turns.ending_offsets[shard], first_index + len(blobs))
    tables = transactions.run_read(
        lambda connection: matches.load_endings(connection, player_id, shard, indexes, _MAX_ENDINGS_PER_SHARD)
    )
    tables |= {index: decode_table(blob).table for index, blob in enumerate(blobs, first_index) if blob}
    added_indexes = sorted(tables)[:_MAX_ENDINGS_PER_SHARD]
    open_turns.finished_tables += [tables[index] for index in added_indexes]
    is_truncated = len(added_indexes) == _MAX_ENDINGS_PER_SHARD
    open_turns.ending_offsets[shard] = added_indexes[-1] + 1 if is_truncated else indexes.stop
