"""The input of every rating update, in SQL, so that a rating can be computed again without its voided matches.

Every function raises ArchiveUnavailableError.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import msgpack
from sqlalchemy import ColumnElement, Connection, Executable, func, select

from sergeant.features.ratings.jobs import RatingPayload
from sergeant.features.ratings.models import LedgerRecord
from sergeant.storage.redis import documents
from sergeant.storage.sql import transactions
from sergeant.storage.sql.engine import WRITE_TIMEOUT_S
from sergeant.storage.sql.schema import rated_matches, rating_entries

_PAGE_SIZE = 1000

_decoder = msgpack.Decoder(LedgerRecord)
_entries_with_matches = rating_entries.join(rated_matches, rating_entries.c.table_id == rated_matches.c.table_id)


def has_match(table_id: str) -> bool:
    """Return whether the match has been recorded or voided."""
    query = select(rated_matches.c.table_id).where(rated_matches.c.table_id == table_id)
    return transactions.run_read(lambda connection: connection.execute(query).first()) is not None


def insert_record(record: LedgerRecord) -> bool:
    """Store `record`, unless it is stored, and return whether its match has been voided."""
    blob = documents.encode_document(record)
    entries = [
        {
            "player_id": player_id,
            "ruleset": record.ruleset,
            "sequence": rating.ledger_length,
            "table_id": record.table_id,
        }
        for player_id, rating in zip(record.player_ids, record.match.ratings, strict=True)
        if player_id
    ]

    def insert(connection: Connection) -> bool:
        connection.execute(transactions.build_insert(connection, rating_entries).on_conflict_do_nothing(), entries)
        statement = (
            transactions.build_insert(connection, rated_matches)
            .values(table_id=record.table_id, voided=False, record=blob)
            .on_conflict_do_update(index_elements=["table_id"], set_={"record": blob})
        )
        return bool(connection.execute(statement.returning(rated_matches.c.voided)).scalar_one())

    return transactions.run_write(insert, WRITE_TIMEOUT_S)


def void_matches(table_ids: Collection[str]) -> set[RatingPayload]:
    """Mark the matches voided, whether or not they are recorded yet, and return the ratings that they have changed."""

    def mark_voided(connection: Connection) -> list[bytes | None]:
        statement = (
            transactions.build_insert(connection, rated_matches)
            .values([{"table_id": table_id, "voided": True} for table_id in table_ids])
            .on_conflict_do_update(index_elements=["table_id"], set_={"voided": True})
        )
        return list(connection.execute(statement.returning(rated_matches.c.record)).scalars())

    blobs = transactions.run_write(mark_voided, WRITE_TIMEOUT_S) if table_ids else []
    records = [documents.decode_document(blob, _decoder) for blob in blobs if blob]
    return {
        RatingPayload(player_id, record.ruleset) for record in records for player_id in record.player_ids if player_id
    }


def list_valid_table_ids(player_id: str, limit: int) -> list[str]:
    """Return the ids of up to `limit` of the player's matches that aren't voided."""
    query = (
        select(rating_entries.c.table_id)
        .select_from(_entries_with_matches)
        .where(rating_entries.c.player_id == player_id, ~rated_matches.c.voided)
        .limit(limit)
    )
    return transactions.run_read(lambda connection: list(connection.execute(query).scalars()), WRITE_TIMEOUT_S)


def count_voided_entries(rating: RatingPayload) -> int:
    """Return the number of the rating's matches that are voided."""
    query = (
        select(func.count()).select_from(_entries_with_matches).where(_select_entries(rating), rated_matches.c.voided)
    )
    return transactions.run_read(lambda connection: connection.execute(query).scalar_one(), WRITE_TIMEOUT_S)


def iterate_records(rating: RatingPayload, start: int) -> Iterator[tuple[LedgerRecord, bool]]:
    """Yield each record of the rating from index `start`, with whether it is voided, until one is missing."""
    while True:
        query = (
            select(rating_entries.c.sequence, rated_matches.c.record, rated_matches.c.voided)
            .select_from(_entries_with_matches)
            .where(_select_entries(rating), rating_entries.c.sequence >= start)
            .order_by(rating_entries.c.sequence)
            .limit(_PAGE_SIZE)
        )
        rows = transactions.run_read(partial(_fetch_rows, query))
        for sequence, blob, is_voided in rows:
            if sequence != start:
                return
            yield documents.decode_document(blob, _decoder), is_voided
            start += 1
        if len(rows) < _PAGE_SIZE:
            return


def _fetch_rows(query: Executable, connection: Connection) -> Sequence[Any]:
    return connection.execute(query).all()


def _select_entries(rating: RatingPayload) -> ColumnElement[bool]:
    return (rating_entries.c.player_id == rating.player_id) & (rating_entries.c.ruleset == rating.ruleset)
