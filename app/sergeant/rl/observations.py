"""The observation: what one seat may see of a state, as a flat int8 vector. docs/bots.md describes each field.

Seats are relative to the viewer: 0 is the viewer, 1 its left and 2 its right.
"""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sergeant.rules.cards import CardSet, count_cards
from sergeant.rules.formulas import CONTRACT_COUNT
from sergeant.rules.notation import CARD_NAMES, CONTRACTS
from sergeant.rules.rulesets import MAX_TRICK_COUNT
from sergeant.simulation import engine, knowledge
from sergeant.simulation.compiled import jitable, kernel
from sergeant.simulation.state import ACTION_COUNT as ACTION_COUNT
from sergeant.simulation.state import DEAL_OVER, DISCARD, GIVE, Integers, State, States

type Int8Array = NDArray[np.int8]

ACTION_NAMES = (*CARD_NAMES, *CONTRACTS)
_CARD_COUNT = len(CARD_NAMES)
_MAX_VALUE = 100
"""Scores and counts of deals are clipped to this magnitude."""


class _Field(NamedTuple):
    name: str
    size: int
    low: int = 0
    high: int = 1


_CARD_SET_FIELDS = (
    _Field("hand", _CARD_COUNT),
    _Field("unseen", _CARD_COUNT),
    _Field("trick", 3 * _CARD_COUNT),
    _Field("played", 3 * _CARD_COUNT),
    _Field("excluded", 3 * _CARD_COUNT),
    _Field("known", 2 * _CARD_COUNT),
    _Field("given", 2 * _CARD_COUNT),
    _Field("received", 2 * _CARD_COUNT),
    _Field("discards", _CARD_COUNT),
    _Field("talon", _CARD_COUNT),
)
_NUMBER_FIELDS = (
    _Field("play_order", _CARD_COUNT, high=3 * MAX_TRICK_COUNT),
    _Field("phase", 4),
    _Field("contract", CONTRACT_COUNT),
    _Field("actor", 3),
    _Field("dealer", 3),
    _Field("declarer", 3),
    _Field("receiver", 2),
    _Field("cards_to_choose", 1, high=MAX_TRICK_COUNT),
    _Field("exchange_counts", 9, high=MAX_TRICK_COUNT),
    _Field("targets", 3, high=MAX_TRICK_COUNT),
    _Field("taken", 3, high=MAX_TRICK_COUNT),
    _Field("last_results", 3, -MAX_TRICK_COUNT, MAX_TRICK_COUNT),
    _Field("scores", 3, -_MAX_VALUE, _MAX_VALUE),
    _Field("deals", 2, high=_MAX_VALUE),
    _Field("used_contracts", 3 * CONTRACT_COUNT),
    _Field("rule_flags", 12),
    _Field("rule_numbers", 5, high=_MAX_VALUE),
)
_FIELDS = (*_CARD_SET_FIELDS, *_NUMBER_FIELDS)
_SIZES = [field.size for field in _FIELDS]

OBSERVATION_SIZE = sum(_SIZES)
OBSERVATION_FIELDS = {
    field.name: slice(end - field.size, end) for field, end in zip(_FIELDS, accumulate(_SIZES), strict=True)
}
OBSERVATION_LOW: Int8Array = np.repeat(np.array([field.low for field in _FIELDS], np.int8), _SIZES)
OBSERVATION_HIGH: Int8Array = np.repeat(np.array([field.high for field in _FIELDS], np.int8), _SIZES)

