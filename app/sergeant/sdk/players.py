"""Finds the `choose(table) -> action` function for a player's name on the command line."""

import importlib.util
import random
import sys
import sysconfig
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, cast

from sergeant import ai
from sergeant.sdk.api_types import Action, Table

type ChooseFunction = Callable[[Any], object]
"""Takes a Table, and should return an action."""

BUILT_IN_PLAYERS = (*ai.LEVELS, "random")
_UNCOMPILED_LEVELS = ("beginner", "easy")
_DEFAULT_FUNCTION = "choose"


class PlayerError(Exception):
    """A player failed to load or to answer a turn. The message is for the bot's author."""


class PlayerName(NamedTuple):
    file: Path | None
    """None for one of BUILT_IN_PLAYERS."""
    function: str


def parse_player_name(name: str) -> PlayerName:
    """Parse an AI level or `random` in any letter case, `FILE:FUNCTION`, or `FILE` for its `choose`.

    Raises PlayerError if it is none of these, or if the file doesn't exist.
    """
    name = name.strip()
    if name.lower() in BUILT_IN_PLAYERS:
        return PlayerName(None, name.lower())
    file_name, separator, function = name.rpartition(":")
    if not (separator and function.isidentifier()):
        file_name, function = name, _DEFAULT_FUNCTION
    file = Path(file_name).expanduser() if file_name.startswith("~/") else Path(file_name)
    if file.is_file():
        return PlayerName(file, function)
    if separator or file.suffix or file.name != file_name:
        raise PlayerError(f"There is no file {file}.")
    raise PlayerError(f"{name!r} is not a player. Give {', '.join(BUILT_IN_PLAYERS)} or FILE:FUNCTION.")


def list_labels(names: Sequence[str]) -> list[str]:
    """Return a short, distinct label for each of `names`. Raises as `parse_player_name` does."""
    players = [resolve_player(name) for name in names]

    def format_label(player: PlayerName, part_count: int) -> str:
        if player.file is None:
            return player.function
        suffix = "" if player.function == _DEFAULT_FUNCTION else f":{player.function}"
        return f"{Path(*player.file.parts[-part_count:])}{suffix}"

    labels, counts = [], Counter[PlayerName]()
    for player in players:
        part_count = 1
        while any(
            format_label(other, part_count) == format_label(player, part_count) for other in {*players} - {player}
        ):
            part_count += 1
        counts[player] += 1
        labels.append(format_label(player, part_count) + (f" #{counts[player]}" if players.count(player) > 1 else ""))
    return labels


def load_player(name: str) -> ChooseFunction:
    """Return the function for `name`, importing its file into this process.

    Raises PlayerError if there is no such function, and whatever the import raises.
    """
    file, function = parse_player_name(name)
    if file is not None:
        choose: ChooseFunction | None = getattr(_import_file(file.resolve()), function, None)
        if not callable(choose):
            raise PlayerError(f"{file} has no function named {function!r}.")
        return choose
    if function == "random":
        return choose_at_random
    if function not in _UNCOMPILED_LEVELS:
        ai.warm_up()
    return partial(ai.choose, function)


def choose_at_random(table: Table) -> Action:
    """Return a uniformly random legal answer to the turn in `table`. It never claims, and objects to every claim."""
    turn = table["turn"]
    assert turn is not None
    if turn["type"] == "play":
        return {"type": "play", "card": random.choice(turn["cards"])}
    if turn["type"] == "trump":
        return {"type": "trump", "suit": random.choice(turn["suits"])}
    if turn["type"] == "vote":
        return {"type": "vote", "accept": False}
    return cast("Action", {"type": turn["type"], "cards": random.sample(turn["cards"], turn["count"])})


def resolve_player(name: str) -> PlayerName:
    """Like `parse_player_name`, with an absolute `file`, so that two names of one player are equal."""
    file, function = parse_player_name(name)
    return PlayerName(file and file.resolve(), function)


def _import_file(file: Path) -> ModuleType:
    # The bot's own modules hide installed packages, but not the standard library, which this process needs.
    site_packages = sysconfig.get_path("purelib")
    sys.path.insert(sys.path.index(site_packages) if site_packages in sys.path else len(sys.path), str(file.parent))
    # Pickle and the bot's subprocesses find its classes by module name, so use the importable one if there is one.
    found = importlib.util.find_spec(file.stem) if file.stem.isidentifier() and file.stem not in sys.modules else None
    name = file.stem if found and found.origin == str(file) else f"bot_{zlib.crc32(bytes(file)):08x}"
    loader = SourceFileLoader(name, str(file))
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module
