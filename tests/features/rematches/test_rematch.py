from datetime import datetime, timedelta

from tests.support import assert_status, parse_problem
from tests.support.community import create_forfeited_table, find_event, get_json, iterate_events, wait_for_notice


def test_a_rematch_starts_when_all_three_agree(server):
    table, players = create_forfeited_table(server, ruleset="9-5-2", max_deals=4, private=True)
    path = f"/v1/tables/{table['id']}/rematch"
    assert get_json(players[0], path)["status"] == "none"

    with players[1].open_stream("/v1/me/stream") as messages:
        next(messages)
        events = iterate_events(messages)
        offer = assert_status(players[0].post(path))
        expires_at = datetime.fromisoformat(offer.pop("expires_at"))
        assert offer == {
            "status": "offered",
            "agreed": [0],
            "declined": None,
            "withdrawn": False,
            "table": None,
        }
        notice = find_event(events, type="rematch_offered")
        assert notice["player"] == players[0].player
        assert expires_at - datetime.fromisoformat(notice["since"]) == timedelta(minutes=5)
        assert assert_status(players[0].post(path))["agreed"] == [0]
        assert_status(players[1].post(path))
        started = assert_status(players[2].post(path))
        assert find_event(events, table=started["table"])["type"] == "match_started"

    rematch = players[2].get_table(started["table"])
    assert (rematch["status"], rematch["settings"], rematch["you"]) == ("playing", table["settings"], 2)
    assert rematch["origin"] == {"kind": "rematch", "rated": False, "parent": table["id"], "round": None}
    assert rematch["commitment"] != table["commitment"]
    assert assert_status(players[0].post(path)) == started
    assert parse_problem(players[0].delete(path)) == (409, "already_started")
    assert parse_problem(server.create_client().get(path)) == (404, "not_found")


def test_declining_clears_the_offer(server):
    table, players = create_forfeited_table(server)
    path = f"/v1/tables/{table['id']}/rematch"
    assert_status(players[0].post(path)), assert_status(players[1].post(path))

    expected = {"status": "declined", "agreed": [], "declined": 1, "withdrawn": True, "expires_at": None, "table": None}
    assert assert_status(players[1].delete(path)) == assert_status(players[1].delete(path)) == expected

    wait_for_notice(players[0], type="rematch_declined", player=players[1].player)
    assert assert_status(players[2].post(path))["agreed"] == [2]
    assert assert_status(players[0].delete(path)) == expected | {"declined": 0, "withdrawn": False}


def test_the_ai_is_not_asked_and_only_players_of_a_finished_match_may_offer(server):
    guest = server.create_guest()
    table = guest.create_table(ai=["easy", "easy"], clock=None)
    path = f"/v1/tables/{table['id']}/rematch"
    assert parse_problem(guest.post(path)) == (409, "not_finished")
    guest.leave_table(table)

    assert parse_problem(server.create_guest().post(path)) == (403, "not_seated")
    assert guest.get_table(assert_status(guest.post(path))["table"])["status"] == "playing"
