"""Beliefs about the location of each card that the seat to act can't see: on its left, on its right, or out of play.

The sampler excludes impossible locations. The belief network scores the rest from how the others have played, with a
score for each card in each location and for each length of each suit there. A layout's probability is proportional to
the exponential of its total score.
"""

import math
from typing import NamedTuple

import numpy as np

from sergeant.ai import features
from sergeant.ai.encoding import Encoding, Features
from sergeant.ai.features import find_first_lead, get_ranks, get_role, pack_ranks
from sergeant.ai.layers import Floats
from sergeant.ai.networks import Activations, Weights, run_suit_layers
from sergeant.ai.options import get_best_card_set
from sergeant.rules.cards import CardSet, Suit, count_cards, filter_suit, get_highest_card, get_lowest_card
from sergeant.simulation import layouts
from sergeant.simulation.compiled import jitable, kernel
from sergeant.simulation.knowledge import get_known_cards, get_unseen_cards
from sergeant.simulation.sampling import sample_states
from sergeant.simulation.state import Integers, State, States

OUT_OF_PLAY = 2
FIRST_LENGTH_SCORE = 13
"""In a suit's scores for a location, those of the unseen cards come first, from the highest."""
SCORE_COUNT = FIRST_LENGTH_SCORE + 14
_SWAPS_PER_CARD = 10

_PLAY_TYPES = [f"{side}_{play_type}" for side in ("left", "right") for play_type in ("led", "ducked", "overtook")]
HISTORY = Encoding(
    {"is_trump": 2, "seat": 3, "must_trump": 2, "first_lead_trick": 12, "first_leader": 3, "best": 2, "unseen": 14}
    | {f"{side}_{half}": size for side in ("left", "right") for half, size in (("top", 128), ("bottom", 256))}
    | dict.fromkeys(_PLAY_TYPES, 3 * 7 * 7),
    [
        *(f"{play_type} is_trump seat" for play_type in _PLAY_TYPES),
        *(f"{side}_{half} seat" for side in ("left", "right") for half in ("top", "bottom")),
        "first_lead_trick first_leader seat is_trump",
        "unseen seat is_trump must_trump best",
    ],
)
SUIT_ROW_COUNT = features.VISIBLE_SUIT.row_count + HISTORY.row_count


class Beliefs(NamedTuple):
    allowed: Integers
    """By state and location, the cards that might be there."""
    scores: Floats
    """By state, suit and location."""


def compute_beliefs(weights: Weights, states: States, activations: Activations) -> Beliefs:
    """Return the beliefs of each state's seat to act, from only what it can see. The hands must be fully dealt."""
    history, allowed = HISTORY.create_features(4 * len(states)), np.empty((len(states), 3), np.int64)
    _fill_history_features(states, history, allowed, np.empty(1, layouts.CONSTRAINTS))
    history_rows = HISTORY.compute_rows(history) + features.VISIBLE_SUIT.row_count
    rows = np.hstack((features.encode_visible_suits(states), history_rows))
    suits = run_suit_layers(weights, features.build_inputs(states, rows, SUIT_ROW_COUNT), activations)
    activations["head"] = np.maximum(suits, 0)
    return Beliefs(allowed, (activations["head"] @ weights["out"]).reshape(len(states), 4, 3, SCORE_COUNT))


def get_layouts(states: States) -> Integers:
    """Return, for each of the full `states`, the cards in each location that its seat to act can't see."""
    actors = states["actor"]
    hands = np.take_along_axis(states["hands"], (actors[:, None] + np.arange(1, 3)) % 3, axis=1)
    out = np.where(states["talon_taken"], states["discards"] * (actors != states["declarer"]), states["talon"])
    return np.column_stack((hands, out))


def draw_layouts(beliefs: Beliefs, samples: States, rng: np.random.Generator) -> Integers:
    """Return the `get_layouts` of `samples`, of which each state of `beliefs` has equally many, moved to follow it."""
    sampled_layouts, seeds = get_layouts(samples), rng.integers(1 << 62, size=len(samples))
    swap_cards(*beliefs, seeds, sampled_layouts, np.empty((4, 52), np.int64))
    return sampled_layouts


def sample_determinizations(root: States, beliefs: Beliefs | None, count: int, rng: np.random.Generator) -> States:
    """Return `count` full states that agree with what the seat to act knows in the one state `root`.

    They follow `beliefs`, or else are uniform. Exchanges that the seat didn't see are left empty.
    """
    actor = root["actor"][0]
    samples = sample_states(root, actor, count, int(rng.integers(1 << 62)))
    if beliefs is not None:
        sampled_layouts = draw_layouts(beliefs, samples, rng)
        for field in ("given", "returned", "talon", "discards"):
            samples[field] = root[field]
        samples["hands"][:, [(actor + 1) % 3, (actor + 2) % 3]] = sampled_layouts[:, :OUT_OF_PLAY]
        samples["discards" if root["talon_taken"][0] else "talon"] |= sampled_layouts[:, OUT_OF_PLAY]
    return samples


@jitable
def _fill_allowed_locations(state: State, constraints: layouts.Constraints, locations: Integers) -> None:
    actor, allowed = state["actor"], constraints["allowed"]
    layouts.fill_allowed_cards(state, actor, constraints)
    unseen = get_unseen_cards(state, actor)
    first = (layouts.get_opponents(state, actor)[0] + 2 - actor) % 3
    locations[first] = unseen & allowed[layouts.FIRST_HAND]
    locations[1 - first] = unseen & (allowed[layouts.SECOND_HAND] | allowed[layouts.KEPT_TALON])
    locations[OUT_OF_PLAY] = unseen & (allowed[layouts.DISCARDED_HAND] | allowed[layouts.UNUSED_TALON])


