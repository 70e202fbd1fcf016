"""`sergeant bot` against a real server."""

import json
import signal

import pytest

from tests.sdk.bot_command import assert_matches_completed, read_saved_token, run_bot, start_bot
from tests.sdk.bot_sources import NUMPY_BOT
from tests.support import Server, play_to_end, wait_until
from tests.support.faulty_proxy import FAULTS, run_faulty_proxy

FAILING_ONCE = """
import os, pathlib, signal, time
import mine

call_count, marker = 0, pathlib.Path("has-failed")

def choose(table):
    global call_count
    call_count += 1
    if call_count == 5 and not marker.exists():
        marker.touch()
        {statement}
    return mine.choose(table)
"""


def test_many_tables_are_played_and_the_token_is_reused(server, directory):
    first = run_bot(directory, server.url, "--tables", 25, "--matches", 30, "--ai", "easy")
    assert first.returncode == 0, first.stderr
    assert "Played 30" in first.stdout
    second = run_bot(directory, server.url.removeprefix("http://") + "/", "--ruleset", "sergeant-major")
    assert second.returncode == 0, second.stderr

    me = server.create_client(read_saved_token(directory))
    assert_matches_completed(me, 31)
    assert me.token not in first.stdout + first.stderr


def test_unfinished_matches_resume_after_a_kill(server, directory):
    (directory / "stuck.py").write_text(
        "import time\ndef choose(table):\n  print('thinking', flush=True); time.sleep(600)"
    )
    bot = start_bot(directory, server.url, "--name", "mine", "--tables", 3, "--max-deals", 1, player="stuck.py:choose")
    wait_until(lambda: "thinking" in bot.log_path.read_text(), "the bot to think")
    bot.stop(signal.SIGKILL)

    assert run_bot(directory, server.url, "--tables", 3).returncode == 0
    assert_matches_completed(server.create_client(read_saved_token(directory)), 3)


def test_network_errors_are_retried_without_duplicates(server, directory):
    with run_faulty_proxy(server.url) as (url, faults):
        completed = run_bot(directory, url, "--tables", 3, "--ai", "easy")
    assert completed.returncode == 0, completed.stderr
    assert "Played 3" in completed.stdout
    assert all(faults[fault] for fault in FAULTS)
    assert_matches_completed(server.create_client(read_saved_token(directory)), 3)


def test_a_silent_connection_is_replaced_well_inside_a_short_clock(server, directory):
    """The bot's clock runs during both silences, so it loses on time unless each ends within half of the clock."""
    faults = iter([None, "silence", None, "silence"])
    with run_faulty_proxy(server.url, lambda body: next(faults, None) if b'"turn"' in body else None) as (url, counts):
        completed = run_bot(directory, url, "--clock", "60+1", "--ai", "easy")
    assert completed.returncode == 0, completed.stderr
    assert counts["silence"] == 2
    assert_matches_completed(server.create_client(read_saved_token(directory)), 1)


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("time.sleep(600)", "time.sleep(600)"),
        ("signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()); time.sleep(600)", "was killed"),
        ("os._exit(0)", "exit status 0"),
    ],
    ids=["hang", "uninterruptible hang", "exit"],
)
def test_one_failed_call_gets_a_fallback_move_and_every_table_plays_on(server, directory, statement, reason):
    (directory / "bad.py").write_text(FAILING_ONCE.format(statement=statement))
    completed = run_bot(directory, server.url, "--tables", 3, "--clock", "40+1", "--ai", "easy", player="bad.py")
    assert completed.returncode == 1
    assert reason in completed.stderr and "played at random: 1." in completed.stderr
    assert_matches_completed(server.create_client(read_saved_token(directory)), 3)


def test_numpy_values_are_accepted_online(server, directory):
    (directory / "ARRAYS.PY").write_text(NUMPY_BOT)
    completed = run_bot(directory, server.url, "--max-deals", 3, "--ai", "Easy", player="ARRAYS.PY")
    assert completed.returncode == 0, completed.stderr
    assert_matches_completed(server.create_client(read_saved_token(directory)), 1)


