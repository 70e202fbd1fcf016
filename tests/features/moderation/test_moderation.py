import pytest

from sergeant.storage.redis.shards import format_key, get_shard
from tests.support import Deployment, assert_status, parse_problem, wait_until
from tests.support.community import (
    create_client_at,
    create_forfeited_table,
    find_event,
    get_json,
    iterate_events,
    list_items,
    wait_for_notice,
)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("service"), trusted_proxies=1) as running:
        yield running


@pytest.fixture
def admin(service):
    return service.create_admin_client()


def post_message(client, path, text="Buy watches"):
    return assert_status(client.post(path, json={"text": text}), 201)


def create_guest_at(service, address):
    return create_client_at(service, address).post("/v1/players")


def list_sanctioned_ids(admin):
    return [account["player"]["id"] for account in list_items(admin, "/v1/admin/sanctions")]


def test_reports_queue_up_with_their_evidence_until_they_are_closed(service, admin):
    table, (reporter, offender, _) = create_forfeited_table(service, private=True)
    message = post_message(offender, "/v1/rooms/main/chat", "'); DROP TABLE reports; --")
    bodies = [
        {"room": "main", "message": message["id"], "reason": "spam"},
        {"table": table["id"], "player": offender.id, "reason": "cheating", "comment": " Saw  my cards "},
        {"player": offender.id, "reason": "name"},
    ]
    receipts = [assert_status(reporter.post("/v1/reports", json=body), 201) for body in bodies]
    assert assert_status(reporter.post("/v1/reports", json=bodies[0]), 201) == receipts[0]
    assert_status(admin.delete(f"/v1/admin/rooms/main/chat/{message['id']}"), 204)

    queue = list_items(admin, "/v1/admin/reports", player=offender.id, limit=2)

    assert [(report["type"], report["player"]) for report in queue] == [
        (report_type, offender.player) for report_type in ("message", "match", "player")
    ]
    assert (queue[0]["message_text"], queue[1]["comment"]) == (message["text"], "Saw my cards")
    closed = assert_status(
        admin.patch(f"/v1/admin/reports/{queue[0]['id']}", json={"status": "dismissed", "note": "A joke"})
    )
    assert list_items(admin, "/v1/admin/reports", status="dismissed") == [closed]
    assert get_json(admin, "/v1/admin/reports", player=offender.id, limit=1)["count"] == 2
    closure = {"reporter": reporter.id, "status": "resolved"}
    assert assert_status(admin.post("/v1/admin/report-closures", json=closure)) == {"count": 2}
    assert list_items(admin, "/v1/admin/reports", player=offender.id) == []


def test_a_report_needs_a_subject_that_the_reporter_can_see_and_is_rate_limited(service):
    reporter, host = service.create_guest(), service.create_guest()
    private = host.create_table(private=True)

    for body in {}, {"message": 1}, {"room": "main"}:
        assert parse_problem(reporter.post("/v1/reports", json=body)) == (422, "invalid_request")
    for body in {"table": private["id"]}, {"room": "main", "message": 2**52}, {"player": "nosuchplayer"}:
        assert parse_problem(reporter.post("/v1/reports", json=body)) == (404, "not_found")
    bodies = [{"player": host.id, "comment": str(index)} for index in range(21)]
    assert [reporter.post("/v1/reports", json=body).status_code for body in bodies] == [201] * 20 + [429]


def test_a_muted_player_sees_why_and_can_play_but_not_write(service, admin):
    muted, challenger = service.create_guest(), service.create_guest()
    mute_path = f"/v1/admin/players/{muted.id}/mute"
    challenge = assert_status(challenger.post("/v1/challenges", json={"opponents": [muted.id]}), 201)
    decline_path = f"/v1/challenges/{challenge['id']}/decline"

    mute = assert_status(admin.put(mute_path, json={"reason": "Spam", "duration_s": 3600}))["mute"]

    assert wait_for_notice(muted, type="mute_changed")["mute"] == get_json(muted, "/v1/me/account")["mute"] == mute
    assert muted.id in list_sanctioned_ids(admin)
    for reply in (
        muted.post("/v1/rooms/main/chat", json={"text": "Hi"}),
        muted.post(f"/v1/tables/{muted.create_table()['id']}/chat", json={"text": "Hi"}),
        muted.patch("/v1/me", json={"name": "Buy watches"}),
        muted.post("/v1/tournaments", json={"name": "Buy watches", "rounds": 1, "deals_per_round": 1}),
        muted.post(decline_path, json={"reason": "Buy watches"}),
    ):
        assert assert_status(reply, 403)["sanction"] == mute and "Spam" in reply.json()["detail"]
    assert_status(muted.post(decline_path, json={"reason": "later"}))
    assert_status(admin.delete(mute_path))
    post_message(muted, "/v1/rooms/main/chat")


