from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from tests.features.tournaments.driver import TournamentDriver, get_standings_column
from tests.support import Deployment, assert_status, parse_problem, play_to_end, play_until, wait_until
from tests.support.community import backdate_last_seen, get_json, list_items, wait_for_notice

CONFIG = {"name": "Plain", "rounds": 2, "deals_per_round": 1}


def create_guests(server, count, kind="bot"):
    return [server.create_guest(kind=kind) for _ in range(count)]


def collect_seated_ids(tables):
    return {player["id"] for table in tables for player in table["players"] if player["kind"] != "ai"}


def test_a_tournament_finishes_though_its_worker_is_killed_between_rounds(tmp_path):
    with Deployment(tmp_path, cluster=True) as deployment:
        tournament = TournamentDriver(deployment, create_guests(deployment, 7), rounds=3)
        assert tournament.start()["status"] == "playing"
        first, *rest = tournament.wait_for_tables(1)
        for table in rest:
            play_to_end(table, *tournament.get_players(table))
        deployment.kill("background")
        play_to_end(first, *tournament.get_players(first))
        deployment.start()
        tournament.play_round(2)
        deployment.kill("background", "scheduler")
        deployment.start()
        tournament.play_round(3)

        final = tournament.wait_until_ended()
        tables = [table for number in (1, 2, 3) for table in tournament.wait_for_tables(number)]
        points_by_player = Counter()
        for table in tables:
            assert sum(table["points"]) == 3
            points_by_player.update(
                {player["id"]: item for player, item in zip(table["players"], table["points"], strict=True)}
            )
        assert (final["status"], final["round"], len(tables)) == ("finished", 3, 9)
        assert get_standings_column(final, "points") == {
            player_id: points_by_player[player_id] for player_id in tournament.players
        }
        assert list(get_standings_column(final, "points").values()) == sorted(
            get_standings_column(final, "points").values(), reverse=True
        )
        assert [len(list_items(player, "/v1/me/tables")) for player in tournament.players.values()] == [3] * 7


def test_a_table_reaches_its_players_and_standings_are_live(server):
    tournament = TournamentDriver(server, create_guests(server, 6))
    with tournament.spectator.open_stream(f"{tournament.path}/stream") as messages:
        assert next(messages).data["status"] == "waiting"
        tournament.start()
        top, other = tournament.wait_for_tables(1)
        dealer = tournament.get_players(top)[0]
        assert wait_for_notice(dealer, type="match_started", table=top["id"])["origin"]["parent"] == tournament.id
        assert [table["id"] for table in assert_status(dealer.post("/v1/turns"))["tables"]] == [top["id"]]
        assert get_json(dealer, tournament.path)["you"] == {
            "status": "active",
            "table": top["id"],
            "sitting_out": False,
        }

        dealer.leave_table(top)
        live = next(message.data for message in messages if any(get_standings_column(message.data, "played").values()))
        assert [
            get_standings_column(live, "points")[player.id]
            for player in tournament.get_players(top) + tournament.get_players(other)
        ] == [
            0,
            1.5,
            1.5,
            0,
            0,
            0,
        ]

        tournament.get_players(other)[0].leave_table(other)
        last = list(messages)[-1]
    assert last.data["status"] == "finished"
    assert tournament.spectator.get(f"{tournament.path}/stream", headers={"Last-Event-ID": last.id}).status_code == 204
    assert tournament.id in [
        item["id"] for item in list_items(tournament.spectator, "/v1/tournaments", status="finished")
    ]


def test_a_tournament_starts_at_its_time_or_is_cancelled_without_entries(server):
    player, start_time = server.create_guest(), datetime.now(UTC) + timedelta(seconds=4)
    empty = TournamentDriver(server, [], starts_at=start_time.isoformat())
    cancelled = empty.wait_until_ended()
    assert (cancelled["status"], cancelled["cancellation"]["reason"]) == ("cancelled", "no_players")

    tournament = TournamentDriver(server, [player], starts_at=(datetime.now(UTC) + timedelta(seconds=5)).isoformat())

    assert [item["kind"] for item in tournament.wait_for_tables(1)[0]["players"]].count("ai") == 2
    assert (
        player.get_table(tournament.wait_for_tables(1)[0])["created_at"]
        >= get_json(player, tournament.path)["starts_at"]
    )
    for invalid_time in (start_time - timedelta(days=1), start_time + timedelta(days=31)):
        response = player.post("/v1/tournaments", json=CONFIG | {"starts_at": invalid_time.isoformat()})
        assert parse_problem(response) == (422, "invalid_request")


