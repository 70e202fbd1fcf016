import pytest
from msgspec import json

from sergeant.rules.rulesets import RULESETS
from sergeant.rules.table import ClockReading
from sergeant.rules.views import serialize_table
from tests.rules.matches import RandomMatch


@pytest.mark.parametrize("ruleset_id", RULESETS)
def test_a_view_for_json_encodes_as_the_plain_view_does(ruleset_id):
    now = ClockReading(0, 0)
    for simulator, _ in RandomMatch(ruleset_id, seed=1):
        for viewer in 0, 1, 2, None:
            views = [serialize_table(simulator.table, viewer, now, for_json=for_json) for for_json in (False, True)]
            assert json.encode(views[0]) == json.encode(views[1])
