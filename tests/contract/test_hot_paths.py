"""The hot paths write JSON without marshmallow, so only these tests validate them against the spec."""

import random

import jsonschema_rs
import pytest

from sergeant.rules.rulesets import RULESETS
from tests.contract.validator import ResponseValidator
from tests.support import assert_status, choose_random_action

TABLE_PATH = "/v1/tables/{table_id}"


@pytest.fixture(scope="module")
def validator(spec):
    return ResponseValidator(spec)


def choose_action_with_claims(table, rng):
    """Return a random action, which is sometimes a claim or the acceptance of one."""
    turn = table["turn"]
    if turn.get("can_claim") and rng.random() < 0.1:
        return {"turn": turn["id"], "type": "claim"}
    return choose_random_action(turn, rng) | ({"accept": rng.random() < 0.4} if turn["type"] == "vote" else {})


def play_validated_match(server, validator, ruleset, rng):
    """Play a match, validating each response. Return the turn and event types that occurred."""
    spectator, seen_types = server.create_client(), set()
    players = [server.create_guest() for _ in range(3)]
    table = validator.fetch_validated(players[0], TABLE_PATH, players[0].create_table(ruleset=ruleset, max_deals=3))
    cursors = [assert_status(player.post("/v1/turns", json={}))["since"] for player in players]
    players[1].join_table(table)
    players[1].leave_table(table)
    players[1].join_table(table)
    table = players[2].join_table(table)

    def take_turns(seat, actions=()):
        body = {"actions": list(actions), "since": cursors[seat]}
        return validator.validate_body("post", "/v1/turns", assert_status(players[seat].post("/v1/turns", json=body)))

    with players[0].open_stream(f"/v1/tables/{table['id']}/stream") as messages:
        while table["waiting_for"]:
            seat = table["waiting_for"][0]
            (table,) = take_turns(seat)["tables"]
            seen_types.add(table["turn"]["type"])
            action = choose_action_with_claims(table, rng)
            if rng.random() < 0.5:
                validator.validate_body(
                    "post", f"{TABLE_PATH}/actions", assert_status(players[seat].submit_action(table, action))
                )
            else:
                results = take_turns(seat, [action | {"table": table["id"]}, {"table": table["id"]}])["results"]
                assert [bool(result["problem"]) for result in results] == [False, True]
            table = validator.fetch_validated(rng.choice([spectator, *players]), TABLE_PATH, table)
            validator.validate_body("get", f"{TABLE_PATH}/stream", next(messages).data)
        for message in messages:
            validator.validate_body("get", f"{TABLE_PATH}/stream", message.data)

    assert take_turns(0)["finished"]
    for viewer in (spectator, *players):
        seen_types |= {
            event["type"] for event in validator.fetch_validated(viewer, f"{TABLE_PATH}/events", table)["events"]
        }
    for path in (f"{TABLE_PATH}/deals", f"{TABLE_PATH}/record", "/v1/me/tables"):
        validator.fetch_validated(players[0], path, table)
    return seen_types


def test_every_turn_and_event_type_conforms_to_the_spec(server, spec, validator):
    schemas = spec["components"]["schemas"]
    unseen_types = {
        type_name for union in ("Turn", "Event") for type_name in schemas[union]["discriminator"]["mapping"]
    }
    rng = random.Random(358)
    # The deals are random, so repeat until the rarest event type has occurred.
    for _ in range(10):
        for ruleset in RULESETS:
            unseen_types -= play_validated_match(server, validator, ruleset, rng)
        if not unseen_types:
            break
    assert not unseen_types


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda update: update["table"].pop("version"),
        lambda update: update["table"]["seats"][0].update(undocumented=1),
        lambda update: update["events"][0].update(seat="first"),
    ],
)
def test_the_validator_rejects_a_corrupted_message(server, validator, corrupt):
    player = server.create_guest()
    update = validator.fetch_validated(player, f"{TABLE_PATH}/events", player.create_table())
    corrupt(update)
    with pytest.raises(jsonschema_rs.ValidationError):
        validator.validate_body("get", f"{TABLE_PATH}/stream", update)