def test_late_entry_withdrawal_and_absence(server):
    remaining, withdrawing, absent, late = create_guests(server, 4)
    tournament = TournamentDriver(server, [remaining, withdrawing, absent], rounds=2)
    backdate_last_seen(server, absent, minutes=6)
    tournament.start()
    assert collect_seated_ids(tournament.wait_for_tables(1)) == {remaining.id, withdrawing.id}

    tournament.enter(late), tournament.enter(absent)
    is_sitting_out = [get_json(player, tournament.path)["you"]["sitting_out"] for player in (remaining, absent, late)]
    assert is_sitting_out == [False, True, True]
    assert assert_status(withdrawing.delete(f"{tournament.path}/entries/me"))["status"] == "withdrawn"
    backdate_last_seen(server, absent, minutes=-6)
    tournament.play_round(1)

    assert collect_seated_ids(tournament.wait_for_tables(2)) == {remaining.id, absent.id, late.id}
    assert parse_problem(server.create_guest().post(f"{tournament.path}/entries")) == (409, "already_started")
    tournament.play_round(2)
    assert get_standings_column(tournament.wait_until_ended(), "played") == {
        remaining.id: 2,
        withdrawing.id: 1,
        absent.id: 1,
        late.id: 1,
    }


def test_a_no_show_scores_nothing_and_is_withdrawn(server):
    tournament = TournamentDriver(server, create_guests(server, 3), rounds=2, clock={"initial_s": 1, "increment_s": 0})
    tournament.start()
    dealer, *others = tournament.get_players(tournament.wait_for_tables(1)[0])

    assert collect_seated_ids(tournament.wait_for_tables(2)) == {player.id for player in others}
    wait_for_notice(dealer, type="entry_changed", tournament=tournament.id, status="withdrawn")
    assert get_standings_column(tournament.wait_until_ended(), "points")[dealer.id] == 0


def test_the_organiser_approves_and_removes_entries(server):
    approved, removed, pending = create_guests(server, 3, "human")
    tournament = TournamentDriver(
        server, [approved, removed], entry="approval", players="humans", late_entry=False, rounds=2
    )
    entries = f"{tournament.path}/entries"
    assert tournament.enter(pending)["status"] == "pending"
    assert get_json(pending, tournament.path)["applicants"] == 3
    assert parse_problem(server.create_guest(kind="bot").post(entries)) == (403, "forbidden")
    assert parse_problem(tournament.organiser.post(f"{tournament.path}/start")) == (409, "conflict")
    for response in approved.post(f"{entries}/{approved.id}/approve"), approved.delete(f"{entries}/{pending.id}"):
        assert parse_problem(response) == (403, "forbidden")

    assert_status(tournament.organiser.post(f"{entries}/{approved.id}/approve"))
    assert_status(tournament.organiser.delete(f"{entries}/{removed.id}"))

    wait_for_notice(approved, type="entry_changed", status="active")
    assert [entry["status"] for entry in list_items(approved, entries)] == ["active", "removed", "pending"]
    assert parse_problem(removed.post(entries)) == (403, "forbidden")
    assert parse_problem(approved.post(f"{tournament.path}/start")) == (403, "forbidden")
    tournament.start()
    assert collect_seated_ids(tournament.wait_for_tables(1)) == {approved.id}
    assert parse_problem(server.create_guest().post(entries)) == (409, "already_started")
    assert_status(tournament.organiser.post(f"{tournament.path}/cancel"))


def test_cancelling_aborts_the_matches_in_progress(server):
    tournament = TournamentDriver(server, create_guests(server, 3), rounds=2)
    tournament.start()
    (table,) = tournament.wait_for_tables(1)
    assert parse_problem(tournament.get_players(table)[0].post(f"{tournament.path}/cancel")) == (403, "forbidden")

    cancelled = assert_status(tournament.organiser.post(f"{tournament.path}/cancel"))

    assert (cancelled["status"], cancelled["cancellation"]["reason"]) == ("cancelled", "organiser")
    assert tournament.spectator.wait_for_table(table, lambda table: table["result"])["result"]["reason"] == "aborted"
    assert tournament.spectator.get_events(table)["events"][-1]["at"] >= cancelled["cancellation"]["at"]


def test_the_first_cancellation_is_the_one_that_is_reported(server):
    tournament = TournamentDriver(server, [])
    assert get_json(tournament.spectator, tournament.path)["cancellation"] is None
    assert_status(server.create_admin_client().post(f"/v1/admin/tournaments/{tournament.id}/cancel"))
    assert assert_status(tournament.organiser.post(f"{tournament.path}/cancel"))["cancellation"]["reason"] == "admin"


def test_concurrent_entries_are_all_stored(server):
    tournament, players = TournamentDriver(server, []), create_guests(server, 40)

    with ThreadPoolExecutor(40) as pool:
        list(pool.map(tournament.enter, players))

    assert set(get_standings_column(get_json(tournament.spectator, tournament.path), "rank")) == {
        player.id for player in players
    }


