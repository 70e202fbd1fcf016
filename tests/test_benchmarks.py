import json
import subprocess
import sys

from tests.support import ROOT


def test_the_seeding_code_still_fits_the_stored_format():
    """`benchmarks.seeding` builds stored values with `replace`, whose field names mypy can't check."""
    command = [sys.executable, "-m", "benchmarks", "--only", "match-size"]

    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True, timeout=600).stdout

    assert json.loads(output)["bytes_per_match"] > 0


def test_the_sdk_benchmark_runs_without_its_peer():
    command = [sys.executable, "-m", "benchmarks.sdk", "--no-peer", "--seconds", "0"]

    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True, timeout=600).stdout

    assert min(json.loads(output)["per_cpu_s"].values()) > 0


def test_hard_beats_random_play_in_the_house_rules_benchmark():
    command = [sys.executable, "-m", "benchmarks.ai", "house-rules", "hard", "random", "--variants=5", "--deals=2"]

    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True, timeout=600).stdout

    assert json.loads(output)["mean"] > 1
