import runpy

import pytest

from sergeant.rules.match_config import create_match_config
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.simulator import TableSimulator
from tests.support import run_sergeant


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_starter_plays_whole_matches_legally(ruleset, tmp_path):
    assert run_sergeant("new-bot", "bots/mine.py", cwd=tmp_path).returncode == 0
    choose = runpy.run_path(str(tmp_path / "bots/mine.py"))["choose"]
    asked = set()
    for seed in range(5):
        table = TableSimulator(create_match_config(ruleset, f"{seed:064x}", max_deals=18))
        while table.pending_seats:
            view = table.get_view(table.pending_seats[0])
            asked.add(view["turn"]["type"])
            table.apply_action(view["you"], {"type": "claim"} if view["turn"].get("can_claim") else choose(view))
    rules = RULESETS[ruleset].rules
    is_asked = {"give": rules.exchange != "none", "discard": rules.talon_size, "vote": rules.claims}
    assert asked == {"trump", "play", *filter(is_asked.get, is_asked)}


def test_a_file_is_never_overwritten(tmp_path):
    (tmp_path / "mine.py").write_text("my work")
    refused = run_sergeant("new-bot", tmp_path / "mine.py")
    assert refused.returncode == 1
    assert "File exists" in refused.stderr
    assert (tmp_path / "mine.py").read_text() == "my work"
