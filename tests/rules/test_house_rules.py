from collections import Counter

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from sergeant.errors import ValidationError
from sergeant.rules.house_rules import HOUSE_RULES, find_house_rules, list_allowed_house_rules, resolve_rules
from sergeant.rules.match_config import MatchConfig, create_match_config
from sergeant.rules.rulesets import RULESETS, Rules, validate_rules
from sergeant.rules.view_types import HouseRulesView, RulesView
from tests.rules.matches import RandomMatch

TRICK_RULES = {"shows_talon", "winning_tricks", "wins_at_once"}


@pytest.mark.parametrize(
    ("ruleset_id", "expected"),
    [
        ("3-5-8", set()),
        ("sergeant-major", set()),
        ("9-5-2", set()),
        ("5-3-2", {"talon_before_discard", "talon_face_up", *TRICK_RULES}),
        ("3-5-8-contracts", {"no_trump", "exchange", *TRICK_RULES}),
    ],
)
def test_each_preset_refuses_the_house_rules_that_it_cannot_take(ruleset_id, expected):
    ruleset = RULESETS[ruleset_id]
    assert set(HOUSE_RULES) - set(list_allowed_house_rules(ruleset)) == expected
    for name in expected:
        with pytest.raises(ValidationError, match=f"house_rules.{name}: Can't be set in {ruleset_id}, which "):
            resolve_rules(ruleset_id, {name: getattr(ruleset.rules, name)})


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("exchange", "pull", '"none" or "give"'),
        ("winning_score", 0, "from 1 to 100"),
        ("winning_score", True, "from 1 to 100"),
        ("winning_tricks", 8, "from 9 to 16"),
        ("winning_tricks", 17, "from 9 to 16"),
        ("must_beat", 1, "true or false"),
        ("must_beat", None, "true or false"),
        ("pack_size", 30, "Unknown house rule"),
    ],
)
def test_an_invalid_value_is_refused_with_the_valid_ones(name, value, expected):
    with pytest.raises(ValidationError) as raised:
        resolve_rules("3-5-8", {"claims": False, name: value})
    assert list(raised.value.fields) == [f"house_rules.{name}"]
    assert expected in str(raised.value)


def test_a_duplicate_match_refuses_a_way_to_win_early():
    with pytest.raises(ValidationError, match=r"house_rules\.winning_score: .* duplicate"):
        create_match_config("3-5-8", "", 3, house_rules={"winning_score": 5}, duplicate=True)


def test_only_values_that_differ_from_the_preset_are_house_rules():
    rules = resolve_rules("3-5-8", {"must_trump": True, "claims": False, "winning_tricks": None})
    assert find_house_rules("3-5-8", rules) == {"claims": False, "winning_tricks": None}


def test_the_length_of_a_match_defaults_to_its_presets_and_is_limited_by_contracts():
    assert [create_match_config(ruleset_id, "").max_deals for ruleset_id in RULESETS] == [None, None, None, 9, 18]
    assert create_match_config("5-3-2", "", 300).max_deals == 300
    with pytest.raises(ValidationError, match="max_deals: Must be at most 18"):
        create_match_config("3-5-8-contracts", "", 19)


def test_each_seat_names_each_contract_once_in_a_whole_match():
    match = RandomMatch("3-5-8-contracts", 0, max_deals=None)
    list(match)
    named = [event.public for entry in match.entries for event in entry.events if event.type == "trump_named"]
    assert Counter((fields["seat"], fields["suit"]) for fields in named) == {
        (seat, name): 1 for seat in range(3) for name in "CDHSNM"
    }


def test_stored_rules_are_small_and_format_1_still_decodes():
    config = create_match_config("9-5-2", "0" * 64, 5)
    format_1 = msgpack.encode(["9-5-2", "0" * 64, 5, False])

    assert msgpack.decode(format_1, type=MatchConfig).rules == config.rules
    assert msgpack.decode(msgpack.encode(config), type=MatchConfig) == config
    assert len(msgpack.encode(config)) - len(format_1) <= 36


@pytest.mark.parametrize(
    "changes",
    [{"targets": (9, 5, 3)}, {"pack_size": 30}, {"first_packet": 5}, {"exchange": "pull"}, {"contracts": True}],
)
def test_rules_that_the_engines_cannot_play_are_refused(changes):
    with pytest.raises(ValueError, match=next(iter(changes))):
        validate_rules(replace(RULESETS["3-5-8"].rules, **changes))


def test_the_typed_views_list_every_rule():
    assert RulesView.__required_keys__ == set(Rules.__struct_fields__)
    assert HouseRulesView.__optional_keys__ == set(HOUSE_RULES)
