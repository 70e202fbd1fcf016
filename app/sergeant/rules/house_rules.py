"""House rules: which fields of a preset a table may override, and with which values."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from sergeant.errors import ValidationError
from sergeant.rules.rulesets import MAX_TRICK_COUNT, RULESETS, Rules, Ruleset
from sergeant.rules.value import Json


class Restriction(NamedTuple):
    """A house rule can't be set in a preset whose rules satisfy `applies_to`. `reason` completes "which ..."."""

    applies_to: Callable[[Rules], bool]
    reason: str


class HouseRule(NamedTuple):
    description: str
    restrictions: tuple[Restriction, ...] = ()
    bounds: tuple[int, int] | None = None
    """For a rule whose value is None or an integer: the inclusive range. Others are booleans, except `exchange`."""


_NO_TALON = Restriction(lambda rules: not rules.talon_size, "has no talon")
_NO_EXCHANGE = Restriction(lambda rules: rules.exchange == "none", "has no exchange")
_HAS_NO_TRUMP = Restriction(lambda rules: rules.contracts, "always has no-trump as a contract")
_NO_WIN_BY_TRICKS = (
    Restriction(lambda rules: rules.trick_count < MAX_TRICK_COUNT, f"has fewer than {MAX_TRICK_COUNT} tricks"),
    Restriction(lambda rules: rules.contracts, "has misère, where tricks count against you"),
)

HOUSE_RULES = {
    "must_trump": HouseRule("A player with no card of the suit led must trump if able."),
    "must_beat": HouseRule("A player who must follow suit or must trump has to take the lead in the trick if able."),
    "declarer_leads": HouseRule("The declarer leads first, instead of the declarer's left."),
    "claims": HouseRule('"I take the rest" is allowed, except in misère.'),
    "winning_score": HouseRule("The match ends after a deal that leaves a score this high.", bounds=(1, 100)),
    "no_trump": HouseRule("The declarer may name `N`.", (_HAS_NO_TRUMP,)),
    "exchange": HouseRule("How the previous deal's results are settled: `give`, `pull` or `none`.", (_NO_EXCHANGE,)),
    "talon_before_discard": HouseRule("The declarer takes the talon before discarding.", (_NO_TALON,)),
    "talon_face_up": HouseRule("Everyone sees the talon when it is taken.", (_NO_TALON,)),
    "shows_talon": HouseRule(
        "A declarer who was down shows high talon cards to trading partners.", (_NO_TALON, _NO_EXCHANGE)
    ),
    "winning_tricks": HouseRule(
        "This many tricks in one deal win the match.", _NO_WIN_BY_TRICKS, bounds=(9, MAX_TRICK_COUNT)
    ),
    "wins_at_once": HouseRule("Reaching `winning_tricks` ends the deal at once.", _NO_WIN_BY_TRICKS),
}


def get_ruleset(ruleset_id: str) -> Ruleset:
    """Return the preset `ruleset_id`. Raises ValidationError for the field `ruleset` if there is none."""
    if ruleset_id not in RULESETS:
        raise ValidationError.from_field("ruleset", f"Must be one of: {', '.join(RULESETS)}.")
    return RULESETS[ruleset_id]


def resolve_rules(ruleset_id: str, house_rules: Mapping[str, object] | None = None, duplicate: bool = False) -> Rules:
    """Return the rules of the preset `ruleset_id` with `house_rules` applied, for a `duplicate` or ordinary match.

    Raises ValidationError, which names each invalid house rule as `house_rules.NAME` and says why.
    """
    ruleset, house_rules = get_ruleset(ruleset_id), house_rules or {}
    errors = {
        f"house_rules.{name}": [error]
        for name, value in house_rules.items()
        if (error := _get_house_rule_error(ruleset, name, value, duplicate))
    }
    if errors:
        raise ValidationError(errors)
    return replace(ruleset.rules, **house_rules)


def resolve_max_deals(ruleset_id: str, max_deals: int | None, field: str = "max_deals") -> int | None:
    """Return `max_deals`, or the preset's default if it is None.

    Raises ValidationError for `field` if the preset can't last that many deals.
    """
    ruleset = get_ruleset(ruleset_id)
    limit = ruleset.rules.deal_limit
    if max_deals is None:
        return ruleset.default_max_deals or limit
    if max_deals < 1:
        raise ValidationError.from_field(field, "Must be at least 1.")
    if limit is not None and max_deals > limit:
        message = f"Must be at most {limit} in {ruleset_id}, since every player has then named every contract."
        raise ValidationError.from_field(field, message)
    return max_deals


def list_allowed_house_rules(ruleset: Ruleset) -> list[str]:
    """Return the names of the house rules that can be set in `ruleset`."""
    return [name for name in HOUSE_RULES if not _find_restriction(ruleset, name)]


def find_house_rules(ruleset_id: str, rules: Rules) -> Json:
    """Return the house rules whose values in `rules` differ from those of the preset `ruleset_id`."""
    preset = RULESETS[ruleset_id].rules
    return {name: getattr(rules, name) for name in HOUSE_RULES if getattr(rules, name) != getattr(preset, name)}


def _find_restriction(ruleset: Ruleset, name: str) -> Restriction | None:
    return next((item for item in HOUSE_RULES[name].restrictions if item.applies_to(ruleset.rules)), None)


def _get_house_rule_error(ruleset: Ruleset, name: str, value: object, duplicate: bool) -> str | None:
    if name not in HOUSE_RULES:
        return f"Unknown house rule. Those of {ruleset.id} are: {', '.join(list_allowed_house_rules(ruleset))}."
    if restriction := _find_restriction(ruleset, name):
        return f"Can't be set in {ruleset.id}, which {restriction.reason}."
    if name == "exchange":
        preset_value = ruleset.rules.exchange
        return None if value in ("none", preset_value) else f'Must be "none" or "{preset_value}" in {ruleset.id}.'
    if bounds := HOUSE_RULES[name].bounds:
        if duplicate and value is not None:
            return "Can't be set in a duplicate match, which only its number of deals ends."
        is_valid = value is None or (type(value) is int and bounds[0] <= value <= bounds[1])
        return None if is_valid else f"Must be null, or an integer from {bounds[0]} to {bounds[1]}."
    return None if isinstance(value, bool) else "Must be true or false."
