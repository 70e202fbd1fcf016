import copy
import json

import pytest

from sergeant.rules import shuffle
from sergeant.sdk.records import InvalidRecordError, parse_record
from sergeant.sdk.verify import verify_record
from tests.support import assert_status, play_to_end, play_until, run_sergeant

SECRET = "35" * 32


def get_record(server, table):
    return assert_status(server.create_client().get(f"/v1/tables/{table['id']}/record"))


def verify_json(record):
    verify_record(parse_record(json.dumps(record)))


@pytest.fixture(scope="module")
def record(server):
    player = server.create_guest()
    return get_record(server, play_to_end(player.create_table(ai=["easy", "easy"], max_deals=3, secret=SECRET), player))


def test_a_record_verifies_from_its_url(server, record):
    url = f"{server.url}/v1/tables/{record['id']}/record"
    completed = run_sergeant("verify", url, "--commitment", record["commitment"].upper())
    assert completed.returncode == 0, completed.stderr
    assert f"actions: {len(record['actions'])}" in completed.stdout
    assert run_sergeant("verify", url, "--commitment", "0" * 64).returncode == 1
    assert run_sergeant("verify", f"{server.url}/tables/{record['id']}/replay?deal=1").stdout == completed.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_verifies_from_a_file(record, encoding, tmp_path):
    (tmp_path / "match.json").write_text(json.dumps(record, indent=2), encoding, newline="\r\n")
    assert run_sergeant("verify", tmp_path / "match.json").returncode == 0


def test_invalid_input_gets_a_one_line_error(server, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "binary").write_bytes(bytes(range(128, 256)))
    waiting = server.create_guest().create_table()
    for source, reason in [
        (tmp_path / "empty", "isn't a match record"),
        (tmp_path / "binary", "isn't a match record"),
        (tmp_path / "missing", "No such file"),
        (f"{server.url}/v1/tables/{waiting['id']}", "isn't a match record"),
        (f"{server.url}/v1/tables/{waiting['id']}/record", "isn't over"),
    ]:
        completed = run_sergeant("verify", source)
        (line,) = completed.stderr.splitlines()
        assert completed.returncode == 1
        assert reason in line


MUTATIONS = {
    "doesn't match the commitment": lambda record: record.update(secret="0" * 64),
    "Action": lambda record: record.update(secret="0" * 64, commitment=shuffle.compute_commitment("0" * 64)),
    "had no turn": lambda record: record["actions"][5].update(seat=(record["actions"][5]["seat"] + 1) % 3),
    "against the rules": lambda record: record["actions"][3].update(card=record["actions"][2]["card"]),
    "Deal 1 has hands": lambda record: record["deals"][0]["hands"].reverse(),
    "Deal 1 has results": lambda record: record["deals"][0].update(results=[16, -8, -8]),
    ", but its actions give": lambda record: record["actions"].pop(),
    "has scores": lambda record: record.update(scores=[99, 0, -99]),
    "The result has winners": lambda record: record["result"].update(winners=[]),
    "The result has reason": lambda record: record["result"].update(reason="aborted"),
}


@pytest.mark.parametrize("reason", MUTATIONS)
def test_a_mutated_record_is_rejected_with_the_cause(record, reason):
    mutated = copy.deepcopy(record)
    MUTATIONS[reason](mutated)
    with pytest.raises(InvalidRecordError, match=reason):
        verify_json(mutated)


def test_a_match_left_during_a_vote_verifies(server):
    table, players = server.create_seated_table()
    table = play_until(table, players, lambda table: table["turn"].get("can_claim"))
    players[table["you"]].answer_turn(table, type="claim")
    players[1].leave_table(table)
    record = get_record(server, table)
    verify_json(record)
    record["result"]["winners"] = [1]
    with pytest.raises(InvalidRecordError, match="winners"):
        verify_json(record)


def test_a_timeout_verifies_only_for_the_seat_that_owed_a_move(server):
    table, players = server.create_seated_table(clock={"initial_s": 1, "increment_s": 0})
    players[0].wait_for_table(table, lambda table: table["result"])
    record = get_record(server, table)
    verify_json(record)
    record["result"]["forfeited"] = (record["result"]["forfeited"] + 1) % 3
    with pytest.raises(InvalidRecordError, match="forfeited"):
        verify_json(record)


def test_an_expired_vote_is_implied_by_the_next_card(server):
    table, players = server.create_seated_table(max_deals=1)
    table = play_until(table, players, lambda table: table["turn"].get("can_claim"))
    players[table["you"]].answer_turn(table, type="claim")
    record = get_record(server, play_to_end(table, *players))
    record["actions"] = [action for action in record["actions"] if action["type"] != "vote"]
    verify_json(record)
