"""`replay_record`, `sergeant replay`, and the records that the arena saves."""

import json

import pytest
from click.testing import CliRunner

import sergeant
from sergeant.cli import arena, replay, verify
from sergeant.rules.rulesets import RULESETS
from tests.support import assert_status, choose_random_action

LOGGING_BOT = """
import json, mine

def choose(table):
    action = mine.choose(table)
    with open("decisions.ndjson", "a") as file:
        print(json.dumps([table, action]), file=file)
    return action
"""


def run_command(module, *arguments):
    return CliRunner().invoke(module.command, list(map(str, arguments)))


def remove_times(table):
    """Return `table` without the fields that a record doesn't determine."""
    seats = [{**seat, "time_left_ms": None} for seat in table["seats"]]
    return table | {"seats": seats} | dict.fromkeys(("origin", "created_at", "host", "server_time", "deadline"))


@pytest.fixture(scope="module")
def online_match(server):
    """The record of a match on the server, and each Table at which seat 0 acted."""
    player, tables = server.create_guest(), []
    table = player.create_table(ruleset="9-5-2", house_rules={"must_beat": True}, ai=["easy", "easy"], max_deals=3)
    while not (table := player.wait_for_turn(table))["result"]:
        tables.append(table)
        table = player.answer_turn(table, **choose_random_action(table["turn"], player.rng))
    return assert_status(player.get(f"/v1/tables/{table['id']}/record")), tables


@pytest.fixture
def record_file(online_match, directory):
    file = directory / "match.json"
    file.write_text(json.dumps(online_match[0], indent=2))
    return file


def test_a_replay_has_the_tables_that_the_server_sent(online_match):
    record, expected_tables = online_match
    decisions = list(sergeant.replay_record(record))
    assert [(table["you"], action["type"]) for table, action in decisions] == [
        (action["seat"], action["type"]) for action in record["actions"]
    ]
    tables = [table for table, _ in decisions if table["you"] == 0]
    for table, expected in zip(tables, expected_tables, strict=True):
        # Votes are simultaneous, so the other voter may have answered after the Table was read.
        if table["turn"]["type"] != "vote":
            assert remove_times(table) == remove_times(expected)


@pytest.mark.parametrize(
    ("ruleset_id", "length"), [*((ruleset_id, "--matches=3") for ruleset_id in RULESETS), ("3-5-8", "--deals=2")]
)
def test_saved_records_verify_and_replay_to_the_tables_that_the_bot_saw(
    online_match, directory, monkeypatch, ruleset_id, length
):
    monkeypatch.chdir(directory)
    (directory / "logger.py").write_text(LOGGING_BOT)
    options = length, "--ruleset", ruleset_id, "--seed=1", "--jobs=1", "--save=saved.ndjson.gz"
    assert run_command(arena, "logger.py", "easy", "random", *options).exit_code == 0

    records = list(sergeant.read_records("saved.ndjson.gz"))
    assert f"Verified {len(records)} matches" in run_command(verify, "saved.ndjson.gz").stdout
    assert records[0].keys() == online_match[0].keys()
    decisions = [
        [table, action]
        for record in records
        for table, action in sergeant.replay_record(record)
        if table["seats"][table["you"]]["player"]["name"] == "logger.py"
    ]
    logged = list(map(json.loads, (directory / "decisions.ndjson").read_text().splitlines()))
    assert len(decisions) > len(logged) / 2
    # The warm-up deal comes first, and isn't saved.
    for (table, action), (expected_table, expected_action) in zip(decisions, logged[-len(decisions) :], strict=True):
        assert table == expected_table
        assert action | {"cards": set(action.get("cards", ()))} == expected_action | {
            "cards": set(expected_action.get("cards", ()))
        }


def test_the_command_shows_a_position_and_the_action_of_a_bot(online_match, record_file, directory):
    table, action = list(sergeant.replay_record(online_match[0]))[19]
    (directory / "last.py").write_text("def choose(table): return {'type': 'play', 'card': table['turn']['cards'][-1]}")
    arguments, last_card = (record_file, "--action", 19, "--bot", directory / "last.py"), table["turn"]["cards"][-1]

    lines = [" ".join(line.split()) for line in run_command(replay, *arguments).stdout.splitlines()]
    position = json.loads(run_command(replay, *arguments, "--json").stdout)

    assert f"Hand {' '.join(table['deal']['hand'])}" in lines
    assert lines[-2:] == [f"Recorded play {action['card']}", f"Bot play {last_card}"]
    assert position == {"index": 19, "table": table, "action": action, "bot_action": action | {"card": last_card}}


def test_the_command_lists_every_action_of_a_match_at_a_url(server, online_match):
    record = online_match[0]
    result = run_command(replay, f"{server.url}/tables/{record['id']}/replay?deal=1", "--bot", "easy")
    assert len(result.stdout.splitlines()) == len(record["actions"])


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--action", 9999], "numbered from 0"),
        (["--match", 2], "none has that number"),
        (["--action", 19, "--bot", "bad.py"], "which is illegal"),
    ],
)
def test_an_invalid_argument_is_named(record_file, directory, monkeypatch, arguments, reason):
    monkeypatch.chdir(directory)
    (directory / "bad.py").write_text("def choose(table): return {'type': 'trump', 'suit': 'S'}")
    result = run_command(replay, record_file, *arguments)
    assert result.exit_code != 0 and reason in result.stderr
