"""Parsing of the values that a bot's author passes, in any of their usual forms."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from sergeant.errors import IllegalActionError, ValidationError
from sergeant.rules.actions import Action, parse_action
from sergeant.rules.house_rules import get_ruleset
from sergeant.rules.notation import CARD_NAMES
from sergeant.rules.rulesets import RULESETS

_ENVELOPE_FIELDS = ("turn", "table")


class InvalidActionError(IllegalActionError):
    """A value is not an action, or not an action index that the mask allows."""

    code = ValidationError.code


def parse_bot_action(value: object) -> Action:
    """Return the action that `value` describes, ignoring its `turn` and `table`.

    `value` may be any mapping, its `cards` any iterable, and any field a NumPy value. Raises InvalidActionError.
    """
    try:
        return parse_action(value, _ENVELOPE_FIELDS)
    except ValidationError:
        if isinstance(value, Mapping):
            value = {field: _convert_to_builtin(item) for field, item in value.items()}
    try:
        return parse_action(value, _ENVELOPE_FIELDS)
    except ValidationError as error:
        raise InvalidActionError(error.detail) from None


def parse_ruleset_id(text: str) -> str:
    """Return the id of the rule set whose id or name is `text`, ignoring letter case, spaces and punctuation.

    Raises ValidationError, which lists the ids.
    """
    if text not in RULESETS:
        for ruleset in RULESETS.values():
            if _fold_name(text) in (_fold_name(ruleset.id), _fold_name(ruleset.name)):
                return ruleset.id
    return get_ruleset(text).id


def _fold_name(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _convert_to_builtin(value: object) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        # One more than `parse_action` accepts, so that an endless iterator is rejected.
        return list(islice(value, len(CARD_NAMES) + 1))
    return value
