"""Redis outages, lagging replicas and failovers."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import redis

from tests.support import (
    Deployment,
    assert_status,
    build_environment,
    choose_random_action,
    parse_problem,
    play_to_end,
    play_until,
    wait_until,
)
from tests.support.waiting import DEFAULT_TIMEOUT_S

APPEND_ENTRY_SOURCE = """
from sergeant.storage.redis import journals
journals.append_entry(journals.get_room_journal("main"), {"type": "test"}, deduplicate=True)
"""


def retry_until_available(request):
    return wait_until(lambda: (reply := request()).status_code != 503 and reply, "the service to come back")


def read_time_left_ms(player, table):
    return assert_status(retry_until_available(lambda: player.get(f"/v1/tables/{table['id']}")))["seats"][table["you"]][
        "time_left_ms"
    ]


def test_requests_get_503_while_redis_hangs_and_play_resumes_afterwards(deployment):
    ann = deployment.create_guest()
    table = ann.wait_for_turn(ann.create_table(ai=["easy", "easy"], max_deals=1))

    with ann.open_stream(f"/v1/tables/{table['id']}/stream") as stream:
        deployment["redis"].pause()
        with ThreadPoolExecutor(80) as pool:
            replies = list(pool.map(lambda _: ann.get("/v1/me"), range(240)))
        assert ann.get("/readyz").json()["detail"] == "Down: redis."
        assert_status(ann.get("/healthz"))
        deployment["redis"].resume()
        retry_until_available(lambda: ann.get("/readyz"))
        end = play_to_end(table, ann)

        assert [event["seq"] for message in stream for event in message.data["events"]] == [
            *range(1, end["version"] + 1)
        ]
    assert {(*parse_problem(reply), reply.headers["Retry-After"]) for reply in replies} == {(503, "unavailable", "1")}


def test_no_clock_runs_while_any_primary_of_a_cluster_is_down(tmp_path):
    with Deployment(tmp_path, cluster=True, workers=()) as deployment:
        seated = [deployment.create_seated_table(clock={"initial_s": 600, "increment_s": 0}) for _ in range(12)]
        movers = [players[table["waiting_for"][0]] for table, players in seated]
        started = time.monotonic()
        tables = [mover.get_table(table) for mover, (table, _) in zip(movers, seated, strict=True)]

        deployment.kill("redis-2")
        time.sleep(5)
        deployment.start()

        for mover, table in zip(movers, tables, strict=True):
            charged_ms = table["seats"][table["you"]]["time_left_ms"] - read_time_left_ms(mover, table)
            assert charged_ms < (time.monotonic() - started - 4) * 1000


@pytest.fixture
def replicated_deployment(tmp_path):
    """A deployment whose Redis has one replica, and no Sentinel."""
    deployment = Deployment(tmp_path, workers=())
    deployment.add_redis("replica", replica_of=urlsplit(deployment.redis_url).port)
    with deployment, redis.Redis.from_url(deployment.redis_url) as primary:
        wait_until(lambda: "cmdstat_wait" in primary.info("commandstats"), "a first WAIT")
        yield deployment


def test_a_write_is_not_acknowledged_until_a_replica_has_it_and_nor_is_its_repeat(replicated_deployment):
    deployment = replicated_deployment
    table, players = deployment.create_seated_table()
    mover = players[table["waiting_for"][0]]
    table = mover.get_table(table)
    action = choose_random_action(table["turn"], mover.rng)
    # A new process has connections that have written nothing, whose WAIT alone would return at once.
    append_entry = [sys.executable, "-c", APPEND_ENTRY_SOURCE]
    environment = build_environment(redis_url=deployment.redis_url)

    with redis.Redis.from_url(deployment.redis_urls["replica"]) as replica:
        # It stops applying the primary's writes, but goes on reporting its offset.
        replica.client_pause(DEFAULT_TIMEOUT_S * 1000, all=False)
        first, repeat = mover.submit_action(table, action), mover.submit_action(table, action)
        appends = [subprocess.run(append_entry, env=environment, capture_output=True, text=True) for _ in range(2)]
        wait_until(lambda: mover.get("/readyz").json()["detail"] == "Down: redis.", "clocks to stop")
        # A primary that can't reach its replicas may have been replaced by one that has this table or token.
        absences = [mover.get("/v1/tables/aaaaaaaaaaaa"), deployment.create_client("aaaaaaaaaaaa.new").get("/v1/me")]
        replica.client_unpause()

    assert parse_problem(first) == parse_problem(repeat) == (503, "unavailable")
    assert {parse_problem(response) for response in absences} == {(503, "unavailable")}
    assert all("Too few replicas" in append.stderr for append in appends)
    moved = assert_status(retry_until_available(lambda: mover.submit_action(table, action)))
    assert moved["version"] == table["version"] + 1


def test_play_goes_on_while_redis_still_lists_a_hung_replica_as_online(replicated_deployment):
    table, players = replicated_deployment.create_seated_table(max_deals=1)
    mover = players[table["waiting_for"][0]]
    action = choose_random_action(mover.get_table(table)["turn"], mover.rng)

    replicated_deployment["replica"].pause()

    assert_status(retry_until_available(lambda: mover.submit_action(table, action)))
    with redis.Redis.from_url(replicated_deployment.redis_url) as primary:
        assert primary.info("replication")["slave0"]["state"] == "online"
    assert play_to_end(table, *players)["result"]["winners"]


def test_no_clock_runs_while_moves_fail_even_though_heartbeats_succeed(tmp_path):
    with (
        Deployment(tmp_path, web_count=2, workers=()) as deployment,
        redis.Redis.from_url(deployment.redis_url) as database,
    ):
        table, players = deployment.create_seated_table(clock={"initial_s": 600, "increment_s": 0})
        mover = players[table["waiting_for"][0]]
        table = mover.get_table(table)
        action = choose_random_action(table["turn"], mover.rng)
        database.execute_command("ACL", "SETUSER", "default", "-smove", "-sadd", "-zadd")

        def retry_and_read_clock():
            for _ in range(5):
                assert parse_problem(mover.submit_action(table, action)) == (503, "unavailable")
                time.sleep(0.2)
            return read_time_left_ms(mover, table)

        wait_until(lambda: retry_and_read_clock() == retry_and_read_clock(), "the clock to stop")
        paused_ms = retry_and_read_clock()
        database.execute_command("ACL", "SETUSER", "default", "+@all")
        wait_until(lambda: read_time_left_ms(mover, table) < paused_ms, "the clock to run again")


def test_a_failover_keeps_acknowledged_moves_and_resets_those_who_saw_a_lost_one(tmp_path):
    with Deployment(tmp_path, sentinel=True) as deployment:
        table, players = deployment.create_seated_table(max_deals=1)
        table = play_until(table, players, lambda table: table["deal"]["tricks"])
        mover, spectator, path = players[table["you"]], deployment.create_client(), f"/v1/tables/{table['id']}"
        leaver, left = players[0], players[0].create_table(ai=["easy", "easy"], clock=None)
        against_ai = mover.create_table(ai=["easy", "easy"], max_deals=1)

        with spectator.open_stream(f"{path}/stream", params={"after": table["version"]}) as stream:
            next(stream)
            # With the replicas cut off, the move reaches the primary's subscribers and nothing else.
            with redis.Redis.from_url(deployment.redis_urls["redis"]) as primary:
                primary.execute_command("ACL", "SETUSER", "default", "-psync", "-sync")
                primary.client_kill_filter(_type="replica")
            lost = mover.post(f"{path}/actions", json=choose_random_action(table["turn"], mover.rng))
            (lost_event,) = next(stream).data["events"]
            leaver.delete(f"/v1/tables/{left['id']}/seats/me")
            ending = [leaver.get(f"/v1/tables/{left['id']}/{suffix}") for suffix in ("record", "events", "stream")]
            deployment.kill("redis")
            reset_update = next(stream).data

        assert {parse_problem(response) for response in (lost, *ending)} == {(503, "unavailable")}
        assert (reset_update["reset"], reset_update["table"]["version"]) == (True, table["version"])
        assert deployment.get_primary_name() != "redis"
        retry_until_available(lambda: mover.get("/readyz"))
        assert mover.get_table(table)["deal"] == table["deal"]
        assert leaver.get_table(left)["status"] == "playing"
        assert play_to_end(table, *players)["result"]["winners"]
        assert spectator.get_events(table, after=lost_event["seq"], at=lost_event["at"])["reset"]
        assert play_to_end(against_ai, mover)["result"]["winners"]


def test_a_restart_ends_streams_and_long_polls_cleanly(tmp_path):
    with Deployment(tmp_path, workers=()) as deployment, ThreadPoolExecutor() as pool:
        ann = deployment.create_guest()
        table = ann.create_table()
        poll = pool.submit(ann.get_events, table, after=table["version"], wait=30)
        admin = deployment.create_admin_client()
        wait_until(lambda: admin.get("/v1/admin/stats").json()["open_streams"] == 1)

        with ann.open_stream(f"/v1/tables/{table['id']}/stream") as stream:
            assert deployment["web"].stop() == 0
            # A connection that was merely cut would raise here.
            assert len(list(stream)) == 1

        assert poll.result()["events"] == []


def test_tables_spread_evenly_over_a_clusters_primaries(tmp_path):
    with Deployment(tmp_path, cluster=True, workers=()) as deployment:
        ann = deployment.create_guest(kind="bot")
        for _ in range(600):
            ann.create_table(ai=["easy", "easy"])

        shares = []
        for name in "redis", "redis-1", "redis-2":
            with redis.Redis.from_url(deployment.redis_urls[name]) as primary:
                shares.append(len(primary.keys("*}:table:*")))

    # Five standard deviations.
    assert all(abs(share - 200) < 58 for share in shares) and sum(shares) == 600
