"""Reads and writes archived matches. Each function runs inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import batched
from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select

from sergeant.features.archive.models import Statistics, compute_statistics, is_listed, sum_statistics
from sergeant.rules.table import Table
from sergeant.storage.ids import derive_id
from sergeant.storage.redis.documents import FORMAT_VERSION, decode_document
from sergeant.storage.redis.indexes import format_member
from sergeant.storage.redis.shards import get_shard
from sergeant.storage.sql.schema import archive, matches, participants, player_totals
from sergeant.storage.sql.transactions import build_insert

_MAX_IDS_PER_QUERY = 1000

_decoder = msgpack.Decoder(Table)
_has_id = matches.c.id.in_(bindparam("ids", expanding=True))
_select_states = select(matches.c.state, matches.c.finished_at).where(_has_id)
_select_matches = _select_states.add_columns(matches.c.log)
_select_ids = select(matches.c.id).where(_has_id)
_is_participant = (participants.c.player_id == bindparam("player")) & (participants.c.position == bindparam("at"))


class ArchivedMatch(Struct, frozen=True, gc=False):
    table: Table
    finished_at: int
    log: bytes = b""
    """The packed log, which this package doesn't read. It is empty unless it was requested."""


class NewMatch(Struct, frozen=True, gc=False):
    match: ArchivedMatch
    ending_indexes: Mapping[str, int | None]
    """For each player in the log, the match's index among their endings, or None if it isn't one of them."""


def load_matches(
    connection: Connection, table_ids: Iterable[str], *, with_log: bool = False
) -> dict[str, ArchivedMatch]:
    """Return the matches that exist, by id."""
    loaded = [
        ArchivedMatch(_decode_state(state), *rest)
        for ids in batched(table_ids, _MAX_IDS_PER_QUERY, strict=False)
        for state, *rest in connection.execute(_select_matches if with_log else _select_states, {"ids": ids}).all()
    ]
    return {match.table.id: match for match in loaded}


def select_archived_ids(connection: Connection, table_ids: Iterable[str]) -> set[str]:
    """Return those of `table_ids` that are archived."""
    batches = batched(table_ids, _MAX_IDS_PER_QUERY, strict=False)
    return {table_id for ids in batches for table_id in connection.scalars(_select_ids, {"ids": ids})}


def load_endings(connection: Connection, player_id: str, shard: int, indexes: range, limit: int) -> dict[int, Table]:
    """Return the first `limit` archived matches among the player's endings at `indexes` of `shard`, by index."""
    query = (
        select(participants.c.ending_index, matches.c.state)
        .join(matches, matches.c.position == participants.c.position)
        .where(participants.c.player_id == player_id, participants.c.shard == shard)
        .where(participants.c.ending_index.between(indexes.start, indexes.stop - 1))
        .order_by(participants.c.ending_index)
        .limit(limit)
    )
    return {index: _decode_state(state) for index, state in connection.execute(query)}


def load_totals(connection: Connection, player_id: str, *, include_private: bool) -> Statistics:
    """Return the totals of the player's archived matches."""
    query = select(*player_totals.c[Statistics._fields]).where(player_totals.c.player_id == player_id)
    rows = connection.execute(query if include_private else query.where(~player_totals.c.private))
    return sum_statistics(Statistics(*row) for row in rows)


