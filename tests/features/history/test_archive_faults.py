"""The archive under crashes, outages, a full Redis and a wrong database."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from sergeant.storage.redis.shards import SHARDS, format_key
from tests.features.history import crashing_archiver
from tests.features.history.helpers import forfeit_match, list_ids, wait_until_archived
from tests.features.tournaments.driver import TournamentDriver
from tests.support import (
    ROOT,
    Deployment,
    assert_status,
    build_environment,
    parse_problem,
    play_to_end,
    run_sergeant,
    wait_until,
)
from tests.support.community import get_json, list_items, start_quick_match

_MINIMAL_ROLES = ("scheduler", "background", "archive")


def test_a_kill_at_any_step_loses_and_duplicates_nothing(tmp_path):
    with Deployment(tmp_path, workers=_MINIMAL_ROLES, archive_delay_s=0) as service:
        service.kill("archive")
        bot, admin, table_ids = service.create_guest(kind="bot"), service.create_admin_client(), []
        since = assert_status(bot.post("/v1/turns"))["since"]

        def assert_each_match_counts_once():
            assert list_ids(list_items(bot, "/v1/me/tables")) == table_ids[::-1]
            assert get_json(bot, f"/v1/players/{bot.id}")["statistics"]["matches"] == len(table_ids)
            endings = assert_status(bot.post("/v1/turns", json={"since": since}))["finished"]
            assert sorted(ending["table"] for ending in endings) == sorted(table_ids)

        for step in crashing_archiver.STEPS:
            table_ids += [forfeit_match(bot)["id"] for _ in range(5)]
            with service.connect_to_primary(0) as primary:
                wait_until(lambda: not primary.keys("*:jobs:table_news"), "the results to be propagated")
            command = [sys.executable, "-m", crashing_archiver.__name__, step]
            result = subprocess.run(command, cwd=ROOT, env=build_environment(**service.settings))
            assert result.returncode == crashing_archiver.EXIT_STATUS
            assert_each_match_counts_once()

        service.start()
        wait_until_archived(service)
        assert_each_match_counts_once()
        assert get_json(admin, "/v1/admin/stats")["archive"]["matches"] == len(table_ids)


def test_play_goes_on_while_postgresql_hangs_or_is_down(tmp_path):
    with Deployment(tmp_path, postgres=True, archive_delay_s=0) as service:
        bot, admin = service.create_guest(kind="bot"), service.create_admin_client()
        since = assert_status(bot.post("/v1/turns"))["since"]

        def create_table(key):
            settings = {"ai": ["easy", "easy"], "max_deals": 1}
            return bot.post("/v1/tables", json=settings, headers={"Idempotency-Key": key})

        archived = bot.leave_table(assert_status(create_table("archived"), 201))
        wait_until_archived(service)

        players = [service.create_guest(kind="bot") for _ in range(3)]
        for leaver, start_fault in zip(players, (service["postgres"].pause, service["postgres"].kill), strict=False):
            start_fault()
            table = assert_status(create_table(start_fault.__name__), 201)
            actions = [
                {"table": archived["id"], "turn": 1, "type": "claim"},
                {"table": table["id"], "turn": 1, "type": "claim"},
            ]
            results = assert_status(bot.post("/v1/turns", json={"since": since, "actions": actions}))["results"]
            assert [result["problem"]["code"] for result in results] == ["unavailable", "stale_turn"]
            assert play_to_end(table, bot)["result"]["forfeited"] is None
            assert_status(bot.get(f"/v1/tables/{table['id']}/record"))
            assert parse_problem(bot.get(f"/v1/tables/{archived['id']}/record")) == (503, "unavailable")
            assert parse_problem(create_table("archived")) == (503, "unavailable")
            assert get_json(admin, "/v1/admin/stats")["warnings"] == ["archive_unavailable"]
            leaver.leave_table(start_quick_match(players))

        bot.leave_table(assert_status(bot.post(f"/v1/tables/{table['id']}/rematch"))["table"])
        tournament = TournamentDriver(service, players)
        tournament.start()
        players[0].leave_table(tournament.wait_for_tables(1)[0])
        assert tournament.wait_until_ended()["status"] == "finished"
        assert_status(bot.get("/readyz"))
        wait_until(lambda: "archive_unavailable" in service.read_output(), "the warning to be logged")

        service.start()
        wait_until_archived(service)
        wait_until(lambda: get_json(admin, "/v1/admin/stats")["warnings"] == [])
        assert len(assert_status(bot.post("/v1/turns", json={"since": since}))["finished"]) == 4
        assert assert_status(create_table("archived"), 201)["id"] == archived["id"]

        # After a day the key is forgotten, so an outage lets it start a second match with the first one's id.
        service.kill("postgres")
        with service.connect_to_primary(0) as primary:
            primary.delete(*primary.keys("*:archived:*"))
        reused = bot.leave_table(assert_status(create_table("archived"), 201))
        service.start()
        wait_until_archived(service)
        commitments = [table["commitment"] for table in list_items(bot, "/v1/me/tables")]
        assert (commitments[0], commitments[-1], len(commitments)) == (reused["commitment"], archived["commitment"], 5)


def test_a_full_redis_is_reported_and_drains_without_the_delay(tmp_path):
    with (
        Deployment(tmp_path, workers=_MINIMAL_ROLES, archive_delay_s=3600) as service,
        service.connect_to_primary(0) as primary,
    ):
        bot, admin = service.create_guest(kind="bot"), service.create_admin_client()
        tables = [forfeit_match(bot) for _ in range(30)]
        wait_until(lambda: not primary.keys("*:jobs:table_news"), "the results to be propagated")
        assert get_json(admin, "/v1/admin/stats")["archive"]["pending"] == len(tables)
        tables.append(bot.create_table(ai=["easy", "easy"]))

        primary.config_set("maxmemory", 1)
        assert_status(admin.post(f"/v1/admin/tables/{tables[-1]['id']}/abort"))

        wait_until_archived(service)
        status = run_sergeant("status", "--url", service.url, admin_token=service.admin_token)
        assert status.returncode == 1 and "low_memory" in status.stderr
        assert 'sergeant_warning{name="low_memory"} 1.0' in admin.get("/metrics").text
        wait_until(lambda: '"low_memory"' in service.read_output(), "the warning to be logged")
        primary.config_set("maxmemory", 0)
        assert list_ids(list_items(bot, "/v1/me/tables")) == list_ids(reversed(tables))

        service.kill("archive")
        primary.zadd(format_key(SHARDS[0], "archive:tables"), {tables[0]["id"]: 1})
        assert get_json(admin, "/v1/admin/stats")["warnings"] == ["archive_backlog"]


def test_a_process_refuses_any_archive_but_its_own_or_a_current_copy(tmp_path):
    with Deployment(tmp_path / "sqlite", workers=_MINIMAL_ROLES, archive_delay_s=0) as service:
        bot, outdated_url = service.create_guest(kind="bot"), f"sqlite:///{tmp_path}/outdated.sqlite3"
        with closing(sqlite3.connect(service.directory / "archive.sqlite3")) as connection:
            connection.execute("VACUUM INTO ?", [f"{tmp_path}/outdated.sqlite3"])
        table = forfeit_match(bot)
        wait_until_archived(service)
        record = get_json(bot, f"/v1/tables/{table['id']}/record")
        service.kill("web", *_MINIMAL_ROLES)

        def get_error(*command, **settings):
            result = run_sergeant(*command, cwd=tmp_path, redis_url=service.redis_url, **settings)
            assert result.returncode == 1, result.stderr
            return result.stderr

        assert "Set SERGEANT_DATABASE_URL" in get_error("web", "--port", 0)
        assert "is empty" in get_error("serve", "--port", 0)
        assert "outdated copy" in get_error("worker", database_url=outdated_url)

        with Deployment(
            tmp_path / "postgres", postgres=True, web_count=0, workers=(), redis_url=service.redis_url
        ) as target:
            copied = run_sergeant("copy-archive", target.database_url, database_url=service.database_url)
            assert copied.stdout.startswith("Copied 1 match"), copied.stderr
            assert "already holds" in get_error("copy-archive", target.database_url, database_url=service.database_url)
            with Deployment(tmp_path / "moved", workers=(), **target.storage_settings) as moved:
                assert get_json(moved.create_client(), f"/v1/tables/{table['id']}/record") == record

        run_sergeant(
            "adopt-archive", "--yes", redis_url=service.redis_url, database_url=outdated_url
        ).check_returncode()
        with Deployment(
            tmp_path / "adopted", workers=(), redis_url=service.redis_url, database_url=outdated_url
        ) as adopted:
            assert list_items(adopted.create_client(bot.token), "/v1/me/tables") == []
