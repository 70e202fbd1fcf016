import time
from collections import Counter

import redis

from sergeant.features.tables.jobs import NEW_DEAL_JOB, TABLE_CHANGE_JOB, WAITING_TABLE_JOB
from sergeant.runtime import jobs
from sergeant.storage.redis.shards import get_shard
from tests.support import Deployment, assert_status, parse_problem, play_until, wait_until
from tests.support.community import (
    backdate_last_seen,
    find_event,
    get_json,
    iterate_events,
    list_items,
    run_job_now,
    wait_for_notice,
)


def test_two_rooms_exist_and_count_their_tables(server):
    guest = server.create_guest()
    assert [room["id"] for room in list_items(guest, "/v1/rooms")][:2] == ["main", "bots"]
    before = get_json(guest, "/v1/rooms/bots")

    guest.create_table(room="bots")
    guest.create_table(room="bots", private=True)

    assert get_json(guest, "/v1/rooms/bots")["waiting"] == before["waiting"] + 1
    for path in ("", "/players", "/chat", "/events", "/stream"):
        assert parse_problem(guest.get(f"/v1/rooms/attic{path}")) == (404, "not_found")


def test_following_a_room_makes_a_player_present(server):
    guest = server.create_guest()
    with guest.open_stream("/v1/rooms/main/stream") as messages:
        find_event(iterate_events(messages), type="player_entered", player=guest.player)

    assert guest.player in list_items(server.create_client(), "/v1/rooms/main/players")
    assert get_json(guest, "/v1/rooms/main")["present"] >= 1


def test_a_room_streams_public_tables_without_their_cards(server):
    host = server.create_guest()
    with server.create_client().open_stream("/v1/rooms/main/stream") as messages:
        assert next(messages).data["events"] == []
        events = iterate_events(messages)
        table = host.create_table(ai=["easy"])
        assert find_event(events, id=table["id"])["table"]["status"] == "waiting"

        host.join_table(table, ai="easy")
        started = next(event for event in events if event.get("id") == table["id"] and event["table"]["deal"])
        assert (started["table"]["you"], started["table"]["deal"]["hand"]) == (None, [])


def test_a_room_publishes_no_private_table(server):
    host, other = server.create_guest(), server.create_guest()
    start = get_json(host, "/v1/rooms/main/events")["last"]
    private = host.create_table(private=True, ai=["easy"])
    other.join_table(private, invite=private["invite"])
    wait_for_notice(host, type="match_started", table=private["id"])

    assert private["id"] not in host.get("/v1/rooms/main/events", params={"after": start}).text


def test_a_table_that_everyone_leaves_disappears_and_the_next_player_hosts_meanwhile(server):
    host, second = server.create_guest(), server.create_guest()
    table = host.create_table()
    second.join_table(table)
    assert host.leave_table(table)["host"] == 1

    with server.create_client().open_stream("/v1/rooms/main/stream") as messages:
        next(messages)
        second.leave_table(table)
        find_event(iterate_events(messages), id=table["id"], table=None)
    assert parse_problem(host.get(f"/v1/tables/{table['id']}")) == (404, "not_found")


def test_a_room_stream_resumes_where_it_stopped(server):
    guest = server.create_guest()
    posted = [assert_status(guest.post("/v1/rooms/main/chat", json={"text": "one"}), 201)]
    with guest.open_stream("/v1/rooms/main/stream") as messages:
        position = next(messages).id
    posted += [assert_status(guest.post("/v1/rooms/main/chat", json={"text": text}), 201) for text in ("two", "three")]

    with guest.open_stream("/v1/rooms/main/stream", headers={"Last-Event-ID": position}) as messages:
        update = next(messages).data

    assert [event["message"] for event in update["events"] if event["type"] == "chat"] == posted[1:]
    assert not update["reset"]
    assert get_json(guest, "/v1/rooms/main/events", after=5)["reset"]
    assert get_json(guest, "/v1/rooms/main/events", after=update["last"] * 2)["reset"]


def test_a_long_poll_of_a_room_returns_on_the_first_event(server):
    guest = server.create_guest()
    start = get_json(guest, "/v1/rooms/main/events")["last"]

    assert get_json(server.create_client(), "/v1/rooms/main/events", after=start, wait=30)["events"]