# The kernel's view of the same bytes. It writes a set of cards four at a time, as 32-bit words.
_WORDS_PER_SET = _CARD_COUNT // 4
_RECORD = np.dtype(
    [
        *((field.name, "u4", (field.size // 4,)) for field in _CARD_SET_FIELDS),
        *((field.name, "i1", (field.size,)) for field in _NUMBER_FIELDS),
    ],
    align=True,
)
_NIBBLE_WORDS = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.int8).view(np.uint32).ravel()


def observe_states(states: States, viewers: Integers) -> tuple[Int8Array, Int8Array]:
    """Return new arrays of the observation and the action mask of the seat `viewers[i]` in each of `states`.

    They depend on no card that the seat can't see. The mask is all 0 unless the seat must act.
    """
    observations = np.zeros((len(states), OBSERVATION_SIZE), np.int8)
    action_masks = np.empty((len(states), ACTION_COUNT), np.int8)
    _fill_observations(states, viewers, observations.view(_RECORD), action_masks)
    return observations, action_masks


@kernel
def _fill_observations(states: States, viewers: Integers, records: NDArray[Any], action_masks: Int8Array) -> None:
    for index in range(len(states)):
        state, viewer, record = states[index], viewers[index], records[index, 0]
        _write_card_sets(state, viewer, record)
        _write_deal(state, viewer, record)
        _write_match(state, viewer, record)
        legal_actions = engine.get_legal_actions(state) if viewer == state["actor"] else 0
        for action in range(ACTION_COUNT):
            action_masks[index, action] = legal_actions >> action & 1


@jitable
def _add_cards(words: NDArray[np.uint32], set_index: int, cards: CardSet) -> None:
    if cards:
        for index in range(_WORDS_PER_SET):
            words[_WORDS_PER_SET * set_index + index] |= _NIBBLE_WORDS[cards >> 4 * index & 15]


@jitable
def _write_card_sets(state: State, viewer: int, record: Any) -> None:
    unseen = knowledge.get_unseen_cards(state, viewer)
    _add_cards(record["hand"], 0, state["hands"][viewer])
    _add_cards(record["unseen"], 0, unseen)
    _add_cards(record["discards"], 0, state["discards"] if viewer == state["declarer"] else 0)
    _add_cards(record["talon"], 0, knowledge.get_visible_talon(state, viewer))
    trick = 0
    for position in range(state["position"]):
        trick |= 1 << int(state["plays"][3 * state["trick_index"] + position])
    for offset in range(3):
        seat = (viewer + offset) % 3
        _add_cards(record["trick"], offset, state["played"][seat] & trick)
        _add_cards(record["played"], offset, state["played"][seat])
        _add_cards(record["excluded"], offset, state["excluded"][seat] & state["pack"])
        if offset:
            _add_cards(record["known"], offset - 1, knowledge.get_known_cards(state, viewer, seat) & unseen)
    for index in range(state["exchange_count"]):
        giver, receiver = state["givers"][index], state["receivers"][index]
        given, returned = state["given"][index], state["returned"][index]
        if giver == viewer:
            _add_cards(record["given"], (receiver - viewer + 2) % 3, given)
            _add_cards(record["received"], (receiver - viewer + 2) % 3, returned)
        elif receiver == viewer:
            _add_cards(record["given"], (giver - viewer + 2) % 3, returned)
            _add_cards(record["received"], (giver - viewer + 2) % 3, given * knowledge.is_exchange_done(state, index))


@jitable
def _write_deal(state: State, viewer: int, record: Any) -> None:
    phase, shift = state["phase"], 3 - viewer
    for index in range(3 * state["trick_index"] + state["position"]):
        record["play_order"][state["plays"][index]] = index + 1
    if phase < DEAL_OVER:
        record["phase"][phase] = 1
        record["actor"][(state["actor"] + shift) % 3] = 1
    if state["contract"] >= 0:
        record["contract"][state["contract"]] = 1
    record["dealer"][(state["dealer"] + shift) % 3] = 1
    record["declarer"][(state["declarer"] + shift) % 3] = 1
    for index in range(state["exchange_count"]):
        pair_index = 3 * ((state["givers"][index] + shift) % 3) + (state["receivers"][index] + shift) % 3
        record["exchange_counts"][pair_index] += state["exchange_sizes"][index]
    if viewer == state["actor"] and phase == GIVE:
        index = state["exchange_index"]
        record["receiver"][(state["receivers"][index] + shift) % 3 - 1] = 1
        record["cards_to_choose"][0] = state["exchange_sizes"][index] - count_cards(state["given"][index])
    elif viewer == state["actor"] and phase == DISCARD:
        record["cards_to_choose"][0] = state["talon_size"] - count_cards(state["discards"])


@jitable
def _write_match(state: State, viewer: int, record: Any) -> None:
    for offset in range(3):
        seat = (viewer + offset) % 3
        record["targets"][offset], record["taken"][offset] = state["targets"][seat], state["taken"][seat]
        record["last_results"][offset] = state["results"][seat]
        record["scores"][offset] = max(-_MAX_VALUE, min(state["scores"][seat], _MAX_VALUE))
        for contract in range(CONTRACT_COUNT):
            record["used_contracts"][CONTRACT_COUNT * offset + contract] = state["used_contracts"][seat] >> contract & 1
    record["deals"][0] = min(state["deal_number"], _MAX_VALUE)
    record["deals"][1] = max(0, min(state["max_deals"] - state["deal_number"] + 1, _MAX_VALUE))
    flags, numbers = record["rule_flags"], record["rule_numbers"]
    flags[0], flags[1], flags[2] = state["must_trump"], state["must_beat"], state["no_trump"]
    flags[3], flags[4], flags[5] = state["contracts"], state["left_declares"], state["declarer_leads"]
    flags[6], flags[7], flags[8] = state["talon_before_discard"], state["talon_face_up"], state["shows_talon"]
    flags[9], flags[10], flags[11] = state["has_gives"], state["has_pulls"], state["wins_at_once"]
    numbers[0], numbers[1], numbers[2] = state["trick_count"], state["talon_size"], state["first_packet"]
    numbers[3], numbers[4] = state["winning_tricks"], state["winning_score"]
