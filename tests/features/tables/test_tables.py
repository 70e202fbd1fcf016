from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

from tests.support import assert_status, parse_problem


def list_seated_ids(table):
    return [seat["player"] and seat["player"]["id"] for seat in table["seats"]]


def list_table_ids(client, path, **params):
    ids, cursor = [], None
    while True:
        page = assert_status(client.get(path, params=params | ({"cursor": cursor} if cursor else {})))
        ids += [table["id"] for table in page["items"]]
        if not (cursor := page["next"]):
            return ids


def test_a_new_table_has_the_default_settings(server):
    host = server.create_guest()

    table = assert_status(host.post("/v1/tables"), 201)

    defaults = {"ruleset": "3-5-8", "clock": {"initial_s": 600, "increment_s": 5}, "max_deals": None, "room": "main"}
    assert table["settings"] == defaults | {"private": False, "duplicate": False, "rules": ANY, "house_rules": {}}
    assert (table["status"], table["you"], table["version"], table["deal"]) == ("waiting", 0, 1, None)
    assert list_seated_ids(table) == [host.id, None, None]


def test_one_of_fifty_concurrent_joins_gets_the_last_seat(server):
    host = server.create_guest()
    table = host.create_table(ai=["easy"])
    guests = [server.create_guest() for _ in range(50)]

    with ThreadPoolExecutor(len(guests)) as pool:
        responses = list(pool.map(lambda guest: guest.post(f"/v1/tables/{table['id']}/seats"), guests))

    (winner,) = [guest for guest, response in zip(guests, responses, strict=True) if response.status_code == 200]
    assert [parse_problem(response) for response in responses if response.status_code != 200] == [
        (409, "table_full")
    ] * 49
    assert list_seated_ids(host.get_table(table)) == [host.id, "ai-easy", winner.id]
    assert [event["type"] for event in host.get_events(table)["events"]].count("seat_taken") == 3


def test_creating_a_table_again_with_its_key_creates_it_once(server):
    host, other = server.create_guest(), server.create_guest()

    def create_table(client, key="first {try}", **settings):
        return client.post("/v1/tables", json=settings, headers={"Idempotency-Key": key})

    with ThreadPoolExecutor(8) as pool:
        ids = {assert_status(response, 201)["id"] for response in pool.map(create_table, [host] * 8)}

    assert list_table_ids(host, "/v1/me/tables") == list(ids)
    assert assert_status(create_table(host, key="second"), 201)["id"] not in ids
    assert assert_status(create_table(other), 201)["id"] not in ids
    assert parse_problem(create_table(host, max_deals=3)) == (422, "invalid_request")


def test_seating_an_ai_again_with_its_key_seats_it_once(server):
    host = server.create_guest()
    path = f"/v1/tables/{host.create_table()['id']}/seats"

    def seat_ai(key):
        return list_seated_ids(assert_status(host.post(path, json={"ai": "easy"}, headers={"Idempotency-Key": key})))

    assert seat_ai("a") == seat_ai("a") == [host.id, "ai-easy", None]
    assert seat_ai("b") == seat_ai("b") == seat_ai("a") == [host.id, "ai-easy", "ai-easy"]


def test_only_the_host_seats_an_ai_and_nobody_sits_twice(server):
    host, guest = server.create_guest(), server.create_guest()
    table = guest.join_table(host.create_table())
    path = f"/v1/tables/{table['id']}/seats"

    assert parse_problem(guest.post(path, json={"ai": "easy"})) == (403, "forbidden")
    assert parse_problem(guest.post(path)) == (409, "already_seated")
    assert parse_problem(server.create_guest().delete(f"{path}/me")) == (403, "not_seated")


def test_a_freed_seat_is_the_next_one_taken(server):
    host, second, third = server.create_guest(), server.create_guest(), server.create_guest()
    table = second.join_table(host.create_table())

    assert host.leave_table(table)["you"] is None
    assert list_seated_ids(third.join_table(table)) == [third.id, second.id, None]
    assert list_table_ids(host, "/v1/me/tables") == []


def test_many_seat_changes_are_all_logged(server):
    host, visitor = server.create_guest(), server.create_guest()
    table = host.create_table()
    for _ in range(30):
        visitor.join_table(table)
        visitor.leave_table(table)

    for after in (0, 17, 60):
        assert [event["seq"] for event in host.get_events(table, after=after)["events"]] == list(range(after + 1, 62))


def test_a_private_table_needs_its_invite(server):
    host, stranger = server.create_guest(), server.create_guest()
    table = host.create_table(private=True)
    path = f"/v1/tables/{table['id']}"

    for suffix in ("", "/events", "/stream", "/deals", "/record"):
        assert parse_problem(stranger.get(path + suffix)) == (404, "not_found")
        assert parse_problem(stranger.get(path + suffix, params={"invite": "wröng"})) == (404, "not_found")
    assert parse_problem(stranger.post(f"{path}/seats")) == (404, "not_found")
    assert parse_problem(stranger.submit_action(table, {"turn": 1, "type": "claim"})) == (404, "not_found")
    assert table["id"] not in list_table_ids(host, "/v1/tables", status="waiting", limit=500)
    assert stranger.get_table(table, invite=table["invite"])["invite"] is None
    assert stranger.join_table(table, invite=table["invite"])["invite"] == table["invite"]


def test_lists_filter_and_page_without_gaps(server):
    host = server.create_guest(kind="bot")
    waiting = [host.create_table(room="bots", ruleset="9-5-2")["id"] for _ in range(7)]
    playing, finished = (host.create_table(room="bots", ai=["easy", "easy"])["id"] for _ in range(2))
    host.leave_table(finished)

    assert sorted(list_table_ids(host, "/v1/me/tables", limit=2)) == sorted([*waiting, playing, finished])
    assert list_table_ids(host, "/v1/me/tables", status="playing") == [playing]
    assert list_table_ids(host, "/v1/me/tables", status="finished") == [finished]
    public = list_table_ids(
        server.create_client(), "/v1/tables", room="bots", status="waiting", ruleset="9-5-2", limit=3
    )
    assert set(waiting) <= set(public) and len(set(public)) == len(public)
    assert not {playing, finished} & set(public)
    assert not set(waiting) & set(list_table_ids(host, "/v1/tables", room="main", status="waiting", limit=500))


def test_only_the_host_removes_an_ai_and_only_before_the_match(server):
    host, guest = server.create_guest(), server.create_guest()
    table = host.create_table(ai=["easy"])
    path = f"/v1/tables/{table['id']}/seats/ai"
    assert parse_problem(guest.delete(path)) == (403, "forbidden")

    for _ in range(2):
        assert list_seated_ids(assert_status(host.delete(path))) == [host.id, None, None]
    event = host.get_events(table, after=table["version"])["events"][0]
    assert (event["type"], event["seat"], event["player"]["id"]) == ("seat_left", 1, "ai-easy")

    guest.join_table(table)
    assert host.join_table(table, ai="hard")["status"] == "playing"
    assert parse_problem(host.delete(path)) == (409, "already_started")


def test_replacing_the_ai_is_limited(server):
    host = server.create_guest()
    path = f"/v1/tables/{host.create_table()['id']}/seats"
    statuses = []
    for index in range(20):
        assert_status(host.post(path, json={"ai": "easy"}, headers={"Idempotency-Key": str(index)}))
        statuses.append(host.delete(f"{path}/ai").status_code)
    assert statuses == [200] * 19 + [409]
