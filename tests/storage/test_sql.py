"""The SQL engine and its migrations, on both databases."""

import time
from contextlib import ExitStack, closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from sergeant.storage.sql import binding, schema
from sergeant.storage.sql.engine import ArchiveUnavailableError, Database
from tests.support.postgres import Postgres


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with ExitStack() as resources:
        server = Postgres(tmp_path_factory.mktemp("postgres") / "output.log", resources)
        resources.callback(server.kill)
        server.start()
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path, postgres):
    url = postgres.url if request.param == "postgresql" else f"sqlite:///{tmp_path}/archive.sqlite3"
    with closing(Database(url)) as database:
        database.run(binding.migrate_archive, write=True, timeout_s=60)
        yield database


def read_retention(connection):
    return connection.scalar(select(schema.archive.c.retention_days))


def test_the_migrations_build_the_declared_schema(database):
    with database.begin() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_write_that_raises_is_rolled_back(database):
    with pytest.raises(ZeroDivisionError), database.begin(write=True) as connection:
        connection.execute(schema.archive.update(), {"retention_days": 7})
        raise ZeroDivisionError

    assert database.run(read_retention, timeout_s=60) is None


def test_a_read_sees_one_snapshot(database):
    with database.begin() as reader:
        version = binding.read_version(reader)
        with database.begin(write=True) as writer:
            binding.increment_version(writer, version)
        assert binding.read_version(reader) == version
    assert database.run(binding.read_version, timeout_s=60) != version


def test_after_a_timeout_calls_fail_without_reaching_the_database(database):
    calls = []
    with pytest.raises(ArchiveUnavailableError):
        database.run(lambda connection: time.sleep(0.5), timeout_s=0.05)

    with pytest.raises(ArchiveUnavailableError):
        database.run(calls.append)
    assert calls == []


def test_idle_connections_survive_a_restart_of_postgresql(postgres):
    with closing(Database(postgres.url)) as database:
        version = database.run(binding.migrate_archive, write=True, timeout_s=60)
        postgres.start()
        assert database.run(binding.read_version, timeout_s=60) == version


def test_a_full_sqlite_file_is_reported_as_a_full_disk(tmp_path):
    with (
        pytest.raises(ArchiveUnavailableError) as caught,
        Database(f"sqlite:///{tmp_path}/full.sqlite3").begin(write=True) as connection,
    ):
        connection.exec_driver_sql("PRAGMA max_page_count = 2")
        binding.migrate_archive(connection)

    assert caught.value.is_disk_full
