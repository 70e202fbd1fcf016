"""The parameters of a match: its rules, its secret and its length."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from sergeant.rules.house_rules import resolve_max_deals, resolve_rules
from sergeant.rules.rulesets import Rules
from sergeant.rules.value import Value

FORMAT_1_RULES = {
    "3-5-8": Rules(targets=(8, 5, 3), must_trump=True, claims=True, winning_tricks=12, wins_at_once=True),
    "sergeant-major": Rules(targets=(8, 5, 3), shows_talon=True, winning_tricks=12),
    "9-5-2": Rules(targets=(9, 5, 2), talon_before_discard=True, winning_score=10),
}
"""The rules of matches stored with only a preset's id. They must never change, even if the presets do."""


class MatchConfig(Value, frozen=True):
    """All that determines a match, apart from the players' actions. Make a new one with `create_match_config`."""

    ruleset: str
    secret: str
    max_deals: int | None = None
    duplicate: bool = False
    """Only `max_deals` ends the match, so that tables with the same cards can be compared."""
    stored_rules: Rules | None = None
    """None in stored format 1."""

    @property
    def resolved_rules(self) -> Rules:
        """The preset with its house rules, as of the table's creation."""
        return self.stored_rules or FORMAT_1_RULES[self.ruleset]

    @property
    def rules(self) -> Rules:
        """The rules in effect: `resolved_rules`, without the ways to win early if the match is `duplicate`."""
        rules = self.stored_rules or self.resolved_rules
        return _remove_early_wins(rules) if self.duplicate else rules


def create_match_config(
    ruleset_id: str,
    secret: str,
    max_deals: int | None = None,
    *,
    house_rules: Mapping[str, object] | None = None,
    duplicate: bool = False,
) -> MatchConfig:
    """Return the config of a new match of the preset `ruleset_id`. A `max_deals` of None means the preset's default.

    Raises ValidationError for an unknown preset, or for a house rule or `max_deals` that it can't take.
    """
    rules = resolve_rules(ruleset_id, house_rules, duplicate)
    return MatchConfig(ruleset_id, secret, resolve_max_deals(ruleset_id, max_deals), duplicate, rules)


@lru_cache(maxsize=256)
def _remove_early_wins(rules: Rules) -> Rules:
    return replace(rules, winning_tricks=None, winning_score=None)
