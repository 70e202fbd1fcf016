"""The record that holds one game. Seats are numbered as at the table, and cards are the bit sets of `rules.cards`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sergeant.rules.cards import get_pack
from sergeant.rules.rulesets import MAX_EXCHANGE_COUNT, MAX_TRICK_COUNT, Rules

type State = Any
"""One record of STATE."""
type States = NDArray[Any]
type Integers = NDArray[np.int64]

GIVE, TRUMP, DISCARD, PLAY, DEAL_OVER, MATCH_OVER = range(6)
"""Phases. GIVE includes giving a card back after a pull. There are no claims."""

FIRST_CONTRACT_ACTION = 52
ACTION_COUNT = 58
"""An action is a card (0 to 51) to give, discard or play, or FIRST_CONTRACT_ACTION plus a contract (C D H S N M).
Gives and discards take one action for each card."""

_FLAG_RULES = (
    *("contracts", "must_trump", "must_beat", "declarer_leads", "no_trump"),
    *("talon_before_discard", "talon_face_up", "shows_talon", "wins_at_once"),
)
_LIMIT_RULES = ("trick_count", "talon_size", "first_packet", "winning_tricks", "winning_score")

# Scalars that are passed to the rules' functions are all 64-bit, so that each function is compiled once.
STATE = np.dtype(
    [
        ("random_state", "u8"),  # the source of shuffles, pulls and random actions
        # The rules, by their names in `Rules`. A limit of 0 means none.
        ("pack", "i8"),
        ("role_targets", "i8", 3),
        *((name, "i8") for name in (*_LIMIT_RULES, "max_deals")),
        *((name, "?") for name in (*_FLAG_RULES, "left_declares", "has_gives", "has_pulls")),
        # The match.
        ("winners", "i1"),  # a bit for each seat, in MATCH_OVER
        ("used_contracts", "i1", 3),  # a bit for each contract that the seat has named
        ("deal_number", "i8"),
        ("scores", "i8", 3),
        ("results", "i8", 3),  # of the latest scored deal
        # The deal.
        *((name, "i8") for name in ("dealer", "declarer", "phase", "actor", "contract", "trump")),
        ("targets", "i8", 3),
        ("hands", "i8", 3),
        ("undealt", "i8", 3),  # the cards that follow the first packets, until the contract is named
        ("talon", "i8"),  # as dealt, also once it is taken
        ("discards", "i8"),
        # The exchanges, in order. Each pull is one.
        ("given", "i8", MAX_EXCHANGE_COUNT),
        ("returned", "i8", MAX_EXCHANGE_COUNT),
        *((name, "i8") for name in ("exchange_count", "exchange_index")),  # the index of the one being chosen
        *((name, "i8", MAX_EXCHANGE_COUNT) for name in ("givers", "receivers", "exchange_sizes")),
        # The play, all of which is public.
        ("plays", "i1", 3 * MAX_TRICK_COUNT),  # the first `3 * trick_index + position` are the cards played, in order
        ("trick_winners", "i1", MAX_TRICK_COUNT),
        ("taken", "i8", 3),
        *((name, "i8") for name in ("trick_index", "position")),  # of the next card, both from 0
        *((name, "i8") for name in ("led", "best_card", "best_seat")),  # of the trick in progress, or -1
        ("played", "i8", 3),
        ("excluded", "i8", 3),  # the cards that each seat's plays prove that it doesn't hold
        ("leads", "i8"),  # the played cards that led a trick,
        ("overtakes", "i8"),  # that took the lead in one,
        ("off_suit_plays", "i8"),  # and that didn't follow suit
        ("has_claimed", "i1", 3),  # that seat's hand is shown to all; set only by `conversion`
        ("talon_taken", "?"),
    ],
    align=True,
)

_OPAQUE_STATE = np.dtype((np.void, STATE.itemsize))


def create_states(count: int, rules: Rules, max_deals: int | None = None, seed: int | None = None) -> States:
    """Return `count` states under `rules`, each with its own random stream. `engine.start_matches` deals their cards.

    The same `seed` gives the same streams, and None gives fresh ones.
    """
    states = np.zeros(count, STATE)
    states["random_state"] = np.random.SeedSequence(seed).generate_state(count, np.uint64)
    states["pack"], states["role_targets"] = get_pack(rules.pack_size), rules.targets
    for name in (*_FLAG_RULES, *_LIMIT_RULES):
        states[name] = getattr(rules, name) or 0
    states["max_deals"] = max_deals or rules.deal_limit or 0
    states["left_declares"] = rules.declarer == "left"
    states["has_gives"], states["has_pulls"] = rules.exchange == "give", rules.exchange == "pull"
    states["phase"] = MATCH_OVER
    return states


def copy_states(states: States, repeat_count: int = 1) -> States:
    """Return `np.tile(states, repeat_count)`. NumPy's own copy goes field by field, and is many times slower."""
    return np.tile(states.view(_OPAQUE_STATE), repeat_count).view(STATE)


def concatenate_states(parts: list[States]) -> States:
    """Return `np.concatenate(parts)`, as quickly as `copy_states`."""
    return np.concatenate([part.view(_OPAQUE_STATE) for part in parts]).view(STATE)
