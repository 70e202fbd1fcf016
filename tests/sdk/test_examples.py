import json
import os
import subprocess
import sys

import pytest

from tests.sdk.bot_command import assert_matches_completed, read_saved_token, run_bot
from tests.support import ROOT, SERGEANT


@pytest.mark.parametrize(
    "command",
    [[sys.executable, "-I", "-S", "bot.py"], ["node", "bot.mjs"]],
    ids=["python", "javascript"],
)
def test_an_example_plays_a_whole_match(server, command):
    completed = subprocess.run(
        [*command, server.url], cwd=ROOT / "examples", capture_output=True, text=True, timeout=180
    )
    assert (completed.returncode, completed.stderr) == (0, "")
    ending = json.loads(completed.stdout)
    assert ending["result"]["reason"] in ("deal_limit", "twelve_tricks")
    assert server.create_client().get_table(ending["table"])["result"] == ending["result"]


def measure_lower_bound(directory, example, opponent, deal_count):
    """Return the lower end of the 95% interval of the result per deal of `example` against two of `opponent`."""
    players = ROOT / "examples" / example, opponent, opponent
    command = [*SERGEANT, "arena", *players, f"--deals={deal_count}", "--seed=1", "--jobs=1", "--json"]
    # The run is CPU-bound, so on a loaded machine it needs a longer timeout than that of `run_sergeant`.
    player = json.loads(subprocess.check_output(command, cwd=directory, timeout=900))["players"][0]
    return player["mean"] - player["ci95"]


def test_the_search_bot_beats_easy(tmp_path):
    assert measure_lower_bound(tmp_path, "search_bot.py", "easy", 40) > 0


def test_the_learner_beats_random_and_plays_online(server, directory):
    learner = ROOT / "examples/learner.py"
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, learner, "100"], cwd=directory, env=environment, check=True, timeout=600)
    assert measure_lower_bound(directory, "learner.py", "random", 200) > 0.5

    completed = run_bot(directory, server.url, "--max-deals", 3, "--ai", "easy", player=learner)
    assert completed.returncode == 0, completed.stderr
    assert_matches_completed(server.create_client(read_saved_token(directory)), 1)