def test_a_repeat_with_its_key_creates_one_tournament(server):
    guest, headers = server.create_guest(), {"Idempotency-Key": "k"}
    created = assert_status(guest.post("/v1/tournaments", json=CONFIG, headers=headers), 201)

    assert assert_status(guest.post("/v1/tournaments", json=CONFIG, headers=headers), 201) == created
    assert parse_problem(guest.post("/v1/tournaments", json=CONFIG | {"rounds": 3}, headers=headers)) == (
        422,
        "invalid_request",
    )
    assert parse_problem(guest.get("/v1/tournaments/nothing")) == (404, "not_found")


def test_a_duplicate_tournament_needs_approval_by_default(server):
    player = server.create_guest()

    assert TournamentDriver(server, [], duplicate=True).enter(player)["status"] == "pending"
    assert TournamentDriver(server, []).enter(player)["status"] != "pending"


def test_a_start_time_without_an_offset_is_rejected_with_an_example(server):
    body = {"name": "Cup", "rounds": 1, "deals_per_round": 1, "starts_at": "2027-01-09 18:00"}

    response = server.create_guest().post("/v1/tournaments", json=body)

    assert parse_problem(response) == (422, "invalid_request")
    assert "2027-01-09T18:00:00+01:00" in response.json()["fields"]["starts_at"][0]


def test_a_duplicate_round_is_embargoed_until_it_ends(server):
    tournament = TournamentDriver(server, create_guests(server, 6), duplicate=True, entry="open", deals_per_round=2)
    start = get_json(tournament.spectator, "/v1/rooms/bots/events")["last"]
    tournament.start()
    early, slow = tournament.wait_for_tables(1)
    views = [[player.get_table(table) for player in tournament.get_players(table)] for table in (early, slow)]
    assert [view["deal"]["hand"] for view in views[0]] == [view["deal"]["hand"] for view in views[1]]
    play_to_end(early, *tournament.get_players(early))
    play_until(slow, tournament.get_players(slow), lambda table: table["deal"]["number"] == 2)
    wait_until(lambda: tournament.wait_for_tables(1)[0]["finished"])

    early_player, slow_player, path = (
        tournament.get_players(early)[0],
        tournament.get_players(slow)[1],
        f"/v1/tables/{early['id']}",
    )
    for client in (tournament.spectator, slow_player, tournament.organiser):
        for suffix in ("", "/events", "/stream", "/deals", "/chat", "/chat/events", "/chat/stream", "/rematch"):
            assert parse_problem(client.get(path + suffix)) == (403, "forbidden")
    assert parse_problem(early_player.get(f"/v1/tables/{slow['id']}")) == (403, "forbidden")
    for client in (early_player, slow_player, tournament.spectator):
        for suffix in ("/record", "/analysis"):
            assert parse_problem(client.get(path + suffix)) == (409, "not_finished")
    for listing in ("/v1/tables", f"/v1/players/{early_player.id}/matches", f"/v1/rooms/bots/events?after={start}"):
        assert early["id"] not in str(assert_status(slow_player.get(listing)))
    assert get_json(slow_player, f"/v1/players/{early_player.id}")["statistics"]["matches"] == 0
    assert (
        tournament.wait_for_tables(1)[0]["scores"],
        set(get_standings_column(get_json(slow_player, tournament.path), "played").values()),
    ) == (None, {0})

    play_to_end(slow, *tournament.get_players(slow))

    final, records = (
        tournament.wait_until_ended(),
        [get_json(tournament.spectator, f"/v1/tables/{table['id']}/record") for table in (early, slow)],
    )
    assert records[0]["secret"] == records[1]["secret"]
    assert [sum(deal["taken"]) for record in records for deal in record["deals"]] == [16] * 4
    for player, score, other in zip(
        tournament.get_players(early), records[0]["scores"], records[1]["scores"], strict=True
    ):
        assert get_standings_column(final, "points")[player.id] == 1 + (score > other) - (score < other)
    assert [table["id"] for table in list_items(slow_player, f"/v1/players/{early_player.id}/matches")] == [early["id"]]
    assert get_json(slow_player, f"/v1/players/{early_player.id}")["statistics"]["matches"] == 1


def test_a_deleted_entrant_shows_as_withdrawn_before_any_pairing(server):
    remaining, deleted = create_guests(server, 2)
    tournament = TournamentDriver(server, [remaining, deleted])

    assert_status(deleted.delete("/v1/me"), 204)

    wait_until(lambda: get_json(tournament.spectator, tournament.path)["entrants"] == 1, "the entrant to go")
    assert [row["player"]["id"] for row in get_json(tournament.spectator, tournament.path)["standings"]] == [
        remaining.id
    ]
