"""When a person's timed match starts, nothing else seats them without a new act of theirs."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.support import Deployment, assert_status, wait_until
from tests.support.community import create_forfeited_table, get_json, list_items, start_quick_match, wait_for_notice

_initial_times_s = count(5000)


def create_unique_preferences():
    return {"clock": {"initial_s": next(_initial_times_s), "increment_s": 0}}


def make_every_offer(server, finished_table, player, others):
    """Leave one step missing from each kind of offer, and return the functions that take it."""
    preferences, rematch_path = create_unique_preferences(), f"/v1/tables/{finished_table['id']}/rematch"
    joiner, opponent, *queued = (server.create_guest() for _ in range(4))
    hosted = player.create_table(ai=["easy"])
    challenge = assert_status(player.post("/v1/challenges", json={"opponents": [opponent.id]}), 201)
    for agreeing in player, others[0]:
        assert_status(agreeing.post(rematch_path))
    for waiting in player, queued[0]:
        assert_status(waiting.post("/v1/matchmaking", json=preferences), 201)
    return [
        lambda: joiner.post(f"/v1/tables/{hosted['id']}/seats"),
        lambda: opponent.post(f"/v1/challenges/{challenge['id']}/accept"),
        lambda: others[1].post(rematch_path),
        lambda: queued[1].post("/v1/matchmaking", json=preferences),
    ]


def list_playing_ids(player):
    return [table["id"] for table in list_items(player, "/v1/me/tables", status="playing")]


def wait_for_all_offers_to_end(player):
    def has_offers():
        is_queued = get_json(player, "/v1/matchmaking")["status"] == "waiting"
        return (
            is_queued or list_items(player, "/v1/challenges") or list_items(player, "/v1/me/tables", status="waiting")
        )

    wait_until(lambda: not has_offers(), "the offers to end")


def test_starting_a_timed_match_withdraws_every_offer_with_a_notice(server):
    finished, (player, *others) = create_forfeited_table(server)
    final_steps = make_every_offer(server, finished, player, others)

    started = player.create_table(ai=["easy", "easy"])

    wait_for_notice(player, type="seat_freed", reason="playing")
    wait_for_notice(player, type="queue_changed", status="lapsed")
    wait_for_notice(player, type="challenge_changed", status="lapsed")
    wait_for_notice(player, type="rematch_lapsed", table=finished["id"])
    for take_step in final_steps:
        take_step()
    assert list_playing_ids(player) == [started["id"]]


@pytest.mark.parametrize("attempt", range(4))
def test_of_offers_that_are_taken_up_at_once_exactly_one_starts(server, attempt):
    finished, (player, *others) = create_forfeited_table(server)
    final_steps = make_every_offer(server, finished, player, others)

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda take_step: take_step(), final_steps[attempt:] + final_steps[:attempt]))

    assert all(reply.status_code < 500 for reply in replies)
    wait_for_all_offers_to_end(player)
    assert len(wait_until(lambda: list_playing_ids(player))) == 1


def test_offers_lapse_before_any_worker_withdraws_them(tmp_path):
    with Deployment(tmp_path, workers=()) as deployment:
        finished, (player, *others) = create_forfeited_table(deployment)
        join, accept, agree, _ = make_every_offer(deployment, finished, player, others)
        banned, joiner = deployment.create_guest(), deployment.create_guest()
        banned_table = banned.create_table(ai=["easy"])
        assert_status(deployment.create_admin_client().put(f"/v1/admin/players/{banned.id}/ban"))

        started = player.create_table(ai=["easy", "easy"])

        assert [assert_status(step())["status"] for step in (join, accept, agree)] == ["waiting", "lapsed", "none"]
        assert list_playing_ids(player) == [started["id"]]
        wait_for_notice(player, type="seat_freed", reason="playing")
        assert joiner.join_table(banned_table)["status"] == "waiting"


def test_a_quick_match_frees_a_persons_waiting_seat_and_not_a_bots(server):
    players = [server.create_guest(kind=kind) for kind in ("human", "bot", "bot")]
    tables = [player.create_table(ai=["easy"]) for player in players[:2]]

    start_quick_match(players, with_bots=True, **create_unique_preferences())

    wait_for_notice(players[0], type="seat_freed", table=tables[0]["id"])
    assert server.create_guest().join_table(tables[1])["status"] == "playing"


def test_an_untimed_match_withdraws_nothing_and_a_later_offer_stands(server):
    player = server.create_guest()
    player.create_table(ai=["easy", "easy"])
    later = player.create_table(ai=["easy"])

    player.create_table(ai=["easy", "easy"], clock=None)

    assert server.create_guest().join_table(later)["status"] == "playing"


def test_a_person_in_a_timed_match_sits_out_a_round_and_the_others_offers_lapse(server):
    busy, free = server.create_guest(), server.create_guest()
    config = {"name": "Cup", "rounds": 1, "deals_per_round": 1}
    path = f"/v1/tournaments/{assert_status(free.post('/v1/tournaments', json=config), 201)['id']}"
    for player in busy, free:
        assert_status(player.post(f"{path}/entries"), 201)
    playing, waiting = busy.create_table(ai=["easy", "easy"]), free.create_table()

    assert_status(free.post(f"{path}/start"))

    wait_for_notice(free, type="match_started")
    wait_for_notice(free, type="seat_freed", table=waiting["id"])
    wait_for_notice(busy, type="round_skipped", round=1)
    assert list_playing_ids(busy) == [playing["id"]]


@pytest.mark.parametrize("removal", ["ban", "deletion"])
def test_a_removed_players_seats_and_challenges_are_withdrawn(server, removal):
    player, other = server.create_guest(kind="bot"), server.create_guest()
    table = other.join_table(player.create_table())
    assert_status(other.post("/v1/challenges", json={"opponents": [player.id]}), 201)

    if removal == "ban":
        assert_status(server.create_admin_client().put(f"/v1/admin/players/{player.id}/ban"))
    else:
        assert_status(player.delete("/v1/me"), 204)

    wait_for_notice(other, type="challenge_changed", status="lapsed")
    assert other.wait_for_table(table, lambda latest: latest["seats"][0]["player"] is None)["host"] == 1
