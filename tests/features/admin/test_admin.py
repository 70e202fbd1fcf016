import json
import re

import pytest
import redis

from tests.support import (
    ROOT,
    Deployment,
    assert_status,
    parse_problem,
    play_to_end,
    play_until,
    run_sergeant,
    wait_until,
)

ADMIN_OPERATIONS = [
    (method, re.sub(r"\{\w+\}", "1", path))
    for path, methods in json.loads((ROOT / "openapi/openapi.json").read_text())["paths"].items()
    for method in methods
    if method != "parameters" and (path.startswith("/v1/admin") or path == "/metrics")
]


@pytest.fixture
def admin(service):
    return service.create_admin_client()


def get_stats(admin):
    return assert_status(admin.get("/v1/admin/stats"))


def parse_item_ids(response):
    return [item["id"] for item in assert_status(response)["items"]]


def test_every_admin_operation_needs_the_admin_token(service):
    player, anonymous, wrong_token_client = (
        service.create_guest(),
        service.create_client(),
        service.create_client(service.admin_token[:-1]),
    )

    assert len(ADMIN_OPERATIONS) > 10
    for method, path in ADMIN_OPERATIONS:
        assert parse_problem(player.request(method, path)) == (403, "forbidden")
        assert parse_problem(anonymous.request(method, path)) == (401, "unauthenticated")
        assert parse_problem(wrong_token_client.request(method, path)) == (401, "unauthenticated")


def test_with_no_token_set_nobody_is_an_admin(tmp_path):
    with Deployment(tmp_path, workers=(), admin_token="") as deployment:
        for header in "Bearer", "Bearer None", "Bearer admin":
            reply = deployment.create_client().get("/v1/admin/stats", headers={"Authorization": header})
            assert parse_problem(reply) == (401, "unauthenticated")


def test_statistics_reflect_play(service, admin):
    before = get_stats(admin)
    ann = service.create_guest()
    service.create_guest().create_table(private=True)
    ann.create_table(ai=["easy", "easy"], clock=None)
    finished = play_to_end(ann.create_table(ai=["medium", "medium"], max_deals=1), ann)
    actions = assert_status(ann.get(f"/v1/tables/{finished['id']}/record"))["actions"]

    wait_until(lambda: get_stats(admin)["moves"] >= before["moves"] + len(actions) and get_stats(admin)["moves_per_s"])
    after = get_stats(admin)

    assert after["tables"] == {status: count + 1 for status, count in before["tables"].items()}
    assert after["players_online"] >= 1
    assert next(item for item in after["ai"] if item["level"] == "medium")["mean_think_ms"] > 0
    assert [item["part"] for item in after["processes"]].count("web") == 2
    assert {"ai_turn", "deadline"} <= {item["kind"] for item in after["jobs"]}
    (primary,) = after["redis"]
    assert (primary["durable"], primary["fsync"]) == (True, "always")
    assert primary["memory"]["used_bytes"] > 0


def test_statistics_report_a_non_durable_redis(service, admin):
    with redis.Redis.from_url(service.redis_url) as database:
        database.config_set("appendfsync", "everysec")
        durable = get_stats(admin)["redis"][0]["durable"]
        database.config_set("appendfsync", "always")

    assert not durable


def test_an_admin_finds_a_private_table_and_sees_none_of_its_cards(service, admin):
    table, players = service.create_seated_table(private=True)
    table = play_until(table, players, lambda item: item["deal"]["phase"] == "play")
    spectator_view = service.create_client().get_table(table, invite=table["invite"])

    (listed,) = assert_status(admin.get("/v1/admin/tables", params={"player": players[1].id}))["items"]
    inspected = assert_status(admin.get(f"/v1/admin/tables/{table['id']}"))

    assert listed["deal"] == inspected["deal"] == spectator_view["deal"]
    assert (listed["deal"]["hand"], listed["deal"]["discards"], listed["turn"]) == ([], [], None)
    assert table["id"] in parse_item_ids(admin.get("/v1/admin/tables", params={"status": "playing"}))
    assert table["id"] not in parse_item_ids(admin.get("/v1/admin/tables", params={"status": "finished"}))
    record = admin.get(f"/v1/tables/{table['id']}/record", params={"invite": table["invite"]})
    assert parse_problem(record) == (409, "not_finished")