def test_timed_sanctions_end_by_themselves(service, admin):
    player = service.create_guest()
    path = f"/v1/admin/players/{player.id}"
    assert_status(admin.put(f"{path}/mute", json={"duration_s": 2}))
    until = assert_status(admin.put(f"{path}/ban", json={"reason": "Cool off", "duration_s": 3600}))["ban_until"]
    assert assert_status(player.get("/v1/me"), 403)["sanction"] == {"reason": "Cool off", "until": until}

    assert_status(admin.put(f"{path}/ban", json={"duration_s": 1}))

    wait_until(lambda: player.id not in list_sanctioned_ids(admin), "both sanctions to be cleared")
    post_message(player, "/v1/rooms/main/chat")
    wait_for_notice(player, type="mute_changed", mute=None)


def test_one_call_removes_a_deleted_players_messages_everywhere(service, admin):
    spammer, other = service.create_guest(), service.create_guest()
    paths = [f"/v1/tables/{other.create_table()['id']}/chat" for _ in range(2)]
    post_message(spammer, paths[0])
    with service.connect_to_primary(get_shard(spammer.id)) as primary:
        # As if 100 other tables had displaced that one.
        primary.delete(format_key(get_shard(spammer.id), f"chat-tables:{spammer.id}"))
    paths += ["/v1/rooms/main/chat", "/v1/rooms/bots/chat"]
    spam = [post_message(spammer, path) for path in paths[1:]]
    innocent = post_message(other, paths[1], "Stop it")
    assert_status(admin.delete(f"/v1/admin/players/{spammer.id}"), 204)

    with other.open_stream(f"{paths[1]}/stream") as messages:
        next(messages)
        assert assert_status(admin.delete(f"/v1/admin/players/{spammer.id}/messages")) == {"count": 3}
        assert find_event(iterate_events(messages), type="chat_removed")["id"] == spam[0]["id"]

    for path in *paths, f"{paths[0]}/events?after=0", "/v1/rooms/main/events?after=0":
        body = assert_status(other.get(path))
        visible = body.get("items") or [event["message"] for event in body.get("events", ()) if event["type"] == "chat"]
        assert spammer.id not in [message["player"]["id"] for message in visible]
    assert list_items(other, paths[1]) == [innocent]
    assert parse_problem(spammer.get("/v1/me")) == (401, "unauthenticated")


def test_a_banned_players_address_shows_related_guests_and_makes_no_more(service, admin):
    addresses = "203.0.113.5", "203.0.113.5", "203.0.113.6"
    banned, related, _ = (assert_status(create_guest_at(service, address), 201)["player"] for address in addresses)
    path = f"/v1/admin/players/{banned['id']}"
    assert [account["player"] for account in list_items(admin, f"{path}/related")] == [related]

    assert_status(admin.put(f"{path}/ban", json={"reason": "Spam", "ban_address": True}))

    assert assert_status(create_guest_at(service, addresses[0]), 403)["sanction"]["reason"] == "Spam"
    assert_status(create_guest_at(service, addresses[2]), 201)
    assert list_items(admin, "/v1/players", name=banned["name"]) == []
    with service.connect_to_primary(0) as primary:
        keys = [key for key in primary.scan_iter("*address*") if b"allowance" not in key]
        assert keys and all(primary.ttl(key) > 0 and b"203.0" not in key + primary.dump(key) for key in keys)
    assert_status(admin.delete(f"{path}/ban"))
    assert_status(create_guest_at(service, addresses[0]), 201)


def test_announcements_reach_rooms_and_online_players_until_removed_or_expired(service, admin):
    player = service.create_guest()
    with service.create_client().open_stream("/v1/rooms/bots/stream") as messages:
        next(messages)
        posted = assert_status(admin.post("/v1/admin/announcements", json={"text": "Restart at 19:00"}), 201)
        assert find_event(iterate_events(messages), type="announcement")["announcement"] == posted

    wait_for_notice(player, type="announcement", announcement=posted)
    assert_status(admin.post("/v1/admin/announcements", json={"text": "Brief", "duration_s": 1}), 201)
    wait_until(lambda: list_items(player, "/v1/announcements") == [posted])
    assert_status(admin.delete(f"/v1/admin/announcements/{posted['id']}"), 204)
    wait_for_notice(player, type="announcement_removed", id=posted["id"])
    assert list_items(player, "/v1/announcements") == []


def test_the_load_history_ends_with_the_present_load(service, admin):
    create_forfeited_table(service), service.create_guest().create_table()

    sample = wait_until(lambda: get_json(admin, "/v1/admin/load")["items"])[-1]

    assert sample["waiting_tables"] == get_json(admin, "/v1/admin/stats")["tables"]["waiting"] > 0
    assert sample["players_online"] >= 4 and sample["redis_used_bytes"] > 0
