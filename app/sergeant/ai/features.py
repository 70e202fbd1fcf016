"""The networks' inputs. Seats count from the seat to act, and ranks count mask the cards still in play.

Misère has its own copy of each table's rows, after those of the other contracts. Changing a feature or a cross means
retraining.
"""

from typing import Any, NamedTuple

import numpy as np

from sergeant.ai.encoding import Encoding, Features, Rows
from sergeant.ai.options import get_best_card_set, get_options
from sergeant.rules.cards import (
    NO_SUIT,
    NO_TRUMP,
    SUIT_MASK,
    CardSet,
    Suit,
    count_cards,
    filter_beating,
    filter_suit,
    get_legal_cards,
    get_lowest_card,
    get_returned_cards,
    get_suit,
)
from sergeant.rules.formulas import MISERE, NO_CONTRACT
from sergeant.rules.rulesets import MAX_TRICK_COUNT
from sergeant.simulation.compiled import jitable, kernel
from sergeant.simulation.knowledge import (
    get_ceiling,
    get_known_cards,
    get_pending_cards,
    get_unseen_cards,
)
from sergeant.simulation.state import (
    DISCARD,
    FIRST_CONTRACT_ACTION,
    GIVE,
    PLAY,
    Integers,
    State,
    States,
)

_MAX_OPTION_COUNT = 20
_CONTEXT = {"stage": 6, "seat": 3, "must_trump": 2, "kind": 3, "is_led": 2}
"""`stage` is give, trump, discard or the position in the trick. `kind` is side suit, trumps or undecided."""

DEAL = Encoding(
    {"stage": 6, "seat": 3, "must_trump": 2, "remaining_tricks": 17, "winner": 3, "ruffed": 2, "remaining_choices": 6}
    | {"talon_before_discard": 2, "receiver": 3, "own_balance": 9, "left_balance": 9, "exchange_number": 3}
    | {"contract_type": 4, "must_beat": 2, "declarer_leads": 2, "talon_face_up": 2, "has_talon": 2, "has_packets": 2},
    [
        "remaining_tricks seat must_trump",
        "stage winner seat ruffed must_trump",
        "remaining_choices stage talon_before_discard receiver seat",
        "own_balance left_balance seat exchange_number",
        "remaining_tricks seat contract_type has_talon",
        "stage seat must_beat must_trump contract_type",
        "stage seat declarer_leads has_packets has_talon",
        "stage seat winner contract_type talon_face_up",
    ],
)
VISIBLE_SUIT = Encoding(
    _CONTEXT
    | {"top": 128, "bottom": 256, "top_three": 16, "length": 10, "unseen": 14, "is_declarer": 2, "is_trump": 2}
    | {"left_ceiling": 6, "left_passed": 4, "left_has_top": 2, "left_void": 2, "left_no_trumps": 2, "left_played": 6}
    | {"right_ceiling": 6, "right_passed": 4, "right_has_top": 2, "right_void": 2, "right_no_trumps": 2}
    | {"right_played": 6, "own_played": 6, "first_leader": 4, "set_aside": 4, "over_best": 6, "own_over_best": 4}
    | {"left_play_types": 4, "right_play_types": 4},
    [
        "top kind",
        "bottom kind",
        "length unseen kind is_declarer",
        "top_three length unseen is_trump",
        "left_ceiling left_passed left_has_top left_void kind",
        "right_ceiling right_passed right_has_top right_void kind",
        "seat must_trump kind left_void right_void left_no_trumps right_no_trumps",
        "stage seat kind is_led must_trump",
        "left_played right_played own_played is_trump",
        "first_leader seat kind set_aside",
        "over_best own_over_best stage is_trump",
        "left_play_types right_play_types seat is_trump",
    ],
)
OPTION = Encoding(
    {"stage": 6, "seat": 3, "kind": 3, "unseen_above": 10, "unseen_below": 10, "own_above": 6, "own_below": 6}
    | {"overtakes": 3, "winner": 3, "threats": 3, "equivalent_count": 4, "is_top": 2, "is_misere": 2},
    [
        "unseen_above unseen_below kind",
        "own_above own_below kind stage",
        "overtakes stage seat winner kind threats",
        "equivalent_count overtakes is_top threats stage kind",
    ],
)
FULL_SUIT = Encoding(
    _CONTEXT
    | {"is_trump": 2, "top": 512, "middle": 512, "top_two": 16, "own_top": 128, "left_top": 128, "right_top": 128}
    | {"length": 8, "left_length": 8, "right_length": 8, "lengths_to_3": 64, "lengths_to_2": 27, "trumps_to_2": 27}
    | {"known_voids": 8, "in_talon": 4, "own_reply": 3, "left_reply": 3, "winner": 3},
    [
        "top is_trump",
        "middle is_trump",
        "length left_length right_length is_trump",
        "top_two lengths_to_3 is_trump",
        "own_top kind",
        "left_top kind",
        "right_top kind",
        "lengths_to_2 trumps_to_2 must_trump",
        "stage seat kind is_led must_trump",
        "known_voids kind in_talon",
        "own_reply left_reply stage winner is_led",
        "lengths_to_3 seat kind",
    ],
)


