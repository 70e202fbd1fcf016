"""The PettingZoo environment, as a wrapper of one game of `VectorEnv`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from sergeant.errors import ValidationError
from sergeant.rl.observations import ACTION_COUNT, OBSERVATION_HIGH, OBSERVATION_LOW, Int8Array, observe_states
from sergeant.rl.vector_env import Episode, VectorEnv
from sergeant.rules.notation import CARD_NAMES, CONTRACTS, list_card_names
from sergeant.rules.value import SEATS

_AGENTS = tuple(f"player_{seat}" for seat in SEATS)
_RENDER_MODES = ["ansi", "human"]


class AecEnv(AECEnv[str, dict[str, Int8Array], Any]):  # type: ignore[misc]
    """The agents `player_0` to `player_2` are the seats. An observation has `observation` and `action_mask`."""

    metadata = {"name": "sergeant_v0", "render_modes": _RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        ruleset: str,
        house_rules: Mapping[str, object] | None,
        episode: Episode,
        max_deals: int | None,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *_RENDER_MODES):
            raise ValidationError.from_field("render_mode", f"Must be None, or one of: {', '.join(_RENDER_MODES)}.")
        self.render_mode = render_mode
        self.vector_env = VectorEnv(1, ruleset, house_rules=house_rules, episode=episode, max_deals=max_deals)
        self.possible_agents = list(_AGENTS)
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(OBSERVATION_LOW, OBSERVATION_HIGH, dtype=np.int8),
                action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8),
            )
            for agent in _AGENTS
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode. A `seed` repeats this episode and those that follow it. `options` is ignored."""
        self.vector_env.reset(seed)
        self.agents = list(_AGENTS)
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}
        self._skip_agent_selection = None
        self.agent_selection = _AGENTS[self.vector_env.current_seats[0]]

    def observe(self, agent: str) -> dict[str, Int8Array]:
        """Return what `agent` sees. Its `action_mask` is all 0 unless it must act."""
        observations, action_masks = observe_states(self.vector_env.states, np.array([_AGENTS.index(agent)]))
        return {"observation": observations[0], "action_mask": action_masks[0]}

    def step(self, action: Any) -> None:
        """Take `action`, which is None for a terminated agent. Raises IllegalActionError if the mask forbids it."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        rewards, terminated = self.vector_env.apply_actions(np.ravel(action), auto_reset=False)
        if terminated[0]:
            self.rewards = dict(zip(_AGENTS, rewards[0].tolist(), strict=True))
            self.terminations = dict.fromkeys(_AGENTS, True)
            self._accumulate_rewards()
        self.agent_selection = _AGENTS[self.vector_env.current_seats[0]]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Return the position as text, with every hand, or print it if `render_mode` is `human`."""
        (state,) = self.vector_env.states
        trick = state["plays"][3 * state["trick_index"] :][: state["position"]]
        contract = CONTRACTS[state["contract"]] if state["contract"] >= 0 else "-"
        lines = [
            f"Deal {state['deal_number']}, contract {contract}, trick: {' '.join(CARD_NAMES[card] for card in trick)}"
        ]
        for seat, agent in enumerate(_AGENTS):
            hand = " ".join(list_card_names(int(state["hands"][seat])))
            lines.append(f"{agent} {state['taken'][seat]}/{state['targets'][seat]} {hand}")
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""
