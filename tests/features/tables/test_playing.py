import hashlib

import pytest

from tests.rules.matches import load_vectors
from tests.support import assert_status, parse_problem, play_to_end, play_until

VECTORS = load_vectors("matches")


def list_all_events(client, table, **params):
    events, more = [], True
    while more:
        update = client.get_events(table, after=len(events), **params)
        events += update["events"]
        more = update["more"]
    return events


@pytest.mark.parametrize(
    ("ruleset", "levels"),
    [
        ("3-5-8", ["easy", "hard"]),
        ("sergeant-major", ["medium", "easy"]),
        ("9-5-2", ["hard", "medium"]),
        ("5-3-2", ["hard", "easy"]),
        ("3-5-8-contracts", ["medium", "hard"]),
    ],
)
def test_a_guest_plays_a_match_against_the_ai(server, ruleset, levels):
    guest = server.create_guest()
    table = guest.create_table(ruleset=ruleset, ai=levels, max_deals=2)
    assert (table["status"], table["you"]) == ("playing", 0)

    finished = play_to_end(table, guest)

    assert finished["result"]["reason"] in ("deal_limit", "twelve_tricks", "target_score")
    assert sum(seat["score"] for seat in finished["seats"]) == 0
    assert (finished["deal"], finished["turn"], finished["deadline"], finished["waiting_for"]) == (None, None, None, [])


def test_a_record_agrees_with_the_events_and_the_scored_deals(server):
    table, players = server.create_seated_table(ruleset="sergeant-major", max_deals=3)
    path = f"/v1/tables/{table['id']}"
    assert parse_problem(players[0].get(f"{path}/record")) == (409, "not_finished")

    finished = play_to_end(table, *players)

    record = assert_status(server.create_client().get(f"{path}/record"))
    events = list_all_events(players[1], table)
    scored_deals = assert_status(server.create_client().get(f"{path}/deals"))["items"]
    assert hashlib.sha256(record["secret"].encode()).hexdigest() == table["commitment"]
    assert [event["seq"] for event in events] == list(range(1, finished["version"] + 1))
    assert [deal["hands"][1] for deal in record["deals"]] == [
        event["hand"] for event in events if event["type"] == "deal_started"
    ]
    assert [action["card"] for action in record["actions"] if action["type"] == "play"] == [
        event["card"] for event in events if "card" in event
    ]
    assert [{field: deal[field] for field in scored_deals[0]} for deal in record["deals"]] == scored_deals
    assert (scored_deals[-1], record["result"], record["unfinished_deal"]) == (
        finished["last_deal"],
        finished["result"],
        None,
    )


def test_a_chosen_secret_deals_the_known_cards(server):
    vector = VECTORS[0]
    table = server.create_guest().create_table(ai=["easy", "easy"], secret=vector["secret"].upper(), clock=None)

    assert table["commitment"] == vector["commitment"]
    assert table["deal"]["hand"] == vector["steps"][0]["deal_as_seen"][0]["hand"]
    assert [seat["time_left_ms"] for seat in table["seats"]] == [None] * 3


def test_cards_may_be_typed_in_any_case_and_with_10(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda view: view["turn"]["type"] == "trump")
    assert players[table["you"]].answer_turn(table, type="trump", suit="h")["deal"]["trump"] == "H"

    def list_playable_tens(table):
        return [card for card in table["turn"].get("cards", []) if card[0] == "T" and table["turn"]["type"] == "play"]

    table = play_until(table, players, list_playable_tens)
    after = players[table["you"]].answer_turn(table, type="play", card="10" + list_playable_tens(table)[0][1].lower())
    assert list_playable_tens(table)[0] not in after["deal"]["hand"]


def test_a_spectator_sees_no_hidden_card(server):
    table, players = server.create_seated_table()
    play_until(table, players, lambda view: view["turn"]["type"] == "play")

    update = server.create_client().get_events(table)

    deal = update["table"]["deal"]
    assert (deal["hand"], deal["discards"], deal["talon"], update["table"]["turn"]) == ([], [], [], None)
    hidden = [event[field] for event in update["events"] for field in ("hand", "cards") if field in event]
    assert hidden == [None] * 3


def test_leaving_forfeits_and_the_deal_is_not_scored(server):
    table, players = server.create_seated_table()
    path = f"/v1/tables/{table['id']}"
    assert parse_problem(players[1].delete(f"{path}/seats/me?only_if=waiting")) == (409, "already_started")

    finished = players[1].leave_table(table)

    assert finished["result"] == {"reason": "left", "winners": [0, 2], "forfeited": 1}
    assert players[0].leave_table(table)["result"] == finished["result"]
    record = assert_status(players[0].get(f"{path}/record"))
    assert (record["deals"], record["unfinished_deal"]["hands"][0]) == ([], table["deal"]["hand"])


def test_a_claim_that_both_accept_takes_the_rest(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda view: view["turn"]["type"] == "play")
    claimant = table["you"]
    claimed = players[claimant].answer_turn(table, type="claim")
    assert server.create_client().get_table(table)["deal"]["shown"][claimant] == table["deal"]["hand"]

    for seat in claimed["waiting_for"]:
        finished = players[seat].answer_turn(players[seat].get_table(table), type="vote", accept=True)

    assert finished["result"] == {"reason": "twelve_tricks", "winners": [claimant], "forfeited": None}
    assert (finished["last_deal"]["taken"][claimant], finished["last_deal"]["last_trick"]) == (16, None)


def test_the_ai_objects_to_an_unsound_claim(server):
    guest = server.create_guest()
    table = guest.create_table(ai=["easy", "hard"], secret=VECTORS[0]["secret"])
    table = play_until(table, [guest], lambda view: view["turn"]["type"] == "play")
    guest.answer_turn(table, type="claim")

    next_turn = guest.wait_for_turn(table)

    assert next_turn["turn"]["can_claim"] is False
    assert guest.get_events(table, after=table["version"])["events"][-1]["outcome"] == "refused"


def test_rule_sets_are_data(server):
    page = assert_status(server.create_client().get("/v1/rulesets", params={"limit": 2}))
    last_page = assert_status(server.create_client().get("/v1/rulesets", params={"cursor": page["next"]}))

    assert [ruleset["id"] for ruleset in page["items"] + last_page["items"]] == [
        "3-5-8",
        "sergeant-major",
        "9-5-2",
        "5-3-2",
        "3-5-8-contracts",
    ]
    assert (last_page["items"][0]["targets"], last_page["next"]) == ([9, 5, 2], None)