class Inputs(NamedTuple):
    deal_rows: Rows
    suit_rows: Rows
    """Four for each state."""
    pooled_suits: Integers
    """The trump suit and the suit led of each state."""


class Options(NamedTuple):
    """The options of many states, concatenated."""

    actions: Integers
    suit_indexes: Integers
    """Four times the index of the option's state, plus its suit."""
    starts: Integers
    """The index of each state's first option, and then the number of options."""
    rows: Rows

    @property
    def state_indexes(self) -> Integers:
        return self.suit_indexes >> 2


def build_inputs(states: States, suit_rows: Rows, row_count: int) -> Inputs:
    """Return a network's inputs, given `suit_rows` from encodings that have `row_count` rows in total."""
    features, pooled_suits = DEAL.create_features(len(states)), np.empty((len(states), 2), np.int64)
    _fill_deal_features(states, features, pooled_suits, suit_rows, row_count)
    return Inputs(DEAL.compute_rows(features), suit_rows, pooled_suits)


def encode_visible_suits(states: States) -> Rows:
    """Return the VISIBLE_SUIT rows of each state's four suits, from only what its seat to act can see."""
    features = VISIBLE_SUIT.create_features(4 * len(states))
    _fill_visible_suit_features(states, features)
    return VISIBLE_SUIT.compute_rows(features)


def encode_full_suits(states: States) -> Rows:
    """Return the FULL_SUIT rows of each state's four suits, from all three hands."""
    features = FULL_SUIT.create_features(4 * len(states))
    _fill_full_suit_features(states, features)
    return FULL_SUIT.compute_rows(features)


def list_options(states: States) -> Options:
    """Return the options of the seat to act in each of `states`, with their OPTION rows."""
    capacity, starts = _MAX_OPTION_COUNT * len(states), np.zeros(len(states) + 1, np.int64)
    actions, suit_indexes = np.empty(capacity, np.int64), np.empty(capacity, np.int64)
    features = np.empty(capacity, OPTION.dtype)
    _fill_option_features(states, actions, suit_indexes, starts, features)
    end = starts[-1]
    rows = OPTION.compute_rows(features[:end])
    rows[features["is_misere"][:end] > 0] += OPTION.row_count
    return Options(actions[:end], suit_indexes[:end], starts, rows)


_PACKED_RANKS = np.array(
    [
        sum((cards >> rank & 1) << (mask & (1 << rank) - 1).bit_count() for rank in range(7) if mask >> rank & 1)
        for mask in range(128)
        for cards in range(128)
    ],
    np.int8,
)


@jitable
def get_ranks(cards: CardSet, suit: Suit) -> int:
    """Return a bit for each rank of `suit` in `cards`."""
    return cards >> 13 * suit & SUIT_MASK


@jitable
def pack_ranks(ranks: int, mask: int) -> int:
    """Return the bits of `ranks` lower_mask `mask`, moved together, below a sentinel bit that shows their number."""
    low_bits = int(_PACKED_RANKS[(mask & 127) << 7 | ranks & 127])
    high_bits = int(_PACKED_RANKS[mask & ~127 | ranks >> 7])
    return 1 << count_cards(mask) | high_bits << count_cards(mask & 127) | low_bits


@jitable
def _get_stage(state: State) -> int:
    return int(state["phase"] + state["position"])


@jitable
def get_role(state: State, seat: int) -> int:
    """Return `seat` counted from the declarer."""
    return int((seat + 3 - state["declarer"]) % 3)