def insert_matches(connection: Connection, new_matches: Sequence[NewMatch]) -> None:
    """Store the matches, with their players' history and totals. One that is already stored is updated instead."""
    existing = load_matches(connection, [new.match.table.id for new in new_matches])
    match_rows, participant_rows, added_tables = [], [], []
    for new in new_matches:
        match, shard = new.match, get_shard(new.match.table.id)
        stored = existing.get(match.table.id)
        if stored and stored.table.created_at != match.table.created_at:
            # An old idempotency key was reused while SQL was down. Both matches are kept.
            other_id = derive_id("reused id", match.table.id, match.table.created_at)
            match = replace(match, table=replace(match.table, id=other_id))
            stored = load_matches(connection, [other_id]).get(other_id)
        if stored:
            update_match(connection, stored.table, match)
            continue
        table, row = match.table, _build_match_row(match)
        shared_columns = {name: row[name] for name in ("position", "ruleset", "rated")}
        shared_columns |= {"private": table.settings.invite is not None, "shard": shard}
        participant_rows += [
            {
                "player_id": player_id,
                "seated": table.get_seat(player_id) is not None,
                "ending_index": index,
                **shared_columns,
            }
            for player_id, index in new.ending_indexes.items()
        ]
        match_rows.append(row)
        added_tables.append(table)
    if match_rows:
        connection.execute(matches.insert(), match_rows)
        connection.execute(participants.insert(), participant_rows)
        connection.execute(archive.update().values(match_count=archive.c.match_count + len(match_rows)))
        _update_totals(connection, added=added_tables)


def update_match(connection: Connection, before: Table, match: ArchivedMatch) -> None:
    """Replace the stored match `before`, which has the same players. An empty `match.log` keeps the stored log."""
    row, table = _build_match_row(match), match.table
    if not match.log:
        del row["log"]
    connection.execute(matches.update().where(matches.c.id == table.id), row)
    if table.origin.rated != before.origin.rated:
        keys = [{"player": player.id, "at": row["position"]} for player in table.seats if player]
        connection.execute(participants.update().where(_is_participant).values(rated=table.origin.rated), keys)
    if table.match != before.match:
        _update_totals(connection, added=[table], removed=[before])


def delete_matches(
    connection: Connection, deleted: Sequence[tuple[Table, Collection[str]]], *, keep_totals: bool
) -> None:
    """Delete each stored table, given with the ids of the players in its log, and its analysis."""
    if not deleted:
        return
    keys = [
        {"player": player_id, "at": format_member(table.created_at, table.id)}
        for table, player_ids in deleted
        for player_id in player_ids
    ]
    connection.execute(participants.delete().where(_is_participant), keys)
    connection.execute(matches.delete().where(_has_id), {"ids": [table.id for table, _ in deleted]})
    connection.execute(archive.update().values(match_count=archive.c.match_count - len(deleted)))
    if not keep_totals:
        _update_totals(connection, removed=[table for table, _ in deleted])


def _build_match_row(match: ArchivedMatch) -> dict[str, Any]:
    table = match.table
    return {
        "id": table.id,
        "position": format_member(table.created_at, table.id),
        "finished_at": match.finished_at,
        "room": table.settings.room if is_listed(table) else None,
        "ruleset": table.match.config.ruleset,
        "rated": table.origin.rated,
        "state": FORMAT_VERSION.to_bytes() + msgpack.encode(table),
        "log": match.log,
    }


def _decode_state(state: bytes) -> Table:
    return decode_document(state, _decoder, header_length=1)


def _update_totals(connection: Connection, added: Sequence[Table] = (), removed: Sequence[Table] = ()) -> None:
    changes: defaultdict[tuple[str, bool], list[Statistics]] = defaultdict(list)
    for tables, is_added in (added, True), (removed, False):
        for table in tables:
            for player in table.seats:
                if player and player.kind != "ai":
                    change = compute_statistics(table, player.id)
                    changes[player.id, table.settings.invite is not None].append(
                        change if is_added else Statistics(*(-value for value in change))
                    )
    rows = [
        {"player_id": player_id, "private": private, **sum_statistics(items)._asdict()}
        for (player_id, private), items in changes.items()
    ]
    if rows:
        insert = build_insert(connection, player_totals)
        sums = {name: player_totals.c[name] + insert.excluded[name] for name in Statistics._fields}
        connection.execute(insert.on_conflict_do_update(index_elements=["player_id", "private"], set_=sums), rows)
