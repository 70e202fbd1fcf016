"""The transitions of a state, in place. Every rule comes from `rules.cards` and `rules.formulas`."""

from sergeant.rules import cards, formulas
from sergeant.rules.cards import NO_CARD, NO_SUIT, Card
from sergeant.rules.formulas import NO_CONTRACT, Contract
from sergeant.rules.rulesets import MAX_EXCHANGE_COUNT
from sergeant.rules.value import Trio
from sergeant.simulation.compiled import jitable, kernel
from sergeant.simulation.randomness import draw_card, draw_cards, draw_index
from sergeant.simulation.state import (
    DEAL_OVER,
    DISCARD,
    FIRST_CONTRACT_ACTION,
    GIVE,
    MATCH_OVER,
    PLAY,
    TRUMP,
    Integers,
    State,
    States,
)


@jitable
def get_legal_actions(state: State) -> int:
    """Return a bit for each action that `state["actor"]` may take. It is 0 only in DEAL_OVER and MATCH_OVER."""
    phase = state["phase"]
    hand: int = state["hands"][state["actor"]]
    if phase == PLAY:
        return cards.get_legal_cards(
            hand, state["led"], state["best_card"], state["trump"], state["must_trump"], state["must_beat"]
        )
    if phase == TRUMP:
        used = state["used_contracts"][state["actor"]]
        return formulas.get_legal_contracts(state["no_trump"], state["contracts"], used) << FIRST_CONTRACT_ACTION
    if phase == GIVE and state["has_pulls"]:
        return cards.get_returnable_cards(hand, state["returned"][state["exchange_index"]])
    return hand if phase < DEAL_OVER else 0


@jitable
def apply_action(state: State, action: int) -> None:
    """Take `action`, which must be legal: it isn't checked.

    The deal's last card scores it, and sets the phase to DEAL_OVER or MATCH_OVER.
    """
    phase = state["phase"]
    if phase == PLAY:
        play_card(state, action)
    elif phase == GIVE:
        _give_card(state, action)
    elif phase == TRUMP:
        _name_contract(state, action - FIRST_CONTRACT_ACTION)
    else:
        _discard_card(state, action)


@jitable
def run_rollout(state: State) -> None:
    """Take uniformly random actions until the deal is scored. `state["results"]` then has its results."""
    while state["phase"] < PLAY:
        apply_action(state, draw_card(state, get_legal_actions(state)))
    while state["phase"] == PLAY:
        play_card(state, draw_card(state, get_legal_actions(state)))


@jitable
def start_match(state: State) -> None:
    """Reset `state`, in any phase, to the first deal of a new match with a random dealer."""
    state["deal_number"], state["winners"], state["dealer"] = 0, 0, draw_index(state, 3)
    for seat in range(3):
        state["scores"][seat] = state["results"][seat] = state["used_contracts"][seat] = 0
    start_next_deal(state)


@jitable
def start_next_deal(state: State) -> None:
    """Pass the deal to the left, shuffle, and plan the exchanges that settle `state["results"]`."""
    state["deal_number"] += 1
    reset_deal(state, (state["dealer"] + 1) % 3)
    deal_cards(state)
    if state["has_gives"] or state["has_pulls"]:
        results, targets = _to_trio(state["results"]), _to_trio(state["targets"])
        for pair_index in range(formulas.SEAT_PAIR_COUNT):
            giver, receiver, count = formulas.get_exchange(pair_index, results, targets)
            while count:
                size = 1 if state["has_pulls"] else count
                append_exchange(state, giver, receiver, size)
                count -= size
    if state["has_gives"] and state["exchange_count"]:
        state["phase"], state["actor"] = GIVE, state["givers"][0]


@jitable
def reset_deal(state: State, dealer: int) -> None:
    """Set the deal's fields to phase TRUMP, with this `dealer`, no cards and no exchanges."""
    state["dealer"], state["phase"] = dealer, TRUMP
    state["declarer"] = state["actor"] = formulas.get_declarer(dealer, state["left_declares"])
    set_contract(state, NO_CONTRACT)
    state["talon"] = state["discards"] = state["exchange_count"] = state["exchange_index"] = 0
    state["talon_taken"] = False
    for seat in range(3):
        state["hands"][seat] = state["undealt"][seat] = 0
        state["has_claimed"][seat] = False
    for index in range(MAX_EXCHANGE_COUNT):
        state["given"][index] = state["returned"][index] = 0
        state["givers"][index] = state["receivers"][index] = state["exchange_sizes"][index] = 0
    reset_play(state)