@jitable
def find_first_lead(state: State, suit: Suit) -> tuple[int, int]:
    """Return the number, from 1, of the first trick in which `suit` was led, and its leader. Both are 0 if none."""
    if filter_suit(state["leads"], suit):
        for index in range(MAX_TRICK_COUNT):
            card = state["plays"][3 * index]
            if get_suit(card) == suit:
                return index + 1, (state["played"][1] >> card & 1) + 2 * (state["played"][2] >> card & 1)
    return 0, 0


@jitable
def _count_remaining_choices(state: State) -> int:
    if state["phase"] == GIVE:
        return int(
            state["exchange_sizes"][state["exchange_index"]] - count_cards(state["given"][state["exchange_index"]])
        )
    return state["talon_size"] - count_cards(state["discards"]) if state["phase"] == DISCARD else 0


@jitable
def _get_final_hand(state: State, seat: int) -> CardSet:
    """The hand of `seat` once the cards chosen so far have been exchanged, and the talon taken."""
    hand: CardSet = state["hands"][seat] | state["undealt"][seat]
    for index in range(state["exchange_count"] if state["phase"] == GIVE and state["has_gives"] else 0):
        if not state["returned"][index]:
            receiver, given = state["receivers"][index], state["given"][index]
            returned = get_returned_cards(state["hands"][receiver], given)
            if seat == receiver:
                hand = (hand | given) & ~returned
            elif seat == state["givers"][index]:
                hand |= returned
    return hand | state["talon"] if seat == state["declarer"] and not state["talon_taken"] else hand


@jitable
def _get_suit_kind(state: State, suit: Suit) -> int:
    return 2 if state["contract"] == NO_CONTRACT else int(suit == state["trump"])


@jitable
def _get_winner_offset(state: State) -> int:
    return (state["best_seat"] + 3 - state["actor"]) % 3 if state["position"] else 0


@jitable
def _get_exchange_balance(state: State, seat: int) -> int:
    """The number of cards that `seat` gives minus the number that it is given, plus 4."""
    balance = 4
    for index in range(state["exchange_count"]):
        balance += state["exchange_sizes"][index] * (
            (state["givers"][index] == seat) - (state["receivers"][index] == seat)
        )
    return max(balance, 0)


@jitable
def _set_context(state: State, suit: Suit, out: Any) -> None:
    out.stage, out.seat, out.must_trump = _get_stage(state), get_role(state, state["actor"]), state["must_trump"]
    out.kind, out.is_trump, out.is_led = _get_suit_kind(state, suit), suit == state["trump"], suit == state["led"]


@kernel
def _fill_deal_features(
    states: States, features: Features, pooled_suits: Integers, suit_rows: Rows, row_count: int
) -> None:
    """It also moves the `suit_rows` of each misère to their own copy of the table."""
    for index in range(len(states)):
        state, out = states[index], features[index]
        actor = state["actor"]
        out.stage, out.seat, out.must_trump = _get_stage(state), get_role(state, actor), state["must_trump"]
        out.remaining_tricks, out.winner = state["trick_count"] - state["trick_index"], _get_winner_offset(state)
        out.ruffed = (get_best_card_set(state) & state["off_suit_plays"]) != 0
        out.remaining_choices = _count_remaining_choices(state)
        out.talon_before_discard = state["talon_before_discard"] and state["phase"] < PLAY
        out.own_balance, out.left_balance = (
            _get_exchange_balance(state, actor),
            _get_exchange_balance(state, (actor + 1) % 3),
        )
        if state["phase"] == GIVE:
            out.receiver, out.exchange_number = (
                (state["receivers"][state["exchange_index"]] + 3 - actor) % 3,
                1 + state["exchange_index"],
            )
        contract = state["contract"]
        out.contract_type = 0 if contract == NO_CONTRACT else 1 + (contract == NO_TRUMP) + 2 * (contract == MISERE)
        out.must_beat, out.declarer_leads = state["must_beat"], state["declarer_leads"]
        out.talon_face_up, out.has_talon = state["talon_face_up"], state["talon_size"] > 0
        out.has_packets = state["first_packet"] > 0
        pooled_suits[index, 0], pooled_suits[index, 1] = state["trump"], state["led"]
        if contract == MISERE:
            for row in range(4 * index, 4 * index + 4):
                for column in range(suit_rows.shape[1]):
                    suit_rows[row, column] += row_count


