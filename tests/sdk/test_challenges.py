"""`sergeant bot` accepts challenges by a policy, issues them, and shows as online."""

import uuid

from tests.sdk.bot_command import assert_matches_completed, list_tables, run_bot, start_bot, start_bots
from tests.support import assert_status, play_to_end, wait_until
from tests.support.community import get_json, list_items


def challenge_bot(challenger, bot_id, **settings):
    """Return the challenge once the bot has answered it."""
    body = {"opponents": [bot_id], "ai": ["easy"], "max_deals": 1, **settings}
    path = f"/v1/challenges/{assert_status(challenger.post('/v1/challenges', json=body), 201)['id']}"
    wait_until(lambda: get_json(challenger, f"{path}?wait=5")["status"] != "pending", "the bot's answer")
    return get_json(challenger, path)


def test_a_bot_is_online_and_answers_challenges_by_its_policy(server, directory):
    person, friend, stranger = server.create_guest(), server.create_guest(kind="bot"), server.create_guest(kind="bot")
    policy = "--accept=humans", "--accept-from", friend.id, "--accept-ruleset=3-5-8", "--decline-house-rules"
    (bot,), (client,) = start_bots(directory, server, 1, *policy, "--matches=2")
    wait_until(lambda: client.id in [item["id"] for item in list_items(person, "/v1/rooms/bots/players")], "presence")

    def get_reason(challenger, **settings):
        return challenge_bot(challenger, client.id, **settings)["decline"]["reason"]

    assert get_reason(stranger) == "no_bots"
    assert get_reason(person, ruleset="9-5-2") == "ruleset"
    assert get_reason(person, house_rules={"must_beat": True}) == "ruleset"
    assert get_reason(person, clock={"initial_s": 5, "increment_s": 1}) == "too_fast"
    assert get_reason(person, clock={"initial_s": 86400, "increment_s": 0}) == "too_slow"
    table_id = challenge_bot(person, client.id)["table"]
    assert get_reason(friend) == "later"
    play_to_end(person.get_table(table_id), person)
    wait_until(lambda: f"Table {table_id}" in bot.log_path.read_text(), "the bot to see the result")
    play_to_end(friend.get_table(challenge_bot(friend, client.id)["table"]), friend)

    assert bot.wait() == 0, bot.log_path.read_text()
    assert_matches_completed(client, 2)


def test_a_bot_challenges_two_others_by_name_and_by_id(server, directory):
    name = uuid.uuid4().hex[:12]
    bots, clients = start_bots(directory, server, 2, "--accept=bots", "--matches=2")
    assert_status(clients[0].patch("/v1/me", json={"name": name}))
    opponents = "--challenge", name.upper(), "--challenge", clients[1].id

    completed = run_bot(directory, server.url, *opponents, "--matches=2", "--ruleset=5-3-2", "--clock=120+2")

    assert completed.returncode == 0, completed.stderr
    assert [bot.wait() for bot in bots] == [0, 0]
    assert_matches_completed(clients[0], 2)
    for table in list_tables(clients[0]):
        assert [seat["player"]["name"] for seat in table["seats"]][:2] == ["mine", name]
        assert table["settings"]["clock"] == {"initial_s": 120, "increment_s": 2}


def test_a_declined_challenge_is_reported_with_its_reason(server, directory):
    (bot,), (client,) = start_bots(directory, server, 1, "--accept=humans")
    completed = run_bot(directory, server.url, "--challenge", client.id)
    assert bot.stop() == 0
    assert completed.returncode == 1 and "declined the challenge: no_bots" in completed.stderr


def test_a_stopped_bot_cancels_its_challenge(server, directory):
    person = server.create_guest()
    bot = start_bot(directory, server.url, "--challenge", person.id)
    wait_until(lambda: "Challenged" in bot.log_path.read_text(), "the challenge")
    (challenge,) = list_items(person, "/v1/challenges")
    assert bot.stop() == 0
    assert get_json(person, f"/v1/challenges/{challenge['id']}")["status"] == "cancelled"
