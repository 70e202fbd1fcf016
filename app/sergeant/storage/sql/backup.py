"""Copies the archive's rows as plain values, which load into either database."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, MetaData, Table, func, select, text

from sergeant.storage.sql import migrations, schema

type Rows = Sequence[Mapping[str, Any]]

_BATCH_SIZE = 500


def reflect_tables(connection: Connection) -> list[Table]:
    """Return the archive's tables as they are at the database's revision, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: name in schema.metadata.tables)
    return metadata.sorted_tables


def read_rows(connection: Connection, table: Table) -> Iterator[Rows]:
    """Yield batches of all the table's rows, in constant memory."""
    result = connection.execute(select(table), execution_options={"yield_per": _BATCH_SIZE})
    names = [str(name) for name in result.keys()]  # noqa: SIM118 - not a dict
    for rows in result.partitions():
        yield [dict(zip(names, row, strict=True)) for row in rows]


def load_rows(connection: Connection, revision: str, rows_by_table: Mapping[str, Iterable[Rows]]) -> None:
    """Fill an empty database with rows from one at schema `revision`, then migrate it."""
    migrations.upgrade_schema(connection, revision)
    for table in reflect_tables(connection):
        connection.execute(table.delete())  # A migration may have inserted rows.
        for rows in rows_by_table[table.name]:
            connection.execute(table.insert(), rows)
        if connection.dialect.name == "postgresql" and (column := table.autoincrement_column) is not None:
            connection.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column)))
            )
    migrations.upgrade_schema(connection)


def drop_schema(connection: Connection) -> None:
    """Drop the archive's tables, and no others."""
    schema.metadata.drop_all(connection)
    connection.execute(text("DROP TABLE alembic_version"))