@kernel
def _fill_visible_suit_features(states: States, features: Features) -> None:
    for index in range(len(states)):
        state = states[index]
        actor = state["actor"]
        left, right = (actor + 1) % 3, (actor + 2) % 3
        hand, unseen_cards, played = state["hands"][actor], get_unseen_cards(state, actor), state["played"]
        left_possible, right_possible = ~state["excluded"][left], ~state["excluded"][right]
        # A giver doesn't yet know which cards it will get back.
        known = 0 if state["phase"] == GIVE and state["has_gives"] else unseen_cards
        set_aside = get_pending_cards(state, actor) | (state["discards"] if actor == state["declarer"] else 0)
        left_known, right_known = (
            get_known_cards(state, actor, left) & known,
            get_known_cards(state, actor, right) & known,
        )
        left_ceiling, right_ceiling = get_ceiling(state, actor, left) & known, get_ceiling(state, actor, right) & known
        losing_follows = ~(state["leads"] | state["overtakes"] | state["off_suit_plays"])
        trumps = state["pack"] if state["contract"] == NO_CONTRACT else filter_suit(state["pack"], state["trump"])
        for suit in range(4):
            out = features[4 * index + suit]
            _set_context(state, suit, out)
            cards = SUIT_MASK << 13 * suit
            own, unseen = get_ranks(hand, suit), get_ranks(unseen_cards, suit)
            pattern, size = pack_ranks(own, own | unseen), count_cards(own | unseen)
            shift = max(size - 6, 0)
            out.top, out.top_three = pattern >> shift, pattern >> max(size - 3, 0)
            out.bottom = pattern & (1 << shift) - 1 | 1 << shift
            out.length, out.unseen, out.is_declarer = count_cards(own), count_cards(unseen), actor == state["declarer"]

            left_cards, right_cards = left_known & cards, right_known & cards
            out.left_passed, out.left_has_top = count_cards(left_cards), left_cards > unseen_cards & cards & ~left_cards
            out.right_passed, out.right_has_top = (
                count_cards(right_cards),
                right_cards > unseen_cards & cards & ~right_cards,
            )
            out.left_ceiling = count_cards(left_ceiling & cards)
            out.right_ceiling = count_cards(right_ceiling & cards)
            out.left_void, out.left_no_trumps = left_possible & cards == 0, left_possible & trumps == 0
            out.right_void, out.right_no_trumps = right_possible & cards == 0, right_possible & trumps == 0

            left_plays, right_plays = played[left] & cards, played[right] & cards
            out.left_played, out.right_played = count_cards(left_plays), count_cards(right_plays)
            out.left_play_types = 2 * (left_plays & state["off_suit_plays"] != 0) + (left_plays & losing_follows != 0)
            out.right_play_types = 2 * (right_plays & state["off_suit_plays"] != 0) + (
                right_plays & losing_follows != 0
            )
            out.own_played, out.set_aside = count_cards(played[actor] & cards), count_cards(set_aside & cards)
            trick_number, leader = find_first_lead(state, suit)
            if trick_number:
                out.first_leader = 1 + (leader + 3 - actor) % 3
            best = get_ranks(get_best_card_set(state), suit)
            if best:
                out.over_best, out.own_over_best = 1 + count_cards(unseen & -best), count_cards(own & -best)


@jitable
def _filter_overtaking(state: State, cards: CardSet) -> CardSet:
    """Those of `cards` that beat the best card of the trick in progress."""
    return filter_beating(cards, state["best_card"], state["trump"]) if state["position"] else 0


@kernel
def _fill_option_features(
    states: States, actions: Integers, suit_indexes: Integers, starts: Integers, features: Features
) -> None:
    end = 0
    for index in range(len(states)):
        state = states[index]
        hand, unseen_cards, options = (
            state["hands"][state["actor"]],
            get_unseen_cards(state, state["actor"]),
            get_options(state),
        )
        overtaking = _filter_overtaking(state, options)
        while options:
            card = action = get_lowest_card(options)
            options &= options - 1
            contract, suit = state["contract"], get_suit(card)
            if action >= FIRST_CONTRACT_ACTION:
                # A trump suit is encoded as its lowest card, and a contract without trumps as that of clubs.
                contract = action - FIRST_CONTRACT_ACTION
                suit = contract if contract < NO_TRUMP else 0
                card = get_lowest_card(filter_suit(hand, suit) | 1 << 13 * suit + 12)
            below, own, unseen = (1 << card) - 1, filter_suit(hand, suit), filter_suit(unseen_cards, suit)
            out = features[end]
            out.stage, out.seat, out.winner = (
                _get_stage(state),
                get_role(state, state["actor"]),
                _get_winner_offset(state),
            )
            out.kind, out.is_misere = 0 if contract >= NO_TRUMP else _get_suit_kind(state, suit), contract == MISERE
            out.unseen_above = out.threats = count_cards(unseen & ~below)
            out.unseen_below = count_cards(unseen & below)
            out.own_above, out.own_below = count_cards(own & -(2 << card)), count_cards(own & below)
            out.overtakes = (overtaking >> card & 1) * (1 + (overtaking & below != 0))
            next_option = filter_suit(options, suit) & -options
            out.equivalent_count, out.is_top = count_cards(own & -(2 << card) & next_option - 1), not next_option
            actions[end], suit_indexes[end] = action, 4 * index + suit
            end += 1
        starts[index + 1] = end