def test_an_idle_host_is_evicted_before_the_match_starts(server):
    host, second, third, fourth = (server.create_guest() for _ in range(4))
    table = host.create_table()
    backdate_last_seen(server, host, minutes=6)
    assert second.join_table(table)["seats"][0]["player"] == host.player

    table = third.join_table(table)

    assert (table["status"], table["host"]) == ("waiting", 1)
    assert [seat["player"] for seat in table["seats"]] == [third.player, second.player, None]
    assert fourth.join_table(table)["status"] == "playing"


def test_the_player_who_evicts_an_idle_host_becomes_host(server):
    host, second = server.create_guest(), server.create_guest()
    table = host.create_table(ai=["easy"])
    backdate_last_seen(server, host, minutes=6)

    table = second.join_table(table)

    assert (table["status"], table["host"], table["you"]) == ("waiting", 0, 0)


def test_a_rooms_feed_has_new_names_and_new_deals(server):
    guest = server.create_guest()
    get_json(guest, "/v1/rooms/main/events")
    after = get_json(guest, "/v1/rooms/main/events")["last"]
    assert_status(guest.patch("/v1/me", json={"name": "Renamed"}))
    players = [guest, server.create_guest(), server.create_guest()]
    table = guest.create_table()
    for player in players[1:]:
        player.join_table(table)

    with server.create_client().open_stream(f"/v1/rooms/main/stream?after={after}") as messages:
        tables = (event["table"] for event in iterate_events(messages) if event.get("id") == table["id"])
        assert any(view["status"] == "playing" for view in tables)
        play_until(table, players, lambda view: view["deal"]["number"] == 2)
        assert any(view["deal"]["number"] == 2 for view in tables)
    with server.create_client().open_stream(f"/v1/rooms/main/stream?after={after}") as messages:
        entries = (event for event in iterate_events(messages) if event["type"] == "player_entered")
        assert any(event["player"] == guest.player | {"name": "Renamed"} for event in entries)


def test_a_rooms_feed_has_at_most_ten_new_deals_a_minute_for_each_person(server):
    guest, other_guest = server.create_guest(), server.create_guest()
    table_ids = [host.create_table(ai=["easy", "easy"], clock=None)["id"] for host in (guest, guest, other_guest)]
    for table_id in table_ids:
        run_job_now(server, TABLE_CHANGE_JOB, table_id)
    after = get_json(guest, "/v1/rooms/main/events")["last"]
    started_at = time.monotonic()

    for table_id in table_ids * 6:
        run_job_now(server, NEW_DEAL_JOB, table_id)

    counts = Counter(event.get("id") for event in get_json(guest, "/v1/rooms/main/events", after=after)["events"])
    refill_count = (time.monotonic() - started_at) // 6
    assert 10 <= counts[table_ids[0]] + counts[table_ids[1]] <= 10 + refill_count
    assert counts[table_ids[2]] == 6


def test_a_waiting_table_closes_after_thirty_idle_minutes(server):
    host, spectator = server.create_guest(), server.create_client()
    table = host.create_table()
    backdate_last_seen(server, host, minutes=20)
    run_job_now(server, WAITING_TABLE_JOB, table["id"])
    assert spectator.get_table(table)["status"] == "waiting"

    backdate_last_seen(server, host, minutes=11)
    run_job_now(server, WAITING_TABLE_JOB, table["id"])

    wait_until(lambda: spectator.get(f"/v1/tables/{table['id']}").status_code == 404)
    assert get_json(host, "/v1/me/tables")["items"] == []


def test_a_table_change_leased_twice_is_published_once(tmp_path):
    with Deployment(tmp_path, workers=("scheduler", "background")) as deployment:
        deployment.kill("background")
        host = deployment.create_guest()
        table = host.create_table()
        with redis.Redis.from_url(deployment.redis_url) as store:
            wait_until(lambda: store.llen("background") >= 2, "the job to be sent again")
            deployment.start()
            wait_until(
                lambda: not store.exists(jobs.get_queue_key(TABLE_CHANGE_JOB.name, get_shard(table["id"]))),
                "the job to end",
            )

        later = host.create_table()
        with host.open_stream("/v1/rooms/main/stream?after=0") as messages:
            changed_ids = (event["id"] for event in iterate_events(messages) if event["type"] == "table_changed")
            assert [next(changed_ids), next(changed_ids)] == [table["id"], later["id"]]
