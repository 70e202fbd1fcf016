"""Nothing that a bot does can change another's play, corrupt the report or end a run silently."""

import json
import signal

import psutil
import pytest

from tests.sdk.bot_sources import NUMPY_BOT
from tests.support import SERGEANT, Process, build_environment, run_sergeant, wait_until

BOT = """
import os, random, signal, subprocess, sys, time
{setup}

def choose(table):
    turn = table["turn"]
    cards = list(turn.get("cards") or turn["suits"])
    {statement}
    if turn["type"] == "trump":
        return {{"type": "trump", "suit": cards[0]}}
    if turn["type"] == "play":
        return {{"type": "play", "card": cards[0]}}
    return {{"type": turn["type"], "cards": cards[: turn["count"]]}}
"""


def write_bot(file, statement="pass", setup=""):
    file.parent.mkdir(exist_ok=True)
    file.write_text(BOT.format(statement=statement, setup=setup))


def run_arena(directory, *arguments):
    return run_sergeant("arena", "--deals=4", "--seed=7", "--jobs=1", "--json", *arguments, cwd=directory)


def list_means(completed):
    assert completed.returncode == 0, completed.stderr
    return [player["mean"] for player in json.loads(completed.stdout)["players"]]


def test_bots_import_their_own_modules_and_have_distinct_labels(tmp_path):
    for version, is_reversed in ("v1", False), ("v2", True):
        write_bot(tmp_path / version / "bot.py", "import helper; helper.sort_cards(cards)")
        (tmp_path / version / "helper.py").write_text(f"def sort_cards(cards): cards.sort(reverse={is_reversed})")
        write_bot(tmp_path / f"{version}.py", f"cards.sort(reverse={is_reversed})")

    completed = run_arena(tmp_path, "v1/bot.py", "v2/bot.py", "easy")

    assert list_means(completed) == list_means(run_arena(tmp_path, "v1.py", "v2.py", "easy"))
    assert list_means(completed) != list_means(run_arena(tmp_path, "v1.py", "v1.py", "easy"))
    assert [player["label"] for player in json.loads(completed.stdout)["players"]] == ["v1/bot.py", "v2/bot.py", "easy"]


def test_a_bot_with_side_effects_changes_no_result_and_leaves_the_json_valid(tmp_path):
    write_bot(tmp_path / "plain.py")
    write_bot(
        tmp_path / "noisy.py",
        "table.clear(); random.seed(0); os.chdir('/'); print('python'); os.write(1, b'descriptor')",
        "subprocess.run(['echo', 'child']); random.choice = None; sys.modules['sergeant.ai'].choose = None",
    )

    completed = run_arena(tmp_path, "noisy.py", "random", "easy", "--jobs=2")

    assert list_means(completed) == list_means(run_arena(tmp_path, "plain.py", "random", "easy"))
    assert all(text in completed.stderr for text in ("python", "descriptor", "child"))


def test_a_seed_repeats_string_hashes_and_unseeded_generators(tmp_path, monkeypatch):
    write_bot(tmp_path / "sets.py", "cards = list(set(cards))")
    write_bot(tmp_path / "generators.py", "random.Random().shuffle(cards)")
    (tmp_path / "ARRAYS.PY").write_text(NUMPY_BOT)
    arguments = "sets.py", "generators.py", "ARRAYS.PY", "--ruleset=Sergeant-Major", "--deals=20"

    monkeypatch.setenv("PYTHONHASHSEED", "1")
    expected = list_means(run_arena(tmp_path, *arguments))
    monkeypatch.setenv("PYTHONHASHSEED", "2")

    assert list_means(run_arena(tmp_path, *arguments, "--jobs=2")) == expected


@pytest.mark.parametrize(
    ("statement", "setup", "job_count", "reason"),
    [
        ("sys.exit(0)", "", 1, "SystemExit"),
        ("raise KeyboardInterrupt", "", 1, "KeyboardInterrupt"),
        ("os._exit(0)", "", 2, "exit status 0"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "", 1, "signal 9"),
        ("time.sleep(600)", "", 1, "exceeded its timeout"),
        ("pass", "sys.exit(0)", 1, "failed to load"),
    ],
)
def test_a_bot_that_exits_or_hangs_fails_the_run_by_name(tmp_path, statement, setup, job_count, reason):
    write_bot(tmp_path / "bad.py", statement, setup)
    options = ["--move-timeout=0.2"] if "sleep" in statement else []
    completed = run_arena(tmp_path, "easy", "bad.py", "easy", f"--jobs={job_count}", *options)
    assert (completed.returncode, completed.stdout) == (1, "")
    assert "bad.py" in completed.stderr and reason in completed.stderr


def test_an_interrupted_run_reports_its_shuffles_keeps_their_records_and_leaves_no_process(tmp_path):
    write_bot(tmp_path / "bot.py")
    command = [*SERGEANT, "arena", "bot.py", "easy", "easy", "--deals=5000", "--jobs=2", "--save=records.ndjson"]
    arena = Process("arena", command, tmp_path / "arena.log", cwd=tmp_path, env=build_environment())
    arena.start()
    wait_until(lambda: any(file.stat().st_size for file in tmp_path.glob(".sergeant-*/*")), "a saved record")
    descendants = psutil.Process(arena.pid).children(recursive=True)
    children = [process for process in descendants if "sergeant.sdk.player_host" in process.cmdline()]

    assert arena.stop(signal.SIGINT) == 130

    record_count = len((tmp_path / "records.ndjson").read_text().splitlines())
    assert f"{record_count // 3} first deals" in arena.log_path.read_text()
    assert children and not any(child.is_running() for child in children)
