"""5-3-2, contracts and house rules, through the API."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from sergeant.features.tables.store import table_store
from sergeant.sdk.records import InvalidRecordError, parse_record
from sergeant.sdk.verify import verify_record
from sergeant.storage.redis.documents import encode_document
from sergeant.storage.redis.shards import get_shard
from tests.features.coaching.test_coaching import create_practice_table, request_hint, wait_for_analysis
from tests.features.tournaments.driver import TournamentDriver
from tests.rules.matches import load_vectors
from tests.support import assert_status, parse_problem, play_to_end, play_until, wait_until
from tests.support.community import create_forfeited_table, get_json, list_items, start_quick_match

VARIANTS = load_vectors("variants")


def find_vector(ruleset_id, *topics):
    return next(item for item in VARIANTS if item["ruleset"] == ruleset_id and set(topics) <= set(item["covers"]))


def start_vector(server, vector):
    """Seat three players at the table of `vector`. The API takes a secret only with AI seats, so it is set in Redis."""
    players = [server.create_guest(kind="bot") for _ in range(3)]
    table = players[0].create_table(**{name: vector[name] for name in ("ruleset", "house_rules", "max_deals")})
    key = table_store.get_table_key(table["id"])
    with server.connect_to_primary(get_shard(table["id"])) as primary:
        stored = table_store.decode_table(primary.get(key))
        match = replace(stored.table.match, config=replace(stored.table.match.config, secret=vector["secret"]))
        primary.set(key, encode_document(replace(stored, table=replace(stored.table, match=match))))
    for player in players[1:]:
        player.join_table(table)
    return table, players


def get_record(server, table):
    return get_json(server.create_client(), f"/v1/tables/{table['id']}/record")


@pytest.mark.parametrize(
    "vector",
    [
        find_vector("5-3-2", "two up", "no-trump"),
        find_vector("3-5-8-contracts", "misere", "must_beat=true"),
        find_vector("9-5-2", "shown card discarded"),
    ],
    ids=lambda vector: vector["ruleset"],
)
def test_a_worked_variant_is_reproduced_and_its_record_verifies(server, vector):
    table, players = start_vector(server, vector)
    viewers = [*players, server.create_client()]

    for step in vector["steps"]:
        view = players[step["seat"]].get_table(table)
        assert view["turn"] == {"id": view["turn"]["id"], **step["asked"]}
        players[step["seat"]].answer_turn(view, **step["action"])
        if "deal_as_seen" in step:
            assert [viewer.get_table(table)["deal"] for viewer in viewers] == step["deal_as_seen"]

    record = get_record(server, table)
    assert list_items(viewers[3], f"/v1/tables/{table['id']}/deals") == vector["deals"]
    assert (record["scores"], record["result"]) == (vector["scores"], {**vector["result"], "forfeited": None})
    assert vector["house_rules"].items() <= record["settings"]["rules"].items()
    for deal in record["deals"]:
        sign = -1 if deal["contract"] == "M" else 1
        assert deal["results"] == [sign * (deal["taken"][seat] - deal["targets"][seat]) for seat in range(3)]
    verify_record(parse_record(json.dumps(record)))


def test_first_packets_and_a_pull_are_hidden_in_play_and_reported_in_the_record(server):
    table, players = start_vector(server, find_vector("5-3-2", "two down"))
    packets = [player.get_table(table)["deal"]["hand"] for player in players]
    for step in find_vector("5-3-2", "two down")["steps"]:
        view = players[step["seat"]].get_table(table)
        if step["asked"]["type"] == "give":
            break
        players[step["seat"]].answer_turn(view, **step["action"])
    pull = view["deal"]["exchanges"][0]

    for viewer in players[3 - pull["giver"] - pull["receiver"]], server.create_client():
        event = viewer.get_events(table)["events"][-1]
        assert (event["type"], event["returned"]) == ("card_pulled", None)
    refused = players[pull["giver"]].submit_action(
        table, {"turn": view["turn"]["id"], "type": "give", "cards": pull["returned"]}
    )
    assert parse_problem(refused) == (422, "cannot_return_card")
    players[0].leave_table(table)

    record = get_record(server, table)
    assert record["deals"][0]["first_packets"] == packets
    assert [len(hand) for hand in record["deals"][0]["hands"]] == [10] * 3
    assert record["unfinished_deal"]["exchanges"] == [pull]
    verify_record(parse_record(json.dumps(record)))
    record["unfinished_deal"]["exchanges"][0]["returned"] = ["2C"]
    with pytest.raises(InvalidRecordError, match="has exchanges"):
        verify_record(parse_record(json.dumps(record)))


@pytest.mark.parametrize(
    ("settings", "field", "reason"),
    [
        ({"ruleset": "5-3-2", "house_rules": {"talon_face_up": True}}, "house_rules.talon_face_up", "has no talon"),
        ({"house_rules": {"exchange": "pull"}}, "house_rules.exchange", '"none" or "give"'),
        ({"house_rules": {"winning_tricks": 8}}, "house_rules.winning_tricks", "9"),
        ({"house_rules": {"jokers": True}}, "house_rules.jokers", "Unknown"),
        ({"ruleset": "3-5-8-contracts", "max_deals": 19}, "max_deals", "at most 18"),
    ],
)
def test_an_impossible_rule_is_refused_with_its_field_and_reason(server, settings, field, reason):
    guest, opponent = server.create_guest(), server.create_guest()
    tournament = {"name": "Swiss", "rounds": 1, "deals_per_round": settings.get("max_deals", 1), **settings}
    tournament.pop("max_deals", None)
    for path, body, expected_field in [
        ("/v1/tables", settings, field),
        ("/v1/challenges", {"opponents": [opponent.id], **settings}, field),
        ("/v1/tournaments", tournament, field.replace("max_deals", "deals_per_round")),
    ]:
        response = guest.post(path, json=body)
        assert parse_problem(response) == (422, "invalid_request")
        assert reason in response.json()["fields"][expected_field][0]


def test_a_table_shows_its_rules_and_a_rematch_keeps_them(server):
    house_rules = {"must_beat": True, "claims": False}
    table, players = create_forfeited_table(server, ruleset="5-3-2", house_rules=house_rules)
    preset = next(item for item in list_items(players[0], "/v1/rulesets") if item["id"] == "5-3-2")
    settings = table["settings"]
    assert settings["rules"] == {name: preset[name] for name in settings["rules"]} | house_rules
    assert (settings["house_rules"], settings["max_deals"]) == ({"must_beat": True}, 9)

    for player in players:
        offer = assert_status(player.post(f"/v1/tables/{table['id']}/rematch"))

    assert players[0].get_table(offer["table"])["settings"] == settings


def test_an_idempotency_key_is_bound_to_its_house_rules(server):
    guest = server.create_guest()

    def create_table(**house_rules):
        body = {"ruleset": "5-3-2", "house_rules": house_rules}
        return guest.post("/v1/tables", json=body, headers={"Idempotency-Key": "rules"})

    assert assert_status(create_table(claims=True), 201)["id"] == assert_status(create_table(claims=True), 201)["id"]
    assert parse_problem(create_table(no_trump=True)) == (422, "invalid_request")


@pytest.mark.parametrize(("house_rules", "expected"), [({"must_beat": True}, False), ({"must_beat": False}, True)])
def test_a_tournament_gives_its_tables_its_house_rules_and_is_rated_only_without_them(server, house_rules, expected):
    starts_at = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    players = [server.create_guest(), server.create_guest()]
    driver = TournamentDriver(server, players, ruleset="3-5-8-contracts", house_rules=house_rules, starts_at=starts_at)
    tournament = get_json(driver.spectator, driver.path)
    assert (tournament["rated"], tournament["rules"]["must_beat"]) == (expected, house_rules["must_beat"])

    driver.start()

    (round_table,) = driver.wait_for_tables(1)
    assert players[0].get_table(round_table)["settings"]["rules"] == tournament["rules"]


def test_quick_match_plays_and_rates_a_preset_at_its_own_length(server):
    players = [server.create_guest() for _ in range(3)]
    refused = players[0].post("/v1/matchmaking", json={"house_rules": {"must_beat": True}})
    assert parse_problem(refused) == (422, "invalid_request")

    table = players[0].get_table(start_quick_match(players, ruleset="3-5-8-contracts"))

    assert (table["settings"]["max_deals"], table["origin"]["rated"]) == (18, True)
    assert table["id"] in [item["id"] for item in list_items(players[0], "/v1/tables", ruleset="3-5-8-contracts")]
    play_until(table, players, lambda view: view["last_deal"])
    players[0].leave_table(table)
    ratings = wait_until(lambda: get_json(players[0], f"/v1/players/{players[0].id}")["ratings"])
    assert [rating["ruleset"] for rating in ratings] == ["3-5-8-contracts"]


def test_hints_and_analysis_work_with_contracts(server):
    guest = server.create_guest()
    table = create_practice_table(guest, ruleset="3-5-8-contracts", max_deals=3)
    table = play_until(table, [guest], lambda view: view["turn"]["type"] == "trump")
    assert sorted(choice["action"]["suit"] for choice in request_hint(guest, table)["choices"]) == sorted("CDHSNM")

    play_to_end(guest.answer_turn(table, type="trump", suit="m"), guest)

    assert all(player["decisions"] > 20 for player in wait_for_analysis(guest, table)["players"])
