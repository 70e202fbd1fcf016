import json
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import redis

from sergeant.storage.redis.documents import FORMAT_VERSION
from sergeant.storage.redis.formats import FORMAT_KEY
from sergeant.storage.redis.shards import SHARDS, format_key
from tests.features.history.helpers import forfeit_match, list_ids, wait_until_archived
from tests.support import (
    Deployment,
    Server,
    assert_status,
    build_environment,
    play_to_end,
    play_until,
    run_sergeant,
    wait_until,
)
from tests.support.community import get_json, list_items

# Dies after both stores are loaded, just before the restore is marked complete.
_RESTORE_AND_DIE = """
import os
from sergeant.cli import restore
restore.binding.bind_version = lambda *_: os._exit(42)
restore.command()
"""


def run_successfully(*arguments, **settings):
    result = run_sergeant(*arguments, **settings)
    assert result.returncode == 0, result.stderr


def run_expecting_error(*arguments, **settings):
    result = run_sergeant(*arguments, **settings)
    assert result.returncode == 1 and result.stderr.startswith("Error: "), result.stderr
    return result.stderr


def test_a_backup_taken_during_play_restores_to_a_server_that_plays_on(tmp_path):
    file = tmp_path / "backup.zip"
    with Server(tmp_path / "old", archive_delay_s=0) as old:
        table, players = old.create_seated_table(max_deals=1)
        table = play_until(table, players, lambda table: table["deal"]["tricks"])
        active_player, stop = old.create_guest(), threading.Event()
        finished = play_to_end(active_player.create_table(ai=["easy", "easy"], max_deals=1), active_player)
        record = assert_status(active_player.get(f"/v1/tables/{finished['id']}/record"))

        wait_until_archived(old)

        def keep_playing():
            while not stop.is_set():
                play_to_end(active_player.create_table(ai=["easy", "easy"], max_deals=1), active_player)

        thread = threading.Thread(target=keep_playing)
        thread.start()
        try:
            run_successfully("backup", file, "--data-dir", old.data_dir)
        finally:
            stop.set()
            thread.join()
        refusal = run_sergeant("copy-archive", f"sqlite:///{tmp_path}/copy.sqlite3", "--data-dir", old.data_dir)
        assert refusal.returncode == 1 and "in use" in refusal.stderr

    run_successfully("restore", file, "--data-dir", tmp_path / "data")

    assert file.stat().st_mode & 0o077 == 0
    with Server(tmp_path) as new:
        players, active_player = (
            [new.create_client(player.token) for player in players],
            new.create_client(active_player.token),
        )
        assert players[table["you"]].get_table(table)["deal"] == table["deal"]
        assert assert_status(active_player.get(f"/v1/tables/{finished['id']}/record")) == record
        assert play_to_end(table, *players)["result"]["winners"]
        for interrupted in assert_status(active_player.get("/v1/me/tables", params={"status": "playing"}))["items"]:
            assert play_to_end(interrupted, active_player)["result"]["winners"]
    run_successfully("backup", tmp_path / "stopped.zip", "--data-dir", tmp_path / "data")
    assert "already holds data" in run_expecting_error("restore", file, "--data-dir", tmp_path / "data")
    assert "already exists" in run_expecting_error("backup", file, "--data-dir", tmp_path / "data")


@contextmanager
def count_on_two_shards(deployment):
    """Keep incrementing one counter and then the other, which in a Cluster are on different primaries."""
    stop = threading.Event()

    def increment_counters():
        with deployment.connect_to_primary(SHARDS[0]) as first, deployment.connect_to_primary(SHARDS[-1]) as second:
            while not stop.wait(0.001):
                first.incr(format_key(SHARDS[0], "counter"))
                second.incr(format_key(SHARDS[-1], "counter"))

    with ThreadPoolExecutor(1) as pool:
        counting = pool.submit(increment_counters)
        try:
            yield
        finally:
            stop.set()
    counting.result()