@pytest.mark.parametrize("template", ["{id}:{invite}", "{url}/tables/{id}?invite={invite}"])
def test_join_takes_a_seat_at_a_private_table(server, directory, template):
    host = server.create_guest()
    table = host.create_table(ai=["easy"], private=True, max_deals=1)
    bot = start_bot(directory, server.url, "--join", template.format(url=server.url, **table))
    assert play_to_end(table, host)["seats"][2]["player"]["kind"] == "bot"
    assert bot.wait() == 0
    assert_matches_completed(server.create_client(read_saved_token(directory)), 1)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("table.clear(); 1 / 0", "ZeroDivisionError"),
        ("return None", "didn't return an action"),
        ("return {'type': 'play', 'card': object()}", "didn't return an action"),
        ("return {'type': 'vote', 'accept': True}", "wrong_action"),
    ],
)
def test_a_bot_error_is_logged_and_saved_and_gets_a_fallback_move(server, directory, body, reason):
    (directory / "bad.py").write_text(f"def choose(table):\n    {body}\n")
    completed = run_bot(directory, server.url, player="bad.py:choose")
    assert completed.returncode == 1
    assert reason in completed.stderr
    saved = list(directory.glob("sergeant-faults/*.json"))
    assert 1 <= len(saved) <= 4
    for file in saved:
        assert file.name in completed.stderr
        table = json.loads(file.read_text())
        assert table["turn"] and table["deal"]["hand"]
    assert_matches_completed(server.create_client(read_saved_token(directory)), 1)


def test_an_unknown_default_token_is_backed_up_and_replaced(server, directory):
    assert run_bot(directory, server.url).returncode == 0
    (file,) = directory.glob("state/**/*.token")
    file.write_text("forgotten")
    assert run_bot(directory, server.url).returncode == 0
    assert_matches_completed(server.create_client(read_saved_token(directory)), 1)
    assert [kept.read_text() for kept in file.parent.glob("*.old")] == ["forgotten"]


def test_an_explicit_token_file_is_used_and_never_replaced(server, directory):
    me = server.create_guest(kind="bot")
    (directory / "token").write_text(f"{me.token}\r\n", "utf-8-sig")
    assert run_bot(directory, server.url, "--token-file", "token").returncode == 0
    assert_matches_completed(me, 1)
    (directory / "token").write_text("forgotten")
    assert run_bot(directory, server.url, "--token-file", "token").returncode == 1
    assert (directory / "token").read_text() == "forgotten"


def test_a_token_file_may_start_with_a_tilde_and_hold_a_pasted_header(server, directory, monkeypatch):
    me = server.create_guest(kind="bot")
    monkeypatch.setenv("HOME", str(directory / "home"))
    (directory / "home").mkdir()
    (directory / "home/token").write_text(f'"Bearer {me.token}"\n')
    completed = run_bot(directory, server.url, "--token-file=~/token", "--ai", "easy")
    assert completed.returncode == 0, completed.stderr
    assert_matches_completed(me, 1)
    assert not (directory / "~").exists()


def test_table_creation_is_retried_at_the_server_quota(directory):
    with Server(directory / "server", max_tables_per_player=2) as server:
        completed = run_bot(directory, server.url, "--tables", 3, "--ai", "easy")
        assert completed.returncode == 0, completed.stderr
        assert_matches_completed(server.create_client(read_saved_token(directory)), 3)


@pytest.mark.parametrize(
    ("player", "options", "reason"),
    [
        ("missing.py:choose", [], "missing.py"),
        ("mine.py:nope", [], "nope"),
        ("mine.py:choose", ["--join", "x"], "Error: "),
    ],
)
def test_an_invalid_argument_is_reported_without_a_traceback(server, directory, player, options, reason):
    completed = run_bot(directory, server.url, *options, player=player)
    assert completed.returncode != 0
    assert reason in completed.stderr
    assert "Traceback" not in completed.stderr


def test_ruleset_and_house_rule_options_are_applied(server, directory):
    completed = run_bot(
        directory, server.url, "--ruleset", "3-5-8-contracts", "--house-rule", "must_beat", "--max-deals", 6
    )
    assert completed.returncode == 0, completed.stderr
    (table,) = server.create_client(read_saved_token(directory)).get("/v1/me/tables").json()["items"]
    assert (table["settings"]["house_rules"], table["last_deal"]["number"]) == ({"must_beat": True}, 6)
