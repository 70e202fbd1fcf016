"""Reinforcement learning on the compiled simulator. Importing this package loads Numba."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from sergeant.rl.observations import (
    ACTION_COUNT,
    ACTION_NAMES,
    OBSERVATION_FIELDS,
    OBSERVATION_HIGH,
    OBSERVATION_LOW,
    OBSERVATION_SIZE,
)
from sergeant.rl.tables import create_bot, encode_action, encode_table
from sergeant.rl.vector_env import Episode, VectorEnv
from sergeant.rules.rulesets import DEFAULT_RULESET

if TYPE_CHECKING:
    from sergeant.rl.aec_env import AecEnv

__all__ = [
    "ACTION_COUNT",
    "ACTION_NAMES",
    "OBSERVATION_FIELDS",
    "OBSERVATION_HIGH",
    "OBSERVATION_LOW",
    "OBSERVATION_SIZE",
    "VectorEnv",
    "create_bot",
    "create_env",
    "encode_action",
    "encode_table",
]


def create_env(
    ruleset: str = DEFAULT_RULESET,
    house_rules: Mapping[str, object] | None = None,
    *,
    episode: Episode = "deal",
    max_deals: int | None = None,
    render_mode: str | None = None,
) -> "AecEnv":  # noqa: UP037 - `inspect.signature` would evaluate the bare name
    """Return a PettingZoo AEC environment with the observations, actions and rewards of `VectorEnv`.

    Raises ImportError without the extra `rl`, and ValidationError for an invalid argument.
    """
    try:
        from sergeant.rl.aec_env import AecEnv
    except ModuleNotFoundError as error:
        raise ImportError("create_env needs PettingZoo, which is the extra `rl`: pip install pettingzoo") from error
    return AecEnv(ruleset, house_rules, episode, max_deals, render_mode)
