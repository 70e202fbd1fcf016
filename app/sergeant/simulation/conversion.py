"""Conversion between the server's immutable `Match` and a state."""

from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from sergeant.rules.cards import ALL_CARDS
from sergeant.rules.match import Match
from sergeant.rules.rulesets import MAX_EXCHANGE_COUNT, Rules
from sergeant.rules.value import SEATS
from sergeant.rules.view_parsing import parse_table
from sergeant.rules.view_types import TableView
from sergeant.simulation import engine
from sergeant.simulation.compiled import kernel
from sergeant.simulation.state import DISCARD, GIVE, PLAY, STATE, TRUMP, Integers, State, States, create_states

_PHASES = {"exchange": GIVE, "trump": TRUMP, "discard": DISCARD, "play": PLAY, "claim": PLAY}
_ZEROS = (0, 0, 0)
_SEAT_VALUES_START, _EXCHANGES_START = 10, 22
"""Indexes into the `values` that `load_match` passes to `_fill_state`."""


def load_match(match: Match, seed: int = 0) -> States:
    """Return an array of one state, at the position of `match`. A claim being voted on counts as refused.

    Later shuffles and pulls follow from `seed`, which is below 2**63, and not from the match's secret.
    Raises ValueError if no deal is in progress.
    """
    deal, config = match.deal, match.config
    if deal is None:
        raise ValueError("The match has no deal in progress.")
    if len(deal.plays) >= 3 * config.rules.trick_count or len(deal.exchanges) > MAX_EXCHANGE_COUNT:
        raise ValueError("The deal has more plays or exchanges than its rules allow.")
    values = [
        *(seed, deal.number, deal.dealer, _PHASES[deal.phase], deal.actor, deal.contract),
        *(deal.talon, deal.talon_taken, deal.discards, sum([1 << seat for seat in deal.claimants])),
        *deal.hands,
        *(deal.undealt or _ZEROS),
        *match.scores,
        *(match.last_deal.results if match.last_deal else _ZEROS),
    ]
    for exchange in deal.exchanges:
        values += exchange.giver, exchange.receiver, exchange.count, exchange.given, exchange.returned
    # `np.empty` visits every field of STATE, which takes ten times as long.
    states, template = np.frombuffer(bytearray(STATE.itemsize), STATE), _create_template(config.rules, config.max_deals)
    _fill_state(states, template, np.array(values, np.int64), deal.contract_history, deal.plays)
    return states


def load_table(table: TableView, seed: int = 0) -> States:
    """Return an array of one state with only the cards that the viewer of `table` can see. Raises as `parse_table`.

    It gives the viewer's legal actions and knowledge. To play on, complete it with `sampling.sample_states`.
    """
    return load_match(parse_table(table), seed)


def restore_cards(match: Match, state: State, secret: str) -> Match:
    """Return `match` with `secret`, and with the cards of `state`, which must be at the same position."""
    deal = match.deal
    assert deal is not None
    given, returned, undealt = state["given"].tolist(), state["returned"].tolist(), state["undealt"].tolist()
    deal = replace(
        deal,
        hands=tuple(state["hands"].tolist()),
        undealt=tuple(undealt) if any(undealt) else None,
        talon=int(state["talon"]),
        discards=int(state["discards"]),
        exchanges=tuple(
            replace(exchange, given=given[index], returned=returned[index])
            for index, exchange in enumerate(deal.exchanges)
        ),
        claimants=tuple(seat for seat in SEATS if state["has_claimed"][seat]),
    )
    return replace(match, config=replace(match.config, secret=secret), deal=deal)


@lru_cache(maxsize=256)
def _create_template(rules: Rules, max_deals: int | None) -> States:
    return create_states(1, rules, max_deals, seed=0)


@kernel
def _fill_state(states: States, template: States, values: Integers, contract_history: bytes, plays: bytes) -> None:
    states[0] = template[0]
    state = states[0]
    state["random_state"], state["deal_number"] = values[0], values[1]
    engine.reset_deal(state, values[2])
    engine.set_contract(state, values[5])
    state["talon"], state["talon_taken"], state["discards"] = values[6], values[7], values[8]
    for seat in range(3):
        start = _SEAT_VALUES_START + seat
        state["hands"][seat], state["undealt"][seat] = values[start], values[start + 3]
        state["scores"][seat], state["results"][seat] = values[start + 6], values[start + 9]
        state["has_claimed"][seat] = values[9] >> seat & 1
    for start in range(_EXCHANGES_START, len(values), 5):
        index = state["exchange_count"]
        engine.append_exchange(state, values[start], values[start + 1], values[start + 2])
        state["given"][index], state["returned"][index] = values[start + 3] & ALL_CARDS, values[start + 4] & ALL_CARDS
        state["exchange_index"] += values[start + 3] != 0
    first_declarer = state["declarer"] - state["deal_number"] + 1
    for index in range(len(contract_history)):
        state["used_contracts"][(first_declarer + index) % 3] |= 1 << contract_history[index]
    engine.start_play(state)
    for index in range(len(plays)):
        engine.play_card(state, int(np.int64(plays[index])))
    state["phase"], state["actor"] = values[3], values[4]
