import json
import statistics
from random import Random

import pytest
from click.testing import CliRunner

from sergeant.cli.arena import command
from sergeant.sdk.arena_statistics import ArenaStatistics, Comparison
from tests.support import run_sergeant

FIRST_CARD = """
def choose(table):
    turn = table["turn"]
    print("thinking")
    if turn["type"] == "play":
        return {"type": "play", "card": turn["cards"][0].lower()}
    if turn["type"] == "trump":
        return {"type": "trump", "suit": "S"}
    return {"type": turn["type"], "cards": turn["cards"][: turn["count"]]}
"""


def run_arena(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments), "--jobs=1"])


def get_means(output):
    return [player["mean"] for player in json.loads(output)["players"]]


def test_a_seed_repeats_a_run_on_any_number_of_cores(tmp_path):
    (tmp_path / "random.py").write_text(FIRST_CARD)
    arguments = ("easy", "random", f"{tmp_path}/random.py:choose", "--deals=12", "--seed=7", "--json")
    parallel = run_sergeant("arena", *arguments, "--jobs=2")
    assert parallel.returncode == 0, parallel.stderr
    assert get_means(parallel.stdout) == get_means(run_arena(*arguments).stdout)
    easy, *others = json.loads(parallel.stdout)["players"]
    assert easy["name"] == "easy" and easy["ms_per_decision"] > 0
    assert easy["mean"] > easy["ci95"] > 0
    assert easy["mean"] + sum(other["mean"] for other in others) == pytest.approx(0)


def test_rotation_cancels_the_cards():
    assert get_means(run_arena("easy", "easy", "easy", "--deals=5", "--json").stdout) == [0, 0, 0]


def test_equal_players_get_equal_results_whichever_sits_after_a_weak_one():
    report = json.loads(run_arena("random", "easy", "easy", "--deals=150", "--seed=1", "--json").stdout)
    _, first, second = report["players"]
    assert abs(first["mean"] - second["mean"]) < first["ci95"] + second["ci95"]


def test_whole_matches_report_win_rates():
    report = json.loads(run_arena("random", "easy", "random", "--matches=8", "--seed=1", "--json").stdout)
    rates = [player["win_rate"] for player in report["players"]]
    assert report["matches"] == 9 and sum(rates) == pytest.approx(1) and rates[1] > 0.6


def test_the_text_report_includes_the_seed():
    output = run_arena("easy", "random", "random", "--deals=1", "--seed=42").stdout
    assert "--seed 42" in output and "easy" in output


@pytest.mark.parametrize(
    ("source", "name", "reason"),
    [
        ("", "master", "'master' is not a player"),
        ("", "missing.py:choose", "There is no file missing.py"),
        ("", "bot.py:choose", "has no function named 'choose'"),
        ("def choose(:", "bot.py", "SyntaxError"),
        ("def choose(table): 1 / 0", "bot.py", "ZeroDivisionError"),
        ("def choose(table): return None", "bot.py", "answered None"),
        ("def choose(table): return {'type': 'vote', 'accept': True}", "bot.py", "This turn needs a"),
    ],
)
def test_a_player_error_names_its_cause(tmp_path, monkeypatch, source, name, reason):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(source)
    result = run_arena(name, "easy", "easy", "--deals=1")
    assert result.exit_code == 1 and reason in result.stderr


def test_house_rules_are_applied_and_an_impossible_one_is_named():
    arguments = ("easy", "random", "random", "--ruleset=5-3-2", "--matches=6", "--seed=1", "--json")
    plain = run_arena(*arguments).stdout
    changed = run_arena(*arguments, "--house-rule", "Must-Beat", "--house-rule=winning_score = 1").stdout
    assert json.loads(changed)["house_rules"] == {"must_beat": True, "winning_score": 1}
    assert get_means(changed) != get_means(plain)

    refused = run_arena(*arguments, "--house-rule=talon_face_up=false")
    assert refused.exit_code == 2
    assert "talon_face_up: Can't be set in 5-3-2, which has no talon." in refused.output


def test_until_decided_stops_early_only_if_the_players_differ(tmp_path):
    report = json.loads(run_arena("random", "easy", "easy", "--until-decided", "--seed=1", "--json").stdout)
    assert report["deals"] < 100
    assert report["comparison"]["better"] == "easy"
    assert report["comparison"]["difference"] < -report["comparison"]["ci95"]

    for name in "first.py", "second.py":
        (tmp_path / name).write_text(FIRST_CARD)
    output = run_arena(
        tmp_path / "first.py", tmp_path / "second.py", "easy", "--until-decided", "--deals=35", "--seed=1"
    )
    assert "35 first deals" in output.stdout and "Undecided" in output.stdout


@pytest.mark.parametrize(("count", "quantile"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (121, 1.980)])
def test_the_interval_uses_the_quantile_of_students_distribution(count, quantile):
    outcomes = list(range(count))
    expected = quantile * statistics.stdev(outcomes) / count**0.5
    assert ArenaStatistics(outcomes, decision_count=1).summarize()["ci95"] == pytest.approx(expected, rel=0.01)


def test_a_comparison_checked_after_every_shuffle_keeps_its_error_rate():
    def is_ever_decided(rng, mean):
        comparison = Comparison()
        for _ in range(1000):
            comparison.add_difference(rng.gauss(mean, 1))
            if comparison.is_decided:
                return True
        return False

    rng = Random(0)
    assert sum(is_ever_decided(rng, 0) for _ in range(400)) <= 0.05 * 400
    assert all(is_ever_decided(rng, 0.25) for _ in range(20))


@pytest.mark.parametrize("text", ["Sergeant-Major", "sergeant major", " SERGEANT_MAJOR "])
def test_a_ruleset_may_be_written_in_any_usual_way(text):
    output = run_arena("Easy", "RANDOM", "easy", "--deals=1", "--ruleset", text, "--json").stdout
    assert json.loads(output)["ruleset"] == "sergeant-major"
