"""`VectorEnv`: many games stepped at once by compiled code."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sergeant.errors import ValidationError
from sergeant.rl.observations import ACTION_COUNT, Int8Array, observe_states
from sergeant.rules.cards import count_cards
from sergeant.rules.match_config import create_match_config
from sergeant.rules.rulesets import DEFAULT_RULESET
from sergeant.sdk.inputs import InvalidActionError, parse_ruleset_id
from sergeant.simulation import engine
from sergeant.simulation.compiled import kernel
from sergeant.simulation.state import DEAL_OVER, MATCH_OVER, Integers, States, create_states

type Episode = Literal["deal", "match"]
type Rewards = NDArray[np.float32]
type Flags = NDArray[np.bool_]


class VectorEnv:
    """`env_count` independent games, in each of which every step is the action of the seat whose turn it is."""

    def __init__(
        self,
        env_count: int,
        ruleset: str = DEFAULT_RULESET,
        seed: int | None = None,
        *,
        house_rules: Mapping[str, object] | None = None,
        episode: Episode = "deal",
        max_deals: int | None = None,
    ) -> None:
        """An `episode` is a match's first deal, or a whole match. Raises ValidationError for an invalid argument."""
        if env_count < 1:
            raise ValidationError.from_field("env_count", "Must be at least 1.")
        if episode not in ("deal", "match"):
            raise ValidationError.from_field("episode", 'Must be "deal" or "match".')
        self.env_count = env_count
        self._config = create_match_config(parse_ruleset_id(ruleset), "", max_deals, house_rules=house_rules)
        self._is_match = episode == "match"
        self.states = create_states(env_count, self._config.rules, self._config.max_deals, seed)
        """The games as records of `sergeant.simulation.state.STATE`, hidden cards included."""
        engine.start_matches(self.states)

    @property
    def current_seats(self) -> Integers:
        """For each game, the seat that saw the latest observation and takes the next action."""
        seats: Integers = self.states["actor"].copy()
        return seats

    def reset(self, seed: int | None = None) -> tuple[Int8Array, Int8Array]:
        """Start a new episode in every game, and return `(observations, action_masks)`. A `seed` repeats a run."""
        if seed is not None:
            self.states = create_states(self.env_count, self._config.rules, self._config.max_deals, seed)
        engine.start_matches(self.states)
        return observe_states(self.states, self.current_seats)

    def step(self, actions: ArrayLike) -> tuple[Int8Array, Int8Array, Rewards, Flags]:
        """Take one action index in each game, and return `(observations, action_masks, rewards, terminated)`.

        `rewards` has a column for each seat, and is 0 until the episode ends. Where it has `terminated`, the
        observation is the first of the next episode. Raises as `apply_actions` does.
        """
        rewards, terminated = self.apply_actions(actions, auto_reset=True)
        return *observe_states(self.states, self.current_seats), rewards, terminated

    def apply_actions(self, actions: ArrayLike, *, auto_reset: bool) -> tuple[Rewards, Flags]:
        """Take `actions` without observing, and return `(rewards, terminated)`.

        Raises IllegalActionError, and changes no game, unless each is an integer that its game's mask allows.
        """
        indexes = np.asarray(actions)
        if indexes.shape != (self.env_count,) or indexes.dtype.kind not in "iu":
            raise InvalidActionError(
                f"actions must be integers of shape ({self.env_count},), not {indexes.dtype} of shape {indexes.shape}."
            )
        rewards, terminated = np.zeros((self.env_count, 3), np.float32), np.zeros(self.env_count, np.bool_)
        index = _step_states(self.states, indexes.astype(np.int64), self._is_match, auto_reset, rewards, terminated)
        if index >= 0:
            raise InvalidActionError(f"The action mask of game {index} doesn't allow action {indexes[index]}.")
        return rewards, terminated


@kernel
def _step_states(
    states: States, actions: Integers, is_match: bool, auto_reset: bool, rewards: Rewards, terminated: Flags
) -> int:
    """Return the index of the first illegal action, having changed nothing, or else -1."""
    for index in range(len(states)):
        if not (0 <= actions[index] < ACTION_COUNT and engine.get_legal_actions(states[index]) >> actions[index] & 1):
            return index
    for index in range(len(states)):
        state = states[index]
        engine.apply_action(state, actions[index])
        if state["phase"] == DEAL_OVER and is_match:
            engine.start_next_deal(state)
        elif state["phase"] in (DEAL_OVER, MATCH_OVER):
            terminated[index], winners = True, int(np.int64(state["winners"]))
            for seat in range(3):
                if is_match:
                    rewards[index, seat] = 3 * (winners >> seat & 1) / count_cards(winners) - 1
                else:
                    rewards[index, seat] = state["results"][seat]
            if auto_reset:
                engine.start_match(state)
    return -1
