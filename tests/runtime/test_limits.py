import json
import time
import tracemalloc

import redis

from sergeant.storage.redis.pubsub import Subscriber
from tests.support import Deployment, assert_status, parse_problem, play_to_end, wait_until


def post_guest(client, forwarded=None):
    return client.post("/v1/players", headers={"X-Forwarded-For": forwarded} if forwarded else {})


def test_guests_per_address_are_limited_across_web_servers_whatever_the_client_claims(tmp_path):
    with Deployment(tmp_path, web_count=2, workers=(), guests_per_minute=2) as deployment:
        first_client, second_client = (deployment.create_client(url=url) for url in deployment.urls)
        assert_status(post_guest(first_client, "192.0.2.1"), 201)
        assert_status(post_guest(second_client, "192.0.2.2"), 201)

        refused = post_guest(first_client, "192.0.2.3")

    assert parse_problem(refused) == (429, "rate_limited")
    assert 1 <= int(refused.headers["Retry-After"]) <= 30


def test_behind_a_proxy_only_the_address_that_it_added_counts(tmp_path):
    with Deployment(tmp_path, workers=(), guests_per_minute=1, trusted_proxies=1) as deployment:
        client = deployment.create_client()
        forwarded = [
            *("192.0.2.1", "192.0.2.2", "198.51.100.9, 192.0.2.1", "192.0.2.2:4711", "::ffff:192.0.2.2"),
            *("2001:db8::1", "[2001:db8::2]:4711", "2001:db8:0:1::1"),
        ]

        assert [post_guest(client, header).status_code for header in forwarded] == [
            201,
            201,
            429,
            429,
            429,
            201,
            429,
            201,
        ]


def test_a_flood_is_refused_but_moves_and_other_players_are_not(tmp_path):
    with Deployment(tmp_path, requests_per_second=1) as deployment:
        ann, bob, anonymous = deployment.create_guest(), deployment.create_guest(), deployment.create_client()
        table = ann.create_table(ai=["easy", "easy"], max_deals=1)

        for flooder in ann, anonymous:
            refused = next(reply for _ in range(100) if (reply := flooder.get("/v1/rulesets")).is_error)
            assert parse_problem(refused) == (429, "rate_limited")
        assert_status(bob.get("/v1/me"))
        assert_status(deployment.create_admin_client().get("/v1/admin/stats"))
        since, finished = assert_status(ann.post("/v1/turns"))["since"], None
        while not finished:
            reply = assert_status(ann.post("/v1/turns", json={"wait": 5, "since": since}))
            finished = reply["finished"]
            for turn_table in reply["tables"]:
                ann.make_random_move(turn_table)

        assert finished[0]["table"] == table["id"]
        wait_until(lambda: anonymous.get("/v1/rulesets").is_success, "the limit to lift")


def test_new_tables_stop_at_four_fifths_of_the_memory_cap_and_matches_go_on(deployment):
    ann = deployment.create_guest()
    running = ann.create_table(ai=["easy", "easy"], max_deals=1)
    with redis.Redis.from_url(deployment.redis_url) as database:
        for index in range(300):
            database.set(f"filler:{index}", b"x" * 65_000)
        used = database.info("memory")["used_memory"]

        database.config_set("maxmemory", int(used / 0.7))
        ann.create_table()
        database.config_set("maxmemory", int(used / 0.87))

    for refused in ann.post("/v1/tables"), post_guest(ann):
        assert parse_problem(refused) == (503, "unavailable")
        assert "nearly full" in refused.json()["detail"]
    assert play_to_end(running, ann)["result"]["winners"]


def test_with_redis_full_clocks_stop_and_admin_operations_work(tmp_path):
    with Deployment(tmp_path, workers=()) as deployment, redis.Redis.from_url(deployment.redis_url) as database:
        admin, (table, players) = deployment.create_admin_client(), deployment.create_seated_table()
        database.config_set("maxmemory", 100_000)

        wait_until(lambda: admin.get("/readyz").json()["detail"] == "Down: redis.")
        memory = assert_status(admin.get("/v1/admin/stats"))["redis"][0]["memory"]

        assert memory["used_bytes"] > memory["max_bytes"]
        wait_until(
            lambda: players[0].get_table(table)["seats"] == (time.sleep(0.1) or players[0].get_table(table)["seats"])
        )
        assert assert_status(admin.put("/v1/admin/drain"))["draining"]
        assert assert_status(admin.put(f"/v1/admin/players/{players[0].id}/ban", json={"reason": "Spam"}))["ban"]
        assert_status(admin.put("/v1/admin/rooms/attic", json={"name": "Attic"}))
        assert assert_status(admin.post(f"/v1/admin/tables/{table['id']}/abort"))["result"]["reason"] == "aborted"
        assert len(assert_status(admin.get("/v1/admin/audit"))["items"]) == 4
        assert parse_problem(players[1].patch("/v1/me", json={"name": "Ann"})) == (503, "unavailable")


def test_a_subscriber_that_never_reads_buffers_few_messages():
    subscriber = Subscriber([])
    tracemalloc.start()
    for _ in range(10_000):
        subscriber.deliver(("channel", bytes(10_000)))
    allocated_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert allocated_bytes < 1_000_000


def test_a_list_counts_as_several_reads(tmp_path):
    def count_accepted_requests(client, path):
        return next(count for count in range(1000) if client.get(path).is_error)

    with Deployment(tmp_path, workers=(), requests_per_second=2) as deployment:
        reader, lister = deployment.create_guest(), deployment.create_guest()

        assert count_accepted_requests(reader, "/v1/me") >= 20
        assert count_accepted_requests(lister, "/v1/tables") < 10
        lister.create_table()


def test_storing_is_limited_per_player_and_per_address_across_web_servers(tmp_path):
    def create_tables(token, leave):
        clients = [deployment.create_client(token, url) for url in deployment.urls]
        for count in range(1000):
            response = clients[count % 2].post("/v1/tables")
            if response.is_error:
                assert parse_problem(response) == (429, "rate_limited")
                return count, response.json()["detail"]
            if leave:
                clients[0].leave_table(response.json())
        raise AssertionError("No request was rejected")

    with Deployment(tmp_path, web_count=2, workers=(), stored_items_per_minute=30) as deployment:
        table, players = deployment.create_seated_table(max_deals=1)
        tokens = [deployment.create_guest().token for _ in range(6)]

        count, detail = create_tables(tokens[0], leave=True)
        assert count == 2 and "per player" in detail
        count, detail = create_tables(tokens[1], leave=False)
        assert 30 <= count < 45 and "per player" in detail
        assert any("per address" in create_tables(token, leave=False)[1] for token in tokens[2:])

        assert play_to_end(table, *players)["result"]["winners"]


def test_a_slow_request_is_logged_with_its_id_but_a_long_poll_is_not(tmp_path):
    with Deployment(tmp_path, workers=(), slow_request_ms=1500) as deployment:
        ann = deployment.create_guest()
        assert_status(ann.get("/v1/me/events", params={"wait": 2}, headers={"X-Request-Id": "long-poll"}))

        deployment["redis"].pause()
        ann.get("/v1/me", headers={"X-Request-Id": "blocked"})

        lines = [json.loads(line) for line in deployment.read_output().splitlines() if "slow request" in line]
        assert {line["request_id"] for line in lines} & {"long-poll", "blocked"} == {"blocked"}
