"""The parameter types and options that several commands share."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import click

from sergeant.errors import ValidationError
from sergeant.rules.house_rules import resolve_rules
from sergeant.rules.rulesets import DEFAULT_RULESET, RULESETS
from sergeant.rules.value import Json
from sergeant.rules.view_types import ClockView
from sergeant.sdk.inputs import parse_ruleset_id


class FilePath(click.Path):
    """A file's Path. It expands `~`, which a shell leaves as it is in quotes and in `--option=~/file`."""

    def __init__(self, *, exists: bool = False, allow_dash: bool = False) -> None:
        super().__init__(exists=exists, dir_okay=False, allow_dash=allow_dash, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 - Path's raises for `~unknown`


class RulesetChoice(click.Choice[str]):
    """A rule set's id, given in any form that `parse_ruleset_id` accepts."""

    def __init__(self) -> None:
        super().__init__(list(RULESETS))

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        with suppress(ValidationError):
            value = parse_ruleset_id(value)
        return super().convert(value, param, ctx)


ruleset_option = click.option("--ruleset", type=RulesetChoice(), default=DEFAULT_RULESET, show_default=True)
house_rule_option = click.option(
    "--house-rule",
    "house_rule_texts",
    multiple=True,
    metavar="NAME[=VALUE]",
    help="Override a rule, as in must_beat, claims=false or winning_score=12. May be repeated.",
)


def define_move_timeout_option[F: Callable[..., Any]](default_s: float) -> Callable[[F], F]:
    """Return the decorator that adds `--move-timeout`."""
    return click.option(
        "--move-timeout",
        "move_timeout_s",
        type=click.FloatRange(0, min_open=True),
        default=default_s,
        show_default=True,
        metavar="S",
        help="Interrupt a call of the bot after S seconds, which may be inf.",
    )


def parse_clock(_context: click.Context, _parameter: click.Parameter, text: str | None) -> ClockView | None:
    """Return the clock that `SECONDS[+INCREMENT]` gives. Raises BadParameter for any other `text`."""
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,9})s?(?:\+(\d{1,9})s?)?", text.replace(" ", ""))):
        raise click.BadParameter("Give seconds and an increment, such as 600+5.")
    return {"initial_s": int(match[1]), "increment_s": int(match[2] or 0)}


def parse_reference(text: str) -> tuple[str, str]:
    """Return the id and the invite, which may be empty, in `ID[:INVITE]` or in a table's or tournament's link."""
    text = text.strip()
    if match := re.search(r"/(?:tables|tournaments)/(\w+)(.*)", text):
        return match[1], parse_qs(urlsplit(match[2]).query).get("invite", [""])[0]
    return text.partition(":")[::2]


def parse_house_rules(ruleset_id: str, texts: tuple[str, ...]) -> Json:
    """Return the house rules that `texts` give. Raises BadParameter for one that the preset can't take."""
    house_rules = {}
    for text in texts:
        name, separator, value_text = text.lower().partition("=")
        value = value_text.strip() if separator else True
        with suppress(ValueError):
            value = json.loads(value_text)
        house_rules[name.strip().replace("-", "_")] = value
    try:
        resolve_rules(ruleset_id, house_rules)
    except ValidationError as error:
        raise click.BadParameter(str(error).replace("house_rules.", ""), param_hint="--house-rule") from None
    return house_rules
