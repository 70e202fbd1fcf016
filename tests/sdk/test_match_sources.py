"""`sergeant bot` in quick matches and tournaments."""

import re

from tests.sdk.bot_command import (
    assert_matches_completed,
    list_tables,
    read_saved_token,
    run_bot,
    start_bot,
    start_bots,
)
from tests.support import assert_status, wait_until


def test_three_bots_meet_in_quick_matches(server, directory):
    bots, clients = start_bots(directory, server, 3, "--quick", "--matches", 2, "--ruleset", "sergeant-major")
    assert [bot.wait() for bot in bots] == [0, 0, 0], bots[0].log_path.read_text()
    assert_matches_completed(clients[0], 2)
    for table in list_tables(clients[0]):
        assert (table["origin"]["kind"], table["origin"]["rated"]) == ("quick", True)
        assert {seat["player"]["id"] for seat in table["seats"]} == {client.id for client in clients}


def test_ai_after_fills_a_quick_match(server, directory):
    completed = run_bot(directory, server.url, "--quick", "--ai-after", 0, "--ruleset", "9-5-2", player="random")
    assert completed.returncode == 0, completed.stderr
    (table,) = list_tables(server.create_client(read_saved_token(directory)))
    assert (table["origin"]["kind"], table["status"]) == ("quick", "finished")


def test_a_stopped_bot_leaves_the_queue(server, directory):
    (bot,), (client,) = start_bots(directory, server, 1, "--quick", "--ruleset", "sergeant-major")
    wait_until(lambda: "Queued" in bot.log_path.read_text(), "the bot to queue")
    assert bot.stop() == 0
    assert assert_status(client.get("/v1/matchmaking"))["status"] == "cancelled"


def create_tournament(organiser):
    plan = {"name": "Bots' cup", "rounds": 2, "deals_per_round": 1, "ai": "easy"}
    tournament = assert_status(organiser.post("/v1/tournaments", json=plan), 201)
    return tournament["id"], f"/v1/tournaments/{tournament['id']}"


def test_bots_play_a_tournament_through_a_restart(server, directory):
    organiser = server.create_guest()
    tournament_id, path = create_tournament(organiser)
    bots, clients = start_bots(directory, server, 4, "--tournament", tournament_id)
    wait_until(lambda: assert_status(organiser.get(path))["entrants"] == 4, "the entries")
    bots[0].kill()
    assert_status(organiser.post(f"{path}/start"))
    bots[0].start()

    assert [bot.wait() for bot in bots] == [0] * 4, bots[0].log_path.read_text()
    for client in clients:
        assert_matches_completed(client, 2)
    reported = sorted(map(int, re.findall(r"Rank (\d) of 4", bots[0].log_path.read_text())))
    assert reported == [row["rank"] for row in assert_status(organiser.get(path))["standings"]]


def test_a_bot_stops_waiting_for_a_cancelled_tournament(server, directory):
    organiser = server.create_guest()
    tournament_id, path = create_tournament(organiser)
    bot = start_bot(directory, server.url, "--tournament", f"{server.url}/tournaments/{tournament_id}")
    wait_until(lambda: assert_status(organiser.get(path))["entrants"], "the entry")
    assert_status(organiser.post(f"{path}/cancel"))
    assert bot.wait() == 0
    assert "cancelled" in bot.log_path.read_text()
