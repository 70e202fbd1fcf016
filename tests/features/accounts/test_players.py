import pytest

from sergeant.errors import SergeantError
from sergeant.identity.jobs import SEAT_RENAME_JOB, UNUSED_GUEST_JOB
from sergeant.text import normalize_player_name
from tests.support import Deployment, assert_status, parse_problem, play_to_end, wait_until
from tests.support.community import (
    backdate_last_seen,
    create_forfeited_table,
    find_event,
    get_json,
    iterate_events,
    list_items,
    run_job_now,
    start_quick_match,
)


@pytest.mark.parametrize(
    "name",
    [
        "Zoë",
        "Łucja",
        "李雷",
        "مریم\u200cگل",
        "अनिल",
        "👩‍👩‍👧",
        "Richard Aitken",
        "Hardy",
        "Ai Weiwei",
        "AI",
        "Badminton",
        "Admina",
        "x" * 32,
    ],
)
def test_names_may_be_in_any_script(name):
    assert normalize_player_name(name) == name


@pytest.mark.parametrize(
    "name",
    [
        *("Hard AI", "hard_ai", "Hard Al", "H a r d  A.I.", "Medium AI 2", "EasyAI2", "AI (hard)", "The Hárd AI"),
        *("\u041d\u0430rd \u0391\u0399", "\uff28ard AI", "Ha\u200drd AI", "Deleted player"),
        *(
            "Admin",
            "ADMIN 2",
            "\u0410dm1n",
            "Site administrator",
            "M0derator",
            "\ufffc",
            "\u2800",
            "\U0001d159",
            "\u180e",
        ),
        *("", "   ", "\u3164", "\u200d\u0301", "x" * 33, "e" + "\u0301" * 9),
    ],
)
def test_blank_long_and_reserved_names_are_rejected(name):
    with pytest.raises(SergeantError, match="name: "):
        normalize_player_name(name)


def test_a_player_changes_name(server):
    guest = server.create_guest("  Zoe\u0308\t\u202eB ")
    assert guest.player["name"] == "Zoë B"

    assert assert_status(guest.patch("/v1/me", json={"name": "李雷"})) == guest.player | {"name": "李雷"}
    assert get_json(server.create_client(), f"/v1/players/{guest.id}")["name"] == "李雷"
    assert parse_problem(guest.patch("/v1/me", json={"name": "hard ai"})) == (422, "invalid_request")
    assert parse_problem(guest.post("/v1/players", json={"name": "hard ai"})) == (422, "invalid_request")


def test_revoking_a_token_ends_its_streams_on_another_web_process(tmp_path):
    with Deployment(tmp_path, web_count=2, workers=()) as deployment:
        guest = deployment.create_guest()
        table = guest.create_table()
        issued = assert_status(guest.post("/v1/me/tokens", json={"label": "Phone"}), 201)
        phone = deployment.create_client(issued["token"], url=deployment.urls[1])
        tokens = list_items(phone, "/v1/me/tokens")
        assert [(token["label"], token["current"]) for token in tokens] == [(None, False), ("Phone", True)]

        with (
            phone.open_stream("/v1/me/stream") as notice_stream,
            phone.open_stream(f"/v1/tables/{table['id']}/stream") as table_stream,
        ):
            next(notice_stream), next(table_stream)
            assert_status(guest.delete(f"/v1/me/tokens/{issued['id']}"), 204)
            assert list(notice_stream) == list(table_stream) == []

        assert parse_problem(phone.get("/v1/me")) == (401, "unauthenticated")
        assert parse_problem(guest.delete(f"/v1/me/tokens/{issued['id']}")) == (404, "not_found")
        assert parse_problem(guest.delete(f"/v1/me/tokens/{tokens[0]['id']}")) == (409, "conflict")


def test_a_player_has_at_most_twenty_tokens(server):
    guest = server.create_guest()

    assert [guest.post("/v1/me/tokens").status_code for _ in range(20)] == [201] * 19 + [409]


