"""Clocks and AI turns, with processes paused or killed."""

import time
from datetime import datetime

import redis

from tests.support import Deployment, assert_status, parse_problem, play_to_end, play_until, wait_until

AI_DEALS_FIRST = "a0d2b9c33aa4c40a9f831faeb438d3c261d824d1b06b5fc356fac4ff4b66e9be"


def parse_epoch_seconds(timestamp):
    return datetime.fromisoformat(timestamp).timestamp()


def test_a_forfeit_reaches_an_open_stream_while_ai_turns_are_queued(deployment):
    deployment["ai"].pause()
    host = deployment.create_guest()
    for _ in range(20):
        host.create_table(ai=["hard", "hard"], secret=AI_DEALS_FIRST)
    table, players = deployment.create_seated_table(clock={"initial_s": 2, "increment_s": 0})

    with players[0].open_stream(f"/v1/tables/{table['id']}/stream") as stream:
        *_, last = stream

    dealer = table["deal"]["dealer"]
    assert last.data["table"]["result"] == {
        "reason": "timeout",
        "winners": list({0, 1, 2} - {dealer}),
        "forfeited": dealer,
    }
    assert parse_epoch_seconds(last.data["events"][-1]["at"]) >= parse_epoch_seconds(table["deadline"])


def test_an_unanswered_vote_lapses_with_nobody_polling(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda table: table["turn"]["type"] == "play")
    claimant = players[table["you"]]
    claimed = claimant.answer_turn(table, type="claim")

    with claimant.open_stream(f"/v1/tables/{table['id']}/stream", params={"after": claimed["version"]}) as stream:
        update = next(message.data for message in stream if message.data["events"])

    assert [(event["type"], event["outcome"]) for event in update["events"]] == [("claim_ended", "lapsed")]
    assert parse_epoch_seconds(update["events"][0]["at"]) - parse_epoch_seconds(claimed["server_time"]) >= 20
    assert update["table"]["turn"]["type"] == "play"
    assert update["table"]["seats"] == claimed["seats"]


def test_a_move_after_the_deadline_loses_even_with_the_workers_down(tmp_path):
    with Deployment(tmp_path, workers=()) as deployment:
        table, players = deployment.create_seated_table(clock={"initial_s": 1, "increment_s": 0})
        dealer = table["deal"]["dealer"]
        time.sleep(1.5)

        late = players[dealer].submit_action(table, {"turn": table["version"], "type": "trump", "suit": "S"})

        assert parse_problem(late) == (409, "not_playing")
        assert players[dealer].get_table(table)["result"]["forfeited"] == dealer
        assert "ai" in players[0].get("/readyz").json()["detail"]


def test_an_outage_longer_than_a_clock_loses_nothing_and_forfeits_nobody(deployment):
    table, players = deployment.create_seated_table(clock={"initial_s": 5, "increment_s": 0}, max_deals=1)
    before = play_until(table, players, lambda table: table["deal"]["tricks"])
    mover = players[before["you"]]
    events = mover.get_events(table)["events"]

    deployment.kill()
    time.sleep(6)
    deployment.start()

    after = mover.get_table(table)
    assert (after["result"], after["deal"], after["turn"]) == (None, before["deal"], before["turn"])
    assert mover.get_events(table)["events"] == events
    assert mover.make_random_move(after)["version"] > before["version"]


def test_workers_forfeit_nobody_while_the_api_is_down(deployment):
    table, players = deployment.create_seated_table(clock={"initial_s": 2, "increment_s": 0})

    deployment.kill("web")
    time.sleep(3)
    with redis.Redis.from_url(deployment.redis_url) as database:
        assert not database.keys("*:endings:*")
    deployment.start()

    assert players[0].wait_for_table(table, lambda table: table["result"])["result"]["reason"] == "timeout"


def test_the_ai_still_moves_when_its_worker_is_killed_mid_match(deployment):
    guest = deployment.create_guest()
    tables = [guest.create_table(ai=["hard", "hard"], secret=AI_DEALS_FIRST, max_deals=1) for _ in range(10)]

    deployment.kill("ai")
    deployment.start()

    assert all(guest.wait_for_turn(table)["turn"] for table in tables)


def test_the_ai_still_moves_when_its_message_is_lost(deployment):
    guest = deployment.create_guest()
    deployment.kill("ai")
    table = guest.create_table(ai=["easy", "easy"], secret=AI_DEALS_FIRST, max_deals=1)
    with redis.Redis.from_url(deployment.redis_url) as broker:
        wait_until(lambda: broker.llen("ai"), "the AI's turn to be queued")
        deployment.kill("scheduler")
        assert broker.delete("ai")

    deployment.start()

    assert play_to_end(table, guest)["result"]["reason"] in ("deal_limit", "twelve_tricks")


def test_any_web_process_serves_any_request_on_a_redis_cluster(tmp_path):
    with Deployment(tmp_path, cluster=True, web_count=2) as deployment:
        first_client = deployment.create_guest()
        second_client = deployment.create_client(first_client.token, url=deployment.urls[1])
        tables = [first_client.create_table(ai=["easy", "easy"], max_deals=1) for _ in range(40)]
        since = assert_status(second_client.post("/v1/turns"))["since"]

        with second_client.open_stream(f"/v1/tables/{tables[0]['id']}/stream") as stream:
            end = play_to_end(tables[0], first_client)
            seqs = [event["seq"] for message in stream for event in message.data["events"]]

        assert seqs == list(range(1, end["version"] + 1))
        assert [
            ending["table"]
            for ending in assert_status(second_client.post("/v1/turns", json={"since": since}))["finished"]
        ] == [end["id"]]
        assert len(assert_status(second_client.get("/v1/me/tables"))["items"]) == len(tables)
        for name in "redis", "redis-1", "redis-2":
            with redis.Redis.from_url(deployment.redis_urls[name]) as primary:
                assert primary.keys("*:table:*")