@jitable
def reset_play(state: State) -> None:
    """Erase the deal's plays and all that follows from them. The played cards don't return to the hands."""
    state["trick_index"] = state["position"] = state["leads"] = state["overtakes"] = state["off_suit_plays"] = 0
    state["led"], state["best_card"], state["best_seat"] = NO_SUIT, NO_CARD, -1
    for seat in range(3):
        state["taken"][seat] = state["played"][seat] = state["excluded"][seat] = 0
    for index in range(len(state["plays"])):
        state["plays"][index] = state["trick_winners"][index // 3] = -1


@jitable
def deal_cards(state: State) -> None:
    """Fill the hands, the undealt cards and the talon at random, around any cards that the hands already hold."""
    hands, hand_size = state["hands"], state["trick_count"]
    packet_size = state["first_packet"] or hand_size
    remaining = state["pack"] & ~(hands[0] | hands[1] | hands[2])
    for seat in range(3):
        hands[seat] |= draw_cards(state, remaining, packet_size - cards.count_cards(hands[seat]))
        state["undealt"][seat] = draw_cards(state, remaining & ~hands[seat], hand_size - packet_size)
        remaining &= ~(hands[seat] | state["undealt"][seat])
    state["talon"] = remaining


@jitable
def append_exchange(state: State, giver: int, receiver: int, size: int) -> None:
    index = state["exchange_count"]
    state["givers"][index], state["receivers"][index], state["exchange_sizes"][index] = giver, receiver, size
    state["exchange_count"] += 1


@jitable
def set_contract(state: State, contract: Contract) -> None:
    """Set `contract`, and the trump suit and targets that follow from it."""
    state["contract"], state["trump"] = contract, formulas.get_trump(contract)
    targets = formulas.get_targets(_to_trio(state["role_targets"]), state["dealer"], state["declarer"], contract)
    for seat in range(3):
        state["targets"][seat] = targets[seat]


@jitable
def start_play(state: State) -> None:
    state["phase"], state["actor"] = PLAY, formulas.get_first_leader(state["declarer"], state["declarer_leads"])


@jitable
def count_plays(state: State) -> int:
    """Return the number of cards played in the deal."""
    return int(3 * state["trick_index"] + state["position"])


@jitable
def play_card(state: State, card: Card) -> None:
    """`apply_action` in phase PLAY."""
    seat, position, played = state["actor"], state["position"], 1 << card
    led, best_card, trump = state["led"], state["best_card"], state["trump"]
    state["hands"][seat] &= ~played
    state["played"][seat] |= played
    state["plays"][count_plays(state)] = card
    if position == 0:
        state["led"], state["best_card"], state["best_seat"] = cards.get_suit(card), card, seat
        state["leads"] |= played
    else:
        must_trump, must_beat = state["must_trump"], state["must_beat"]
        state["excluded"][seat] |= cards.get_excluded_cards(card, led, best_card, trump, must_trump, must_beat)
        state["off_suit_plays"] |= played & ~cards.filter_suit(played, led)
        if cards.beats_card(card, best_card, trump):
            state["best_card"], state["best_seat"] = card, seat
            state["overtakes"] |= played
    if position < 2:
        state["position"], state["actor"] = position + 1, (seat + 1) % 3
        return

    winner = state["best_seat"]
    state["trick_winners"][state["trick_index"]] = winner
    state["trick_index"] += 1
    state["taken"][winner] += 1
    state["actor"], state["position"] = winner, 0
    state["led"], state["best_card"], state["best_seat"] = NO_SUIT, NO_CARD, -1
    remaining_tricks = state["trick_count"] - state["trick_index"]
    if formulas.is_deal_over(remaining_tricks, state["taken"][winner], state["winning_tricks"], state["wins_at_once"]):
        state["taken"][winner] += remaining_tricks
        _score_deal(state)


@jitable
def _score_deal(state: State) -> None:
    taken = _to_trio(state["taken"])
    results = formulas.compute_results(taken, _to_trio(state["targets"]), state["contract"])
    for seat in range(3):
        state["results"][seat] = results[seat]
        state["scores"][seat] += results[seat]
    scores = _to_trio(state["scores"])
    ending = formulas.get_match_ending(
        max(taken),
        max(scores),
        state["deal_number"],
        state["winning_tricks"],
        state["winning_score"],
        state["max_deals"],
    )
    if ending == formulas.MATCH_CONTINUES:
        state["phase"] = DEAL_OVER
    else:
        state["phase"], state["winners"] = MATCH_OVER, formulas.get_match_winners(ending, taken, scores)


@jitable
def _give_card(state: State, card: Card) -> None:
    index, giver, hands = state["exchange_index"], state["actor"], state["hands"]
    hands[giver] &= ~(1 << card)
    state["given"][index] |= 1 << card
    if cards.count_cards(state["given"][index]) < state["exchange_sizes"][index]:
        return
    state["exchange_index"] = next_index = index + 1
    if state["has_pulls"]:
        hands[state["receivers"][index]] |= 1 << card
        _start_next_pull(state)
        return
    is_last = next_index == state["exchange_count"]
    if not is_last and state["givers"][next_index] == giver:
        return
    for chosen_index in range(next_index):
        if state["givers"][chosen_index] == giver:
            receiver, given = state["receivers"][chosen_index], state["given"][chosen_index]
            state["returned"][chosen_index] = returned = cards.get_returned_cards(hands[receiver], given)
            hands[receiver] = (hands[receiver] | given) & ~returned
            hands[giver] |= returned
    if is_last:
        state["phase"], state["actor"] = TRUMP, state["declarer"]
    else:
        state["actor"] = state["givers"][next_index]


@jitable
def _start_next_pull(state: State) -> None:
    index, hands = state["exchange_index"], state["hands"]
    if index == state["exchange_count"]:
        start_play(state)
        return
    giver, receiver = state["givers"][index], state["receivers"][index]
    state["returned"][index] = pulled = 1 << draw_card(state, hands[receiver])
    hands[receiver] &= ~pulled
    hands[giver] |= pulled
    state["phase"], state["actor"] = GIVE, giver


@jitable
def _name_contract(state: State, contract: Contract) -> None:
    set_contract(state, contract)
    if state["contracts"]:
        state["used_contracts"][state["declarer"]] |= 1 << contract
    for seat in range(3):
        state["hands"][seat] |= state["undealt"][seat]
        state["undealt"][seat] = 0
    if not state["talon_size"]:
        _start_next_pull(state)
        return
    state["phase"] = DISCARD
    if state["talon_before_discard"]:
        _take_talon(state)


@jitable
def _discard_card(state: State, card: Card) -> None:
    state["hands"][state["declarer"]] &= ~(1 << card)
    state["discards"] |= 1 << card
    if cards.count_cards(state["discards"]) == state["talon_size"]:
        if not state["talon_taken"]:
            _take_talon(state)
        start_play(state)


@jitable
def _take_talon(state: State) -> None:
    state["hands"][state["declarer"]] |= state["talon"]
    state["talon_taken"] = True


@jitable
def _to_trio(values: Integers) -> Trio[int]:
    return values[0], values[1], values[2]


@kernel
def start_matches(states: States) -> None:
    """Apply `start_match` to each of `states`."""
    for index in range(len(states)):
        start_match(states[index])


@kernel
def start_next_deals(states: States) -> None:
    """Apply `start_next_deal` to each of `states` whose phase is DEAL_OVER."""
    for index in range(len(states)):
        if states[index]["phase"] == DEAL_OVER:
            start_next_deal(states[index])


@kernel
def fill_legal_actions(states: States, legal_actions: Integers) -> None:
    """Set `legal_actions`, which is as long as `states`, to the `get_legal_actions` of each."""
    for index in range(len(states)):
        legal_actions[index] = get_legal_actions(states[index])


@kernel
def apply_actions(states: States, actions: Integers) -> None:
    """Apply `apply_action` to each of `states`, with the item of `actions` at the same index."""
    for index in range(len(states)):
        apply_action(states[index], actions[index])


@kernel
def run_rollouts(states: States) -> None:
    """Apply `run_rollout` to each of `states`."""
    for index in range(len(states)):
        run_rollout(states[index])
