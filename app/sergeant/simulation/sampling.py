"""Sampling full games that agree with all that one seat knows.

That covers its own cards, the plays (voids, and failures to trump or beat), claims, a shown or face-up talon, undealt
packets, and every exchange and pull: those that it didn't see are filled in so that they are legal. Every consistent
game can be drawn, and no other. Without exchanges, all are equally likely. The opponents' skill is not modelled.
"""

from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from sergeant.rules.match import Match
from sergeant.rules.view_parsing import parse_table
from sergeant.rules.view_types import TableView
from sergeant.simulation import engine, histories, knowledge, layouts
from sergeant.simulation.compiled import jitable, kernel
from sergeant.simulation.conversion import load_match, restore_cards
from sergeant.simulation.layouts import (
    DISCARDED_HAND,
    FIRST_HAND,
    KEPT_TALON,
    SECOND_HAND,
    UNUSED_TALON,
    Constraints,
    LayoutCounts,
)
from sergeant.simulation.randomness import draw_bits, draw_cards
from sergeant.simulation.state import STATE, TRUMP, Integers, State, States

_MAX_ATTEMPTS = 1_000_000
"""For one sample. Only a Table that no game can produce needs this many."""


def sample_states(states: States, viewers: int | Integers, count: int, seed: int) -> States:
    """Return `count` full states for each of `states`, in one array, each with its own random stream.

    Only the cards that the seat `viewers[i]` can see in `states[i]` are read, so it may come from `load_table` or be a
    full state. The same `seed`, which is below 2**63, gives the same samples.
    Raises ValueError if a viewer isn't a seat, or if no game agrees with what it knows.
    """
    viewers = np.full(len(states), viewers, np.int64)
    samples, constraints = np.empty(len(states) * count + 1, STATE), np.empty(1, layouts.CONSTRAINTS)
    counts, scratch = np.empty(layouts.COUNTS_SHAPE), np.empty((2, layouts.LOCATION_COUNT), np.int64)
    if not _fill_samples(states, viewers, count, seed, samples, constraints, counts, scratch):
        raise ValueError("No game agrees with this position: its viewer isn't a seat, or its cards contradict.")
    return samples[:-1]


def sample_match(table: TableView, seed: int) -> Match:
    """Return a full match for the server's engine, in which the viewer of `table` has the same `deal` and `turn`.

    Its secret, which decides later deals and pulls, follows from `seed`. Raises ValueError if `table` is a spectator's,
    has no deal in progress, or contradicts itself.
    """
    if table["you"] is None:
        raise ValueError("Sampling needs a seat's Table, and this is a spectator's: `you` is null.")
    match = parse_table(table)
    (state,) = sample_states(load_match(match), table["you"], 1, seed)
    return restore_cards(match, state, sha256(f"sample:{seed}".encode()).hexdigest())


@kernel
def _fill_samples(
    states: States,
    viewers: Integers,
    count: int,
    seed: int,
    samples: States,
    all_constraints: NDArray[np.void],
    counts: LayoutCounts,
    scratch: Integers,
) -> bool:
    """The last of `samples` is scratch space, for the state with its hidden cards erased."""
    constraints, known_index = all_constraints[0], len(samples) - 1
    random_state = np.uint64(seed)
    for index in range(len(states)):
        samples[known_index] = states[index]
        known, viewer = samples[known_index], viewers[index]
        if not 0 <= viewer < 3:
            return False
        known["random_state"] = random_state
        knowledge.hide_cards(known, viewer)
        has_packets = known["phase"] == TRUMP and known["first_packet"] > 0
        if not has_packets and not _count_layouts(known, viewer, constraints, counts):
            return False
        for sample_index in range(index * count, (index + 1) * count):
            samples[sample_index] = known
            sample = samples[sample_index]
            sample["random_state"] = draw_bits(known)
            if has_packets:
                engine.deal_cards(sample)
            elif not _draw_hidden_cards(sample, viewer, constraints, counts, scratch[0], scratch[1]):
                return False
        random_state = known["random_state"]
    return True


@jitable
def _count_layouts(known: State, viewer: int, constraints: Constraints, counts: LayoutCounts) -> bool:
    """A Table doesn't say whether the declarer's `shown` cards come from the talon rule or from an earlier claim.

    Where both could explain them, `parse_table` assumes the talon rule. If that has no layout, it was a claim.
    """
    declarer = known["declarer"]
    while not layouts.count_layouts(known, viewer, constraints, counts):
        showable = knowledge.get_showable_cards(known, viewer)
        if not showable:
            return False
        known["has_claimed"][declarer], known["hands"][declarer] = True, known["talon"] & showable
    return True


@jitable
def _draw_hidden_cards(
    sample: State, viewer: int, constraints: Constraints, counts: LayoutCounts, layout: Integers, hands: Integers
) -> bool:
    first, second = layouts.get_opponents(sample, viewer)
    own_cards = layouts.get_own_cards(sample, viewer) & ~(sample["talon"] * (viewer == sample["declarer"]))
    for _ in range(_MAX_ATTEMPTS):
        layouts.draw_layout(sample, constraints, counts, layout)
        hands[viewer], hands[first] = own_cards, layout[FIRST_HAND]
        hands[second] = layout[SECOND_HAND] | layout[DISCARDED_HAND]
        if histories.draw_history(sample, viewer, hands):
            break
    else:
        return False

    sample["hands"][first] = layout[FIRST_HAND] & ~sample["played"][first]
    sample["hands"][second] = (layout[SECOND_HAND] | layout[KEPT_TALON]) & ~sample["played"][second]
    sample["talon"] |= layout[KEPT_TALON] | layout[UNUSED_TALON]
    if sample["talon_taken"]:
        sample["discards"] |= layout[DISCARDED_HAND] | layout[UNUSED_TALON]
    for index in range(sample["exchange_index"]):
        giver = sample["givers"][index]
        if giver != viewer and not knowledge.is_exchange_done(sample, index):
            sample["given"][index] = draw_cards(sample, sample["hands"][giver], sample["exchange_sizes"][index])
            sample["hands"][giver] &= ~sample["given"][index]
    return True
