"""The schemas of rule sets and house rules. `sergeant.rules.house_rules` says which presets take which."""

from typing import Any, get_args

from marshmallow import fields

from sergeant.api.schemas import game
from sergeant.api.schemas.base import (
    BodySchema,
    ResponseSchema,
    define_boolean,
    define_enum,
    define_integer,
    define_list,
    define_nested,
    define_string,
)
from sergeant.rules.house_rules import HOUSE_RULES
from sergeant.rules.view_types import DeclarerRole, ExchangeRule


def _define_house_rule_fields() -> dict[str, fields.Field[Any]]:
    def define_field(name: str) -> fields.Field[Any]:
        rule = HOUSE_RULES[name]
        if name == "exchange":
            return define_enum(get_args(ExchangeRule.__value__), rule.description)
        if rule.bounds:
            return define_integer(rule.description, *rule.bounds, allow_none=True)
        return define_boolean(rule.description)

    return {name: define_field(name) for name in HOUSE_RULES}


class HouseRulesSchema(BodySchema.from_dict(_define_house_rule_fields())):  # type: ignore[misc]
    """Overrides of a rule set's fields. Its `allowed_house_rules` says which it takes."""


class RulesSchema(ResponseSchema.from_dict(_define_house_rule_fields())):  # type: ignore[misc]
    """Every rule that varies between tables."""

    targets = define_list(define_integer(), "For the dealer, the dealer's left and the third player.")
    pack_size = define_integer("52, or 30: 8 to ace in each suit, with 7H and 7S. Cards left over are the talon.")
    declarer = define_enum(get_args(DeclarerRole.__value__), "Who names trumps: the dealer or the dealer's left.")
    first_packet = define_integer("Each seat holds only this many cards until the contract is named.", allow_none=True)
    contracts = define_boolean("Each player may name each suit, `N` and `M` once in a match.")


class RulesetSchema(RulesSchema):
    id = game.define_ruleset("What to send as `ruleset`.")
    name = define_string()
    description = define_string()
    allowed_house_rules = define_list(define_enum(HOUSE_RULES), "The fields that `house_rules` may override.")
    default_max_deals = define_integer("A table's `max_deals` if it sets none.", allow_none=True)
    max_deals_limit = define_integer("The highest `max_deals`, if the rules limit it.", allow_none=True)


def define_house_rules() -> fields.Nested:
    """Return the optional `house_rules` field of a request."""
    return define_nested(
        HouseRulesSchema, "A value that differs from the rule set's makes the match unrated.", load_default=None
    )
