import json

import pytest
from msgspec.structs import replace

from sergeant.rules.events import filter_event_fields
from sergeant.rules.match_config import MatchConfig, create_match_config
from sergeant.rules.rulesets import RULESETS
from sergeant.rules.simulator import TableSimulator
from tests.rules.matches import load_vectors

MATCHES, VARIANTS = load_vectors("matches"), load_vectors("variants")
ADDED_FIELDS = {"suits", "declarer", "contract", "used_contracts"}
"""Those that matches.jsonl predates."""


def format_id(vector):
    return f"{vector['ruleset']}-{vector['secret'][:6]}"


def assert_replays_exactly(vector, config, ignored_fields=frozenset()):
    def select_fields(view, *other_ignored):
        return view and {name: value for name, value in view.items() if name not in {*ignored_fields, *other_ignored}}

    simulator, scored_deals = TableSimulator(config), []
    assert simulator.get_view(None)["commitment"] == vector["commitment"]
    for step in vector["steps"]:
        assert select_fields(simulator.get_view(step["seat"])["turn"], "id") == step["asked"]
        (entry,) = simulator.apply_action(step["seat"], step["action"])
        scored_deals += [filter_event_fields(event, None) for event in entry.events if event.type == "deal_scored"]
        if "deal_as_seen" in step:
            views = [select_fields(simulator.get_view(viewer)["deal"]) for viewer in (0, 1, 2, None)]
            assert views == step["deal_as_seen"]

    final_view = simulator.get_view(None)
    assert [select_fields(deal, "type", "scores") for deal in scored_deals] == vector["deals"]
    assert [seat["score"] for seat in final_view["seats"]] == vector["scores"]
    assert final_view["result"] == {**vector["result"], "forfeited": None}


@pytest.mark.parametrize("vector", MATCHES, ids=format_id)
def test_a_worked_match_is_reproduced(vector):
    config = create_match_config(vector["ruleset"], vector["secret"], vector["max_deals"])
    assert_replays_exactly(vector, config, ADDED_FIELDS)


@pytest.mark.parametrize("vector", VARIANTS, ids=format_id)
def test_a_worked_variant_is_reproduced(vector):
    house_rules = vector["house_rules"]
    config = create_match_config(vector["ruleset"], vector["secret"], vector["max_deals"], house_rules=house_rules)
    assert_replays_exactly(vector, config)


@pytest.mark.parametrize("vector", MATCHES, ids=format_id)
def test_a_stored_match_is_unaffected_by_a_change_to_its_preset(vector, monkeypatch):
    fields = vector["ruleset"], vector["secret"], vector["max_deals"]
    configs = MatchConfig(*fields), create_match_config(*fields)
    monkeypatch.setitem(RULESETS, vector["ruleset"], replace(RULESETS["5-3-2"], id=vector["ruleset"]))

    for config in configs:
        assert_replays_exactly(vector, config, ADDED_FIELDS)


def test_mutating_a_view_changes_no_other():
    vector = MATCHES[1]
    simulator = TableSimulator(create_match_config(vector["ruleset"], vector["secret"], vector["max_deals"]))
    for step in vector["steps"][:60]:
        simulator.apply_action(step["seat"], step["action"])
    view = simulator.get_view(0)
    expected = json.dumps(view)

    view["deal"]["tricks"][0]["cards"].clear()
    view["deal"]["exchanges"].clear()
    view["deal"]["targets"].clear()
    view["last_deal"]["taken"].clear()
    view["settings"]["rules"].clear()

    assert json.dumps(simulator.get_view(0)) == expected