def test_an_aborted_match_has_no_winner_and_is_streamed_to_its_players(service, admin):
    table, players = service.create_seated_table()
    abort = f"/v1/admin/tables/{table['id']}/abort"

    with players[0].open_stream(f"/v1/tables/{table['id']}/stream") as stream:
        aborted = assert_status(admin.post(abort))
        *_, last = stream

    assert aborted["result"] == last.data["table"]["result"] == {"reason": "aborted", "winners": [], "forfeited": None}
    assert assert_status(admin.post(abort))["version"] == aborted["version"]


def test_a_waiting_table_can_be_aborted_and_a_finished_one_cannot(service, admin):
    ann = service.create_guest()
    # In this order, since the start of a timed match dissolves a person's waiting tables.
    finished, waiting = ann.leave_table(ann.create_table(ai=["easy", "easy"])), ann.create_table()

    assert_status(admin.post(f"/v1/admin/tables/{waiting['id']}/abort"))

    assert parse_item_ids(ann.get("/v1/me/tables")) == [finished["id"]]
    assert parse_problem(admin.post(f"/v1/admin/tables/{finished['id']}/abort")) == (409, "not_playing")


def test_a_ban_ends_streams_on_every_web_server_until_it_is_lifted(service, admin):
    spammer = service.create_guest("Zebulon Troll", url=service.urls[0])
    table = spammer.create_table()
    (account,) = assert_status(admin.get("/v1/admin/players", params={"name": "zebulon"}))["items"]
    ban = f"{service.urls[1]}/v1/admin/players/{account['player']['id']}/ban"

    with spammer.open_stream(f"/v1/tables/{table['id']}/stream") as stream:
        assert_status(admin.put(ban, json={"reason": "Spam"}))
        assert len(list(stream)) == 1

    assert parse_problem(spammer.get("/v1/me")) == (403, "banned")
    assert "Spam" in spammer.get("/v1/me").json()["detail"]
    assert assert_status(admin.get(f"/v1/admin/players/{spammer.id}"))["ban"] == "Spam"
    assert_status(admin.delete(ban))
    assert assert_status(spammer.get("/v1/me"))["id"] == spammer.id
    assert parse_problem(admin.put("/v1/admin/players/ai-hard/ban")) == (404, "not_found")


def test_a_drain_stops_new_matches_and_lets_running_ones_finish(service, admin):
    ann, bob = service.create_guest(), service.create_guest()
    running, waiting = ann.create_table(ai=["easy", "easy"], max_deals=1), ann.create_table(ai=["easy"])

    assert assert_status(admin.put("/v1/admin/drain"))["playing"] >= 1
    try:
        seats = f"/v1/tables/{waiting['id']}/seats"
        for refused in bob.post("/v1/tables"), bob.post(seats), ann.post(seats, json={"ai": "easy"}):
            assert parse_problem(refused) == (503, "unavailable")
            assert "maintenance" in refused.json()["detail"]
        assert play_to_end(running, ann)["result"]["winners"]
        assert get_stats(admin)["draining"]
    finally:
        assert_status(admin.delete("/v1/admin/drain"))

    assert bob.join_table(waiting)["status"] == "playing"


def test_an_admin_adds_a_room_removes_its_chat_and_removes_it(service, admin):
    ann = service.create_guest()
    assert_status(admin.put("/v1/admin/rooms/night-owls", json={"name": "Night owls"}))
    table = ann.create_table(room="night-owls")
    retained, removed = (
        assert_status(ann.post("/v1/rooms/night-owls/chat", json={"text": text}), 201) for text in ("Hi", "Boo")
    )

    assert_status(admin.delete(f"/v1/admin/rooms/night-owls/chat/{removed['id']}"), 204)
    assert parse_item_ids(ann.get("/v1/rooms/night-owls/chat")) == [retained["id"]]
    assert_status(admin.delete("/v1/admin/rooms/night-owls"), 204)

    assert "night-owls" not in parse_item_ids(ann.get("/v1/rooms"))
    assert ann.get_table(table)["status"] == "waiting"
    assert parse_problem(admin.put("/v1/admin/rooms/Night Owls", json={"name": "Owls"})) == (422, "invalid_request")


def test_an_admin_reads_and_removes_chat_at_a_private_table(service, admin):
    table, players = service.create_seated_table(private=True)
    message = assert_status(players[0].post(f"/v1/tables/{table['id']}/chat", json={"text": "Boo"}), 201)
    chat = f"/v1/admin/tables/{table['id']}/chat"

    assert parse_item_ids(admin.get(chat)) == [message["id"]]
    assert_status(admin.delete(f"{chat}/{message['id']}"), 204)

    assert parse_item_ids(players[1].get(f"/v1/tables/{table['id']}/chat")) == []


