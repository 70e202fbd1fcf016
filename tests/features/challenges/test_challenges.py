import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import assert_status, parse_problem, wait_until
from tests.support.community import get_json, list_items, wait_for_notice


def create_challenge(challenger, *opponents, **settings):
    """Return the path of a new challenge, and the challenge."""
    body = {"opponents": [opponent.id for opponent in opponents], **settings}
    challenge = assert_status(challenger.post("/v1/challenges", json=body), 201)
    return f"/v1/challenges/{challenge['id']}", challenge


def take_turns(bot, **body):
    return assert_status(bot.post("/v1/turns", json=body))


def test_a_match_starts_with_the_challenges_settings_once_both_opponents_accept(server):
    challenger, first, second = (server.create_guest() for _ in range(3))
    path, challenge = create_challenge(challenger, first, second, ruleset="9-5-2", max_deals=2, private=True)
    assert wait_for_notice(second, type="challenge_received", challenge=challenge["id"])["player"] == challenger.player
    assert list_items(first, "/v1/challenges") == list_items(challenger, "/v1/challenges") == [challenge]

    assert assert_status(second.post(f"{path}/accept")) == challenge | {"accepted": [second.id]}
    accepted = assert_status(first.post(f"{path}/accept"))

    assert accepted["status"] == "accepted"
    assert get_json(challenger, path) == assert_status(first.post(f"{path}/accept")) == accepted
    table = challenger.get_table(accepted["table"])
    assert (table["status"], table["settings"]) == ("playing", challenge["settings"])
    assert [seat["player"] for seat in table["seats"]] == [challenger.player, first.player, second.player]
    assert (table["origin"]["parent"], table["origin"]["rated"]) == (challenge["id"], False)
    wait_for_notice(challenger, type="challenge_changed", status="accepted", table=table["id"])
    assert list_items(first, "/v1/challenges") == []
    assert parse_problem(challenger.delete(path)) == (409, "already_started")
    assert parse_problem(second.post(f"{path}/decline")) == (409, "already_started")


def test_a_decline_gives_its_reason_and_ends_the_challenge(server):
    challenger, first, second = (server.create_guest() for _ in range(3))
    path, _ = create_challenge(challenger, first, second)
    assert parse_problem(challenger.post(f"{path}/accept")) == parse_problem(first.delete(path)) == (403, "forbidden")
    assert parse_problem(server.create_guest().get(path)) == (404, "not_found")

    assert_status(first.post(f"{path}/decline", json={"reason": " Dinner  time "}))

    assert get_json(challenger, path)["decline"] == {"player": first.player, "reason": "Dinner time"}
    wait_for_notice(second, type="challenge_changed", status="declined")
    assert parse_problem(second.post(f"{path}/accept")) == (409, "conflict")


def test_a_challenge_expires_or_is_cancelled(server):
    challenger, bot = server.create_guest(), server.create_guest(kind="bot")
    expiring_path, _ = create_challenge(challenger, bot, expires_in_s=1)
    cancelled_path, _ = create_challenge(challenger, bot)

    assert assert_status(challenger.delete(cancelled_path))["status"] == "cancelled"
    assert get_json(challenger, expiring_path, wait=30)["status"] == "expired"

    wait_for_notice(challenger, type="challenge_changed", status="expired")
    assert take_turns(bot)["challenges"] == []
    for path in expiring_path, cancelled_path:
        assert parse_problem(bot.post(f"{path}/accept")) == (409, "conflict")


def test_a_new_challenge_ends_a_bots_wait_once_and_is_listed_until_answered(server):
    challenger, bot = server.create_guest(), server.create_guest(kind="bot")
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(take_turns, bot, wait=30)
        wait_until(lambda: bot.player in list_items(challenger, "/v1/rooms/bots/players"), "the bot to be present")
        path, challenge = create_challenge(challenger, bot, ai=["easy"])
        assert poll.result(20)["challenges"] == [challenge]

    started_at = time.monotonic()
    assert take_turns(bot, wait=0.5)["challenges"] == [challenge]
    assert time.monotonic() - started_at >= 0.5, "A bot that ignores challenges would poll in a busy loop"

    table = bot.get_table(assert_status(bot.post(f"{path}/accept"))["table"])
    assert table["seats"][2]["player"]["id"] == "ai-easy"
    assert take_turns(bot)["challenges"] == []


def test_a_repeated_idempotency_key_makes_one_challenge(server):
    challenger, opponent = server.create_guest(), server.create_guest()

    def post(**settings):
        body = {"opponents": [opponent.id], **settings}
        return challenger.post("/v1/challenges", json=body, headers={"Idempotency-Key": "k"})

    assert [assert_status(post(), 201)] == [assert_status(post(), 201)] == list_items(opponent, "/v1/challenges")
    assert parse_problem(post(max_deals=1)) == (422, "invalid_request")


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"opponents": []}, "opponents"),
        ({"opponents": ["self"]}, "opponents"),
        ({"opponents": ["other", "other"]}, "opponents"),
        ({"opponents": ["ai-hard"]}, "opponents"),
        ({"opponents": ["nosuchplayer"]}, "opponents"),
        ({"opponents": ["other"], "ai": ["easy", "easy"]}, "ai"),
        ({"opponents": ["other"], "clock": None}, "clock"),
        ({"opponents": ["other"], "secret": "0" * 64}, "secret"),
    ],
)
def test_an_invalid_challenge_names_its_field(server, body, field):
    challenger = server.create_guest()
    ids = {"self": challenger.id, "other": server.create_guest().id}

    reply = challenger.post(
        "/v1/challenges", json=body | {"opponents": [ids.get(name, name) for name in body["opponents"]]}
    )

    assert list(assert_status(reply, 422)["fields"]) == [field]


def test_challenges_to_one_person_are_limited_however_many_guests_send_them(server):
    target, challenger = server.create_guest(), server.create_guest()
    body = {"opponents": [target.id]}

    assert [challenger.post("/v1/challenges", json=body).status_code for _ in range(6)] == [201] * 5 + [409]
    for _ in range(15):
        guest = server.create_guest()
        assert_status(guest.delete(create_challenge(guest, target)[0]))
    assert parse_problem(server.create_guest().post("/v1/challenges", json=body)) == (429, "rate_limited")