def test_a_profile_counts_each_public_match_once(server):
    table, players = server.create_seated_table(max_deals=1)
    final_table, player, anonymous = play_to_end(table, *players), players[0], server.create_client()
    path = f"/v1/players/{player.id}"
    won, score = int(0 in final_table["result"]["winners"]), final_table["seats"][0]["score"]
    assert get_json(anonymous, path)["statistics"] == {
        "matches": 1,
        "wins": won,
        "forfeits": 0,
        "deals": 1,
        "score": score,
    }

    forfeited_ids = [
        player.leave_table(player.create_table(ai=["easy", "easy"], private=index == 1))["id"] for index in range(4)
    ]

    profile = get_json(anonymous, path)
    assert profile["statistics"] == {"matches": 4, "wins": won, "forfeits": 3, "deals": 1, "score": score}
    assert (profile["online"], profile["ratings"]) == (True, [])
    assert [table["id"] for table in list_items(anonymous, f"{path}/matches", limit=1)] == [
        forfeited_ids[3],
        forfeited_ids[2],
        forfeited_ids[0],
        final_table["id"],
    ]
    assert len(list_items(player, "/v1/me/tables", status="finished")) == 5
    assert parse_problem(anonymous.get("/v1/players/nobody")) == (404, "not_found")


def test_deletion_erases_the_name_and_preserves_records(server):
    deleted_player, others, anonymous = (
        server.create_guest("Unmistakable"),
        [server.create_guest(), server.create_guest()],
        server.create_client(),
    )
    played = deleted_player.create_table(max_deals=2)
    for other in others:
        other.join_table(played)
    play_to_end(played, deleted_player, *others)
    record = get_json(anonymous, f"/v1/tables/{played['id']}/record")
    running = start_quick_match([deleted_player, *others])
    visited = others[0].create_table()
    deleted_player.join_table(visited), deleted_player.leave_table(visited)
    hosted = deleted_player.create_table()
    assert_status(deleted_player.post("/v1/rooms/main/chat", json={"text": "Goodbye"}), 201)

    assert_status(deleted_player.delete("/v1/me"), 204)

    assert parse_problem(deleted_player.get("/v1/me")) == (401, "unauthenticated")
    assert parse_problem(anonymous.get(f"/v1/players/{deleted_player.id}")) == (404, "not_found")
    paths = [f"/v1/tables/{table_id}/events" for table_id in (played["id"], running, visited["id"])]
    paths += ["/v1/rooms/main/chat", "/v1/rooms/main/events?after=0", "/v1/leaderboards", "/v1/tables"]
    wait_until(
        lambda: not any("Unmistakable" in str(assert_status(anonymous.get(path))) for path in paths), "the name to go"
    )
    record["players"][0]["name"] = "Deleted player"
    assert get_json(anonymous, f"/v1/tables/{played['id']}/record") == record
    assert anonymous.get_table(running)["result"]["reason"] == "left"
    assert parse_problem(anonymous.get(f"/v1/tables/{hosted['id']}")) == (404, "not_found")
    assert parse_problem(others[0].post(f"/v1/tables/{played['id']}/rematch")) == (409, "conflict")


def test_erasure_reaches_the_end_of_a_long_history(server):
    bot = server.create_guest("Prolific", kind="bot")
    oldest, *_ = (bot.create_table(ai=["easy", "easy"], private=True) for _ in range(205))

    assert_status(bot.delete("/v1/me"), 204)

    anonymous = server.create_client()
    wait_until(lambda: "Prolific" not in str(anonymous.get_events(oldest, invite=oldest["invite"])), "the name to go")


def test_only_idle_guests_with_no_match_expire(server):
    unused, recent, (_, (used, *_)) = server.create_guest(), server.create_guest(), create_forfeited_table(server)
    for guest, days in (unused, 31), (recent, 29), (used, 31):
        backdate_last_seen(server, guest, minutes=days * 24 * 60)
        run_job_now(server, UNUSED_GUEST_JOB, guest.id)

    assert [guest.get("/v1/me").status_code for guest in (unused, recent, used)] == [401, 200, 200]


