"""The Redis that `sergeant serve` starts: its damaged files, its memory cap, and the choice of its program."""

import os

import hiredis
import pytest

from sergeant.cli.processes import append_only_file
from sergeant.cli.processes.redis_servers import find_redis_server
from sergeant.storage.redis.shards import format_key
from tests.support import Server, play_to_end, play_until, wait_until
from tests.support.community import get_json

_MEBIBYTE = 2**20


def pack_commands(*commands):
    return b"".join(map(hiredis.pack_command, commands))


@pytest.fixture
def log_file(tmp_path):
    directory = tmp_path / "appendonlydir"
    directory.mkdir()
    (directory / "appendonly.aof.manifest").write_text("file appendonly.aof.1.incr.aof seq 1 type i\n")
    return directory / "appendonly.aof.1.incr.aof"


@pytest.mark.parametrize("padding", [b"", bytes(300)], ids=["cut", "zero-filled"])
def test_a_transaction_that_is_cut_at_any_byte_is_removed_whole(tmp_path, log_file, padding):
    intact = pack_commands(("SET", "key", pack_commands(("MULTI",))), ("MULTI",), ("DEL", "key"), ("EXEC",))
    transaction = pack_commands(("MULTI",), ("SET", "key", b"\0" + pack_commands(("EXEC",))), ("EXEC",))

    for length in range(1, len(transaction)):
        damaged = intact + transaction[:length] + padding
        log_file.write_bytes(damaged)
        copy = append_only_file.repair_tail(tmp_path)
        assert (log_file.read_bytes(), copy.read_bytes()) == (intact, damaged)
    assert append_only_file.repair_tail(tmp_path) is None


def test_damage_before_acknowledged_writes_is_not_truncated(tmp_path, log_file):
    content = pack_commands(("SET", "key", "first")) + bytes(10) + pack_commands(("SET", "key", "second"))
    log_file.write_bytes(content)

    assert (append_only_file.repair_tail(tmp_path), log_file.read_bytes()) == (None, content)


def test_restarts_repair_a_cut_commit_and_keep_the_memory_cap_workable(tmp_path):
    with Server(tmp_path, redis_max_memory="8mb") as server:

        def read_cap():
            with server.connect_to_primary(0) as primary:
                return primary.info("memory")["maxmemory"]

        def execute(*command):
            with server.connect_to_primary(0) as primary:
                primary.execute_command(*command)

        execute("CONFIG", "SET", "maxmemory", "32mb")
        execute("SETRANGE", format_key(0, "padding"), 10 * _MEBIBYTE, "x")
        table, players = server.create_seated_table(ruleset="9-5-2", max_deals=2)
        table = play_until(table, players, lambda table: table["deal"]["number"] == 2)
        server.stop()
        (file,) = append_only_file.list_files(server.data_dir / "redis", "i")
        content = file.read_bytes()
        # Inside the EXEC of the commit that ended the first deal, and so sealed its segment of the log.
        file.write_bytes(content[: content.index(b"EXEC\r\n", content.rindex(f"log:{table['id']}".encode())) + 2])

        server.start()

        assert read_cap() == 32 * _MEBIBYTE
        assert players[0].get_table(table)["deal"]["number"] == 1
        play_to_end(table, *players)
        record = get_json(players[0], f"/v1/tables/{table['id']}/record")
        server.stop()
        server.process.popen_options["env"]["SERGEANT_REDIS_MAX_MEMORY"] = "9mb"

        server.start()

        assert get_json(players[0], f"/v1/tables/{table['id']}/record") == record
        assert [deal["number"] for deal in record["deals"]] == [1, 2]
        assert len(list((server.data_dir / "redis").glob("*.damaged-*"))) == 1
        assert read_cap() > 10 * _MEBIBYTE and "low_memory" in server.read_output()
        execute("DEL", format_key(0, "padding"))
        wait_until(lambda: read_cap() == 9 * _MEBIBYTE, "the configured cap to return")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (b"REDIS0010\xfa\x09redis-ver\x067.0.15", "old/redis-server"),
        (b"REDIS0011\xfa\x0avalkey-ver\x058.0.1", "new/valkey-server"),
        (b"REDIS0012\xfa\x09redis-ver\x057.4.1", "new/redis-server"),
    ],
)
def test_the_server_that_can_load_the_data_is_chosen(tmp_path, monkeypatch, header, expected):
    versions = {
        "old/redis-server": "Redis server v=7.0.15",
        "new/redis-server": "Redis server v=7.4.2",
        "new/valkey-server": "Valkey server v=8.0.1",
    }
    for name, version in versions.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\necho {version}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path / 'old'}{os.pathsep}{tmp_path / 'new'}")
    (tmp_path / "base.rdb").write_bytes(header)

    assert find_redis_server(tmp_path / "base.rdb") == str(tmp_path / expected)
