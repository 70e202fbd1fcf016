"""The answers to a turn that the policy network proposes. A give or a discard takes one action for each card."""

from dataclasses import dataclass

import numpy as np

from sergeant.ai.networks import Weights, compute_log_probabilities, run_policy
from sergeant.ai.observation import Choice, Observation
from sergeant.ai.options import apply_options
from sergeant.rules.notation import build_card_set, list_cards
from sergeant.simulation.conversion import load_match
from sergeant.simulation.state import FIRST_CONTRACT_ACTION, States


@dataclass(frozen=True, slots=True)
class Candidate:
    actions: tuple[int, ...]
    """The simulator's actions, in increasing order."""
    log_probability: float

    @property
    def choice(self) -> Choice:
        return _build_choice(self.actions)


def list_actions(observation: Observation, choice: Choice) -> tuple[int, ...]:
    """Return the simulator's actions that make `choice`, in increasing order."""
    offset = FIRST_CONTRACT_ACTION if observation.turn_type == "trump" else 0
    return tuple(offset + index for index in list_cards(choice))


def choose_greedily(policy: Weights, observation: Observation) -> Choice:
    """Return the answer that takes the policy's likeliest option at each step."""
    states, actions = load_match(observation.match), list[int]()
    for _ in range(observation.choice_size):
        if actions:
            apply_options(states, np.array(actions[-1:]), False)
        options, logits = run_policy(policy, states, {})
        actions.append(int(options.actions[logits.argmax()]))
    return _build_choice(tuple(actions))


def list_candidates(policy: Weights, root: States, step_count: int, beam_width: int) -> list[Candidate]:
    """Return, likeliest first, the sets of `step_count` actions that a beam search finds from the one state `root`."""
    states, beam = root, [Candidate((), 0.0)]
    for step in range(1, step_count + 1):
        options, logits = run_policy(policy, states, {})
        parents, log_probabilities = options.state_indexes, compute_log_probabilities(logits, options.starts)
        extensions: dict[tuple[int, ...], tuple[float, int]] = {}
        for index, (action, parent) in enumerate(zip(options.actions.tolist(), parents.tolist(), strict=True)):
            actions = tuple(sorted((*beam[parent].actions, action)))
            log_probability = beam[parent].log_probability + float(log_probabilities[index])
            if actions in extensions:
                log_probability = np.logaddexp(extensions[actions][0], log_probability)
            extensions[actions] = log_probability, index
        kept = sorted(extensions.items(), key=lambda item: -item[1][0])[:beam_width]
        beam = [Candidate(actions, log_probability) for actions, (log_probability, _) in kept]
        if step < step_count:
            indexes = np.array([index for _, (_, index) in kept])
            states = states.take(parents[indexes])
            apply_options(states, options.actions[indexes], False)
    return beam


def _build_choice(actions: tuple[int, ...]) -> Choice:
    return build_card_set(action % FIRST_CONTRACT_ACTION for action in actions)