def test_a_rename_shows_at_waiting_and_live_tables_and_their_streams_but_not_at_finished_ones(server):
    bot, spectator = server.create_guest("Before", kind="bot"), server.create_client()
    finished = bot.leave_table(bot.create_table(ai=["easy", "easy"]))
    oldest, *_, waiting = (bot.create_table() for _ in range(22))
    live = bot.wait_for_turn(bot.create_table(ai=["easy", "easy"]))

    def get_name(table):
        return table["seats"][0]["player"]["name"]

    with spectator.open_stream(f"/v1/tables/{live['id']}/stream?after={live['version']}") as messages:
        next(messages)
        assert_status(bot.patch("/v1/me", json={"name": "After"}))
        assert [get_name(spectator.get_table(table)) for table in (live, waiting, finished)] == [
            "After",
            "After",
            "Before",
        ]
        assert get_name(next(messages).data["table"]) == "After"

    assert bot.make_random_move(live)["version"] > live["version"]
    run_job_now(server, SEAT_RENAME_JOB, bot.id)
    assert get_name(spectator.get_table(oldest)) == "After"


def test_search_ignores_case_and_accents_and_filters_by_kind_and_presence(server):
    person, bot, offline = (
        server.create_guest(name, kind)
        for name, kind in (
            ("\u0141ucja \u017b\u00f3\u0142\u0107", "human"),
            ("lucja zolc 2", "bot"),
            ("LUCJA ZOLC 3", "bot"),
        )
    )
    backdate_last_seen(server, offline, minutes=2)
    anonymous = server.create_client()

    def search(**params):
        return [player["id"] for player in list_items(anonymous, "/v1/players", **params)]

    for typed in " lucja  ZOL", "\u0141UCJA Z\u0307O\u0301":
        assert search(name=typed, limit=1) == [person.id, bot.id, offline.id]
    assert search(name="lucja", kind="bot", online="true") == [bot.id]
    assert search(name="lucja", online="false") == [offline.id]
    assert {person.id, bot.id, offline.id}.intersection(search(kind="bot", online="true", limit=7)) == {bot.id}
    assert search(name="hard", kind="ai") == ["ai-hard"]


def test_a_block_hides_chat_and_stops_challenges_joins_and_rematches_until_it_is_lifted(server):
    finished, (blocker, blocked, other) = create_forfeited_table(server)
    waiting, challenge_body = blocker.create_table(), {"opponents": [blocker.id]}
    challenge = assert_status(blocked.post("/v1/challenges", json=challenge_body), 201)
    table_chat = f"/v1/tables/{finished['id']}/chat"

    with blocker.open_stream("/v1/rooms/main/stream") as room, blocker.open_stream(f"{table_chat}/stream") as table:
        next(room), next(table)
        assert_status(blocker.put(f"/v1/me/blocks/{blocked.id}"), 204)
        for path, messages in ("/v1/rooms/main/chat", room), (table_chat, table):
            hidden, shown = (assert_status(author.post(path, json={"text": "Hi"}), 201) for author in (blocked, other))
            assert find_event(iterate_events(messages), type="chat")["message"] == shown
            assert hidden not in list_items(blocker, path) and hidden in list_items(other, path)

    assert list_items(blocker, "/v1/me/blocks") == [blocked.player]
    assert get_json(blocked, f"/v1/challenges/{challenge['id']}")["status"] == "declined"
    for path, body in (
        ("/v1/challenges", challenge_body),
        (f"/v1/tables/{waiting['id']}/seats", {}),
        (f"/v1/tables/{finished['id']}/rematch", {}),
    ):
        assert parse_problem(blocked.post(path, json=body)) == (403, "forbidden")
    assert_status(blocker.delete(f"/v1/me/blocks/{blocked.id}"), 204)
    assert blocked.join_table(waiting)["you"] == 1