@jitable
def _encode_plays(cards: CardSet, unseen_ranks: int, suit: Suit) -> int:
    """The number of `cards` in `suit`, and the numbers of `unseen_ranks` above and below them."""
    ranks = get_ranks(cards, suit)
    if not ranks:
        return 0
    below, above = (
        count_cards(unseen_ranks & (ranks & -ranks) - 1),
        count_cards(unseen_ranks >> get_highest_card(ranks)),
    )
    return (min(count_cards(ranks), 3) - 1) * 49 + 7 * min(above, 6) + min(below, 5) + 1


@kernel
def _fill_history_features(states: States, history: Features, allowed: Integers, constraints: Features) -> None:
    for index in range(len(states)):
        state = states[index]
        _fill_allowed_locations(state, constraints[0], allowed[index])
        actor, leads, overtakes = state["actor"], state["leads"], state["overtakes"]
        left, right = state["played"][(actor + 1) % 3], state["played"][(actor + 2) % 3]
        for suit in range(4):
            out, unseen = history[4 * index + suit], get_ranks(get_unseen_cards(state, actor), suit)
            out.is_trump, out.seat, out.must_trump = suit == state["trump"], get_role(state, actor), state["must_trump"]
            trick_number, leader = find_first_lead(state, suit)
            out.first_lead_trick = trick_number
            out.first_leader = ((leader if trick_number else state["declarer"]) + 3 - actor) % 3
            out.unseen, out.best = count_cards(unseen), get_ranks(get_best_card_set(state), suit)
            out.left_led = _encode_plays(left & leads, unseen, suit)
            out.right_led = _encode_plays(right & leads, unseen, suit)
            out.left_overtook = _encode_plays(left & overtakes, unseen, suit)
            out.right_overtook = _encode_plays(right & overtakes, unseen, suit)
            out.left_ducked = _encode_plays(left & ~(leads | overtakes), unseen, suit)
            out.right_ducked = _encode_plays(right & ~(leads | overtakes), unseen, suit)
            shift = max(count_cards(unseen) - 6, 0)
            left_known = pack_ranks(get_ranks(get_known_cards(state, actor, (actor + 1) % 3), suit), unseen)
            right_known = pack_ranks(get_ranks(get_known_cards(state, actor, (actor + 2) % 3), suit), unseen)
            out.left_top, out.left_bottom = left_known >> shift, left_known & (1 << shift) - 1 | 1 << shift
            out.right_top, out.right_bottom = right_known >> shift, right_known & (1 << shift) - 1 | 1 << shift


@kernel
def swap_cards(
    all_allowed: Integers, all_scores: Floats, seeds: Integers, all_layouts: Integers, scratch: Integers
) -> None:
    """Swap pairs of cards in `all_layouts`, which has equally many rows for each state, by the Metropolis rule."""
    cards, suits, ranks, locations = scratch[0], scratch[1], scratch[2], scratch[3]
    for layout_index in range(len(all_layouts)):
        state_index = layout_index * len(all_allowed) // len(all_layouts)
        allowed, scores = all_allowed[state_index], all_scores[state_index]
        layout, bits = all_layouts[layout_index], seeds[layout_index]
        remaining = layout[0] | layout[1] | layout[OUT_OF_PLAY]
        count = count_cards(remaining)
        for index in range(count):
            card = get_lowest_card(remaining)
            remaining &= remaining - 1
            cards[index], suits[index] = card, card // 13
            locations[index] = (layout[1] >> card & 1) + OUT_OF_PLAY * (layout[OUT_OF_PLAY] >> card & 1)
            ranks[index] = count_cards(filter_suit(remaining, suits[index]))

        for _ in range(_SWAPS_PER_CARD * count):
            # A linear congruential generator, which relies on overflow. Only its high bits are random enough.
            bits = bits * 6364136223846793005 + 1442695040888963407
            first, second = (bits >> 48 & 0xFFFF) * count >> 16, (bits >> 32 & 0xFFFF) * count >> 16
            source, target = locations[first], locations[second]
            if source == target or not allowed[target] >> cards[first] & allowed[source] >> cards[second] & 1:
                continue
            first_suit, second_suit = suits[first], suits[second]
            gain = scores[first_suit, target, ranks[first]] - scores[first_suit, source, ranks[first]]
            gain += scores[second_suit, source, ranks[second]] - scores[second_suit, target, ranks[second]]
            if first_suit != second_suit:
                for suit, shrinking, growing in ((first_suit, source, target), (second_suit, target, source)):
                    shorter = FIRST_LENGTH_SCORE + count_cards(filter_suit(layout[shrinking], suit))
                    longer = FIRST_LENGTH_SCORE + count_cards(filter_suit(layout[growing], suit))
                    gain += scores[suit, shrinking, shorter - 1] - scores[suit, shrinking, shorter]
                    gain += scores[suit, growing, longer + 1] - scores[suit, growing, longer]
            if gain >= 0 or (bits >> 16 & 0xFFFF) < 0x10000 * math.exp(gain):
                pair = 1 << cards[first] | 1 << cards[second]
                layout[source] ^= pair
                layout[target] ^= pair
                locations[first], locations[second] = target, source