def test_an_admin_runs_someone_elses_tournament(service, admin):
    organiser, entrants = service.create_guest(), [service.create_guest() for _ in range(4)]
    tournament = assert_status(
        organiser.post("/v1/tournaments", json={"name": "Cup", "rounds": 2, "deals_per_round": 1}), 201
    )
    path = f"/tournaments/{tournament['id']}"
    for entrant in entrants:
        entrant.post(f"/v1{path}/entries").raise_for_status()

    admin.delete(f"/v1/admin{path}/entries/{entrants[0].id}").raise_for_status()
    started = assert_status(admin.post(f"/v1/admin{path}/start"))
    wait_until(lambda: parse_item_ids(entrants[1].get("/v1/me/tables")))
    cancelled = assert_status(admin.post(f"/v1/admin{path}/cancel"))

    assert (started["status"], cancelled["status"]) == ("playing", "cancelled")
    assert parse_item_ids(entrants[0].get("/v1/me/tables")) == []


def test_the_audit_log_has_accepted_actions_only(service, admin):
    ann = service.create_guest()
    banned = admin.put(f"/v1/admin/players/{ann.id}/ban", json={"reason": "Spam"})
    assert parse_problem(admin.post("/v1/admin/tables/nosuchtable2/abort")) == (404, "not_found")
    assert_status(admin.delete(f"/v1/admin/players/{ann.id}/ban"))

    first = assert_status(admin.get("/v1/admin/audit", params={"limit": 1}))
    second = assert_status(admin.get("/v1/admin/audit", params={"limit": 1, "cursor": first["next"]}))

    (unban,), (ban,) = first["items"], second["items"]
    assert (unban["action"], unban["subject"]) == ("unban_player", ann.id)
    assert (ban["action"], ban["details"]["reason"], ban["address"]) == ("ban_player", "Spam", "127.0.0.1")
    assert ban["request_id"] == banned.headers["X-Request-Id"]


def test_a_table_is_listed_as_stuck_while_the_ai_worker_is_down(deployment):
    admin, ann = deployment.create_admin_client(), deployment.create_guest()
    deployment.kill("ai")
    table = ann.create_table(ai=["easy", "easy"], clock=None)
    while (table := ann.get_table(table))["turn"]:
        ann.make_random_move(table)

    def list_stuck_tables(late_ms):
        return assert_status(admin.get("/v1/admin/stuck-tables", params={"late_ms": late_ms}))["items"]

    (listed,) = wait_until(lambda: list_stuck_tables(3000))
    wait_until(lambda: get_stats(admin)["down"] == ["ai"])
    ai_backlog = next(item for item in get_stats(admin)["jobs"] if item["kind"] == "ai_turn")
    status = run_sergeant("status", "--url", deployment.url, admin_token=deployment.admin_token)

    assert (listed["table"]["id"], listed["owed"]) == (table["id"], "ai_turn")
    assert ai_backlog["depth"] == 1 and ai_backlog["oldest_ms"] >= 3000
    assert not list_stuck_tables(3_600_000)
    assert admin.get("/readyz").json()["detail"] == "Down: ai."
    assert (status.returncode, status.stderr) == (1, "Error: Down: ai.\n")
    deployment.start()
    assert ann.wait_for_turn(table)["turn"]
    assert not list_stuck_tables(0)


def test_status_prints_the_statistics_or_an_error(service, tmp_path):
    (tmp_path / "admin-token").write_text(f"{service.admin_token}\n")
    port = service.url.rpartition(":")[2]

    as_text = run_sergeant("status", "--data-dir", tmp_path, port=port)
    as_json = run_sergeant("status", "--json", "--url", service.url, admin_token=service.admin_token)
    wrong = run_sergeant("status", port=port, admin_token="guess")
    missing = run_sergeant("status", cwd=tmp_path)

    assert as_text.returncode == 0 and "playing" in as_text.stdout and "scheduler" in as_text.stdout
    assert json.loads(as_json.stdout)["down"] == []
    assert wrong.stderr == "Error: That isn't this server's admin token.\n"
    assert "SERGEANT_ADMIN_TOKEN" in missing.stderr
