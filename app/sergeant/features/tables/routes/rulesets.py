"""The rule sets."""

from sergeant.api import examples
from sergeant.api.operation import Resource
from sergeant.api.schemas.pages import PageQuery, define_page_schema, paginate_items
from sergeant.features.tables.schemas.rulesets import RulesetSchema
from sergeant.pages import Page
from sergeant.rules.house_rules import list_allowed_house_rules
from sergeant.rules.rulesets import RULESETS, serialize_rules
from sergeant.rules.value import Json

blueprint = Resource("rulesets", "The variants of the game.")

_RULESETS: list[Json] = [
    {
        "id": ruleset.id,
        "name": ruleset.name,
        "description": ruleset.description,
        **serialize_rules(ruleset.rules),
        "allowed_house_rules": list_allowed_house_rules(ruleset),
        "default_max_deals": ruleset.default_max_deals,
        "max_deals_limit": ruleset.rules.deal_limit,
    }
    for ruleset in RULESETS.values()
]


@blueprint.operation(
    "GET",
    "/v1/rulesets",
    query=PageQuery,
    reply=define_page_schema(RulesetSchema),
    example=examples.build_page(*_RULESETS),
)
def list_rulesets(query: Json) -> Page[Json]:
    """List the rule sets

    Each is data that the engine reads. The first is the default.
    """
    return paginate_items(_RULESETS, query)
