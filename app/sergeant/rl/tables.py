"""Conversion between the API's Tables and actions and the environments' arrays, and a policy as a bot."""

import operator
from collections.abc import Callable, Sequence
from typing import SupportsIndex, cast

import numpy as np

from sergeant.rl.observations import ACTION_COUNT, ACTION_NAMES, Int8Array, observe_states
from sergeant.rules.actions import Discard, Give, NameTrump, Play
from sergeant.sdk.api_types import Action, Table
from sergeant.sdk.game_state import GameState
from sergeant.sdk.inputs import InvalidActionError, parse_bot_action
from sergeant.simulation import engine
from sergeant.simulation.conversion import load_table
from sergeant.simulation.state import FIRST_CONTRACT_ACTION

type Policy = Callable[[Int8Array, Int8Array], SupportsIndex]


def encode_table(table: Table, chosen: Sequence[int] = ()) -> tuple[Int8Array, Int8Array]:
    """Return the observation and the action mask that an environment gives the seat of `table` in that position.

    `chosen` has the action indexes of the cards already picked in an unfinished give or discard.
    Raises ValueError for a spectator's Table, one with no deal, or a `chosen` that its turn doesn't allow.
    """
    if table["you"] is None:
        raise ValueError("An observation needs a seat's Table, and this is a spectator's: `you` is null.")
    states, viewers = load_table(table), np.array([table["you"]])
    observations, action_masks = observe_states(states, viewers)
    if len(chosen) >= _count_choices(table):
        raise ValueError(f"chosen must have fewer than {_count_choices(table)} cards in this turn.")
    for index in chosen:
        if not (0 <= index < ACTION_COUNT and action_masks[0, index]):
            raise ValueError(f"chosen has {index}, which the action mask doesn't allow.")
        engine.apply_actions(states, np.array([index], np.int64))
        observations, action_masks = observe_states(states, viewers)
    return observations[0], action_masks[0]


def encode_action(action: Action) -> list[int]:
    """Return the action indexes that make up `action`: none for a claim or a vote. Raises IllegalActionError."""
    match parse_bot_action(action):
        case Play(card):
            return [card]
        case NameTrump(contract):
            return [FIRST_CONTRACT_ACTION + contract]
        case Give(cards) | Discard(cards):
            return list(cards)
    return []


def create_bot(policy: Policy) -> Callable[[Table], Action]:
    """Return a `choose` function that asks `policy(observation, action_mask)` for an action index.

    It asks once for each card of a give or a discard. It never claims, and objects to every claim.
    The function raises IllegalActionError if `policy` returns an index that the mask doesn't allow.
    """

    def choose(table: Table) -> Action:
        turn = table["turn"]
        if turn is None:
            raise ValueError("The Table has no turn for its seat.")
        if turn["type"] == "vote":
            return {"type": "vote", "accept": False}
        chosen: list[int] = []
        for _ in range(_count_choices(table)):
            observation, action_mask = encode_table(table, chosen)
            legal_indexes = np.flatnonzero(action_mask).tolist()
            index = operator.index(policy(observation, action_mask))
            if index not in legal_indexes:
                raise InvalidActionError(f"The policy returned {index}, but the action mask allows {legal_indexes}.")
            chosen.append(index)
        names = [ACTION_NAMES[index] for index in chosen]
        if turn["type"] == "play":
            return {"type": "play", "card": names[0]}
        if turn["type"] == "trump":
            return {"type": "trump", "suit": names[0]}
        return cast("Action", {"type": turn["type"], "cards": names})

    _compile_kernels()
    return choose


def _count_choices(table: Table) -> int:
    turn = table["turn"]
    return turn["count"] if turn is not None and (turn["type"] == "give" or turn["type"] == "discard") else 1


def _compile_kernels() -> None:
    """Encode a discard now, so that no turn's clock pays for compiling."""
    state = GameState.create()
    state.apply_action({"type": "trump", "suit": "S"})
    table = state.get_view(state.current_seat)
    encode_table(table, [int(encode_table(table)[1].argmax())])