@jitable
def _classify_reply(state: State, hand: CardSet) -> int:
    """Whether a hand can't (0), may (1) or must (2) beat the best card of the trick in progress."""
    legal = get_legal_cards(
        hand, state["led"], state["best_card"], state["trump"], state["must_trump"], state["must_beat"]
    )
    overtaking = _filter_overtaking(state, legal)
    return (overtaking != 0) + (overtaking == legal)


@jitable
def _encode_lengths(first: int, second: int, third: int, max_length: int) -> int:
    return (min(count_cards(first), max_length) * (max_length + 1) + min(count_cards(second), max_length)) * (
        max_length + 1
    ) + min(count_cards(third), max_length)


@kernel
def _fill_full_suit_features(states: States, features: Features) -> None:
    for index in range(len(states)):
        state = states[index]
        actor, talon, voids = state["actor"], 0 if state["talon_taken"] else state["talon"], state["excluded"]
        left, right = (actor + 1) % 3, (actor + 2) % 3
        own_hand = _get_final_hand(state, actor)
        left_hand, right_hand = _get_final_hand(state, left), _get_final_hand(state, right)
        own_reply = _classify_reply(state, own_hand)
        left_reply = _classify_reply(state, left_hand) if state["position"] == 1 else 0
        trumps = 0 if state["trump"] == NO_SUIT else SUIT_MASK << 13 * state["trump"]
        trump_lengths = _encode_lengths(own_hand & trumps, left_hand & trumps, right_hand & trumps, 2)
        for suit in range(4):
            out = features[4 * index + suit]
            _set_context(state, suit, out)
            own, left_ranks, right_ranks = (
                get_ranks(own_hand, suit),
                get_ranks(left_hand, suit),
                get_ranks(right_hand, suit),
            )
            best = get_ranks(get_best_card_set(state), suit)
            live = own | left_ranks | right_ranks | best
            size = count_cards(live)
            # Two bits name each card's owner: the seat to act, its left, its right or the trick.
            low_bits, high_bits = pack_ranks(left_ranks | best, live), pack_ranks(right_ranks | best, live)
            shift, top_two_shift, top_six_shift = max(size - 4, 0), max(size - 2, 0), max(size - 6, 0)
            out.top = (low_bits >> shift) << 4 | high_bits >> shift & 15
            out.top_two = (low_bits >> top_two_shift & 3) << 2 | high_bits >> top_two_shift & 3
            lower_mask, below = (1 << shift) - 1, max(shift - 4, 0)
            out.middle = ((low_bits & lower_mask | 1 << shift) >> below) << 4 | (high_bits & lower_mask) >> below
            out.own_top = pack_ranks(own, live) >> top_six_shift
            out.left_top, out.right_top = (
                pack_ranks(left_ranks, live) >> top_six_shift,
                pack_ranks(right_ranks, live) >> top_six_shift,
            )
            out.length, out.left_length, out.right_length = (
                count_cards(own),
                count_cards(left_ranks),
                count_cards(right_ranks),
            )
            out.lengths_to_3, out.lengths_to_2 = (
                _encode_lengths(own, left_ranks, right_ranks, 3),
                _encode_lengths(own, left_ranks, right_ranks, 2),
            )
            out.trumps_to_2, out.in_talon = trump_lengths, count_cards(get_ranks(talon, suit))
            lowest = 13 * suit
            out.known_voids = (
                (voids[actor] >> lowest & 1) + 2 * (voids[left] >> lowest & 1) + 4 * (voids[right] >> lowest & 1)
            )
            out.own_reply, out.left_reply, out.winner = own_reply, left_reply, _get_winner_offset(state)