@pytest.mark.parametrize(("source", "target"), [("cluster", "sentinel"), ("sentinel", "cluster")])
def test_a_backup_of_one_instant_restores_into_another_topology_and_database(tmp_path, source, target):
    file, roles = tmp_path / "backup.zip", ("scheduler", "background", "archive")
    with Deployment(
        tmp_path / "old", workers=roles, archive_delay_s=0, postgres=source == "cluster", **{source: True}
    ) as old:
        bot, admin = old.create_guest(kind="bot"), old.create_admin_client()
        tables = [*(forfeit_match(bot) for _ in range(10)), *(bot.create_table() for _ in range(40))]
        assert_status(admin.put("/v1/admin/retention", json={"days": 30}))
        audit_log = get_json(admin, "/v1/admin/audit")
        wait_until_archived(old)
        with count_on_two_shards(old):
            run_successfully("backup", file, **old.storage_settings)

    with Deployment(tmp_path / "new", workers=(), web_count=0, postgres=target == "cluster", **{target: True}) as new:
        run_successfully("restore", file, **new.storage_settings)
        with Deployment(tmp_path / "web", workers=(), **new.storage_settings) as web:
            listed = list_items(web.create_client(bot.token), "/v1/me/tables")
            assert get_json(web.create_admin_client(), "/v1/admin/audit") == audit_log
            assert get_json(web.create_admin_client(), "/v1/admin/retention") == {"days": 30}
        with new.connect_to_primary(SHARDS[0]) as first, new.connect_to_primary(SHARDS[-1]) as second:
            assert int(first.get(format_key(SHARDS[0], "counter"))) - int(
                second.get(format_key(SHARDS[-1], "counter"))
            ) in (0, 1)

    assert {table["commitment"] for table in listed} == {table["commitment"] for table in tables}


def test_a_restore_is_whole_or_refused_and_can_be_repeated(tmp_path):
    file = tmp_path / "backup.zip"
    with Deployment(tmp_path / "old", workers=()) as old, old.connect_to_primary(0) as primary:
        bot = old.create_guest(kind="bot")
        table_ids = {bot.create_table()["id"] for _ in range(20)}
        primary.mset({format_key(0, f"padding:{index}"): bytes(10_000) for index in range(800)})
        run_successfully("backup", file, **old.storage_settings)

    with Deployment(tmp_path / "new", workers=(), web_count=0) as new, new.connect_to_primary(0) as primary:

        def assert_server_refuses_to_start():
            assert "Run `sergeant restore` again" in run_expecting_error("web", "--port", 0, **new.storage_settings)

        assert "no archive yet" in run_expecting_error("export", "-", **new.storage_settings)
        primary.config_set("maxmemory", "4mb")
        assert "doesn't fit" in run_expecting_error("restore", file, **new.storage_settings)
        assert_server_refuses_to_start()
        primary.config_set("maxmemory", 0)
        killed = subprocess.run(
            [sys.executable, "-c", _RESTORE_AND_DIE, file], env=build_environment(**new.storage_settings)
        )
        assert killed.returncode == 42
        assert_server_refuses_to_start()

        run_successfully("restore", file, **new.storage_settings)

        with Deployment(tmp_path / "web", workers=(), **new.storage_settings) as web:
            assert set(list_ids(list_items(web.create_client(bot.token), "/v1/me/tables"))) == table_ids


def test_an_unusable_backup_is_rejected_with_a_reason(tmp_path):
    def write_backup(name, format, snapshot):
        with zipfile.ZipFile(tmp_path / name, "w") as zip_file:
            zip_file.writestr("manifest.json", json.dumps({"format": format, "database": 0, "snapshots": ["a.rdb"]}))
            zip_file.writestr("a.rdb", snapshot)
        return name

    (tmp_path / "notes.txt").write_text("Not a backup")

    assert "no data" in run_expecting_error("backup", cwd=tmp_path)
    assert "isn't a whole Sergeant backup" in run_expecting_error("restore", "notes.txt", cwd=tmp_path)
    assert "Upgrade" in run_expecting_error("restore", write_backup("newer.zip", FORMAT_VERSION + 1, b""), cwd=tmp_path)
    assert "can't load" in run_expecting_error(
        "restore", write_backup("damaged.zip", FORMAT_VERSION, b"REDIS0010junk"), cwd=tmp_path
    )


def test_a_newer_format_stops_every_process_and_prevents_start_up(deployment, tmp_path):
    with redis.Redis.from_url(deployment.redis_url) as database:
        assert wait_until(lambda: database.get(FORMAT_KEY)) == str(FORMAT_VERSION).encode()
        database.set(FORMAT_KEY, FORMAT_VERSION + 1)

    wait_until(lambda: [name for name, process in deployment.processes.items() if process.running] == ["redis"])
    started = run_sergeant("serve", "--port", 0, cwd=tmp_path, redis_url=deployment.redis_url)

    assert started.returncode == 1
    assert f"has format {FORMAT_VERSION + 1}, and this release reads up to {FORMAT_VERSION}" in started.stderr
