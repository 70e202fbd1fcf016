"""The inverse of `views`: a Table, as the API sends it, read back into the engine's values."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from sergeant.rules.cards import ALL_CARDS, CardSet, filter_outranking
from sergeant.rules.deal import Deal, Exchange
from sergeant.rules.formulas import NO_CONTRACT
from sergeant.rules.match import Match
from sergeant.rules.match_config import MatchConfig
from sergeant.rules.notation import CARDS, CONTRACTS
from sergeant.rules.rulesets import Rules, validate_rules
from sergeant.rules.scoring import ScoredDeal
from sergeant.rules.tricks import Trick
from sergeant.rules.value import SEATS, Trio
from sergeant.rules.view_types import DealView, ScoredDealView, TableView

HIDDEN_CARDS = ALL_CARDS + 1
"""In an Exchange from `parse_table`: cards that have been chosen, but that the viewer can't see."""

_validate_rules = lru_cache(maxsize=256)(validate_rules)


def parse_rules(fields: Mapping[str, Any]) -> Rules:
    """Return the rules that `settings.rules` describes. Raises ValueError if they are incomplete or unplayable."""
    try:
        rules = msgspec.convert([fields[name] for name in Rules.__struct_fields__], Rules)
    except KeyError as error:
        raise ValueError(f"the rules lack {error}") from None
    _validate_rules(rules)
    return rules


def parse_card_set(names: Iterable[str]) -> CardSet:
    """Return the set of the cards `names`, which must be distinct and spelled as the API sends them."""
    return sum([1 << CARDS[name] for name in names])


def parse_table(table: TableView) -> Match:
    """Return the match in `table`, with only the cards that its viewer can see and an empty secret.

    Other seats' hands are empty unless they have claimed, and `talon` holds the talon cards that the viewer has seen.
    Raises ValueError if no deal is in progress.
    """
    settings, deal_view, last_deal = table["settings"], table["deal"], table["last_deal"]
    if deal_view is None:
        raise ValueError(f"The table has no deal in progress: its status is {table['status']!r}.")
    rules = parse_rules(settings["rules"])
    config = MatchConfig(settings["ruleset"], "", settings["max_deals"], settings["duplicate"], rules)
    claim = deal_view["claim"]
    deal = _parse_deal(deal_view, rules, table["you"], claim["seat"] if claim else table["waiting_for"][0])
    scored = _parse_scored_deal(last_deal, deal.contract_history) if last_deal else None
    return Match(config, _to_trio(seat["score"] for seat in table["seats"]), scored, deal)


def _parse_deal(view: DealView, rules: Rules, viewer: int | None, actor: int) -> Deal:
    phase, declarer, claim = view["phase"], view["declarer"], view["claim"]
    exchanges = _parse_exchanges(view, rules)
    hands, talon, claimants = [0, 0, 0], parse_card_set(view["talon"]), []
    talon_taken = rules.talon_size > 0 and (
        phase in ("play", "claim") or (phase == "discard" and rules.talon_before_discard)
    )
    for seat in SEATS:
        if shown := parse_card_set(view["shown"][seat]):
            is_claiming = claim is not None and claim["seat"] == seat
            if not is_claiming and seat == declarer and _fits_talon_rule(shown, view, rules, viewer, exchanges):
                talon |= shown
            else:
                hands[seat] = shown
                claimants.append(seat)
    if viewer is not None:
        hands[viewer] = parse_card_set(view["hand"])
    tricks, used = view["tricks"], view["used_contracts"]
    first_declarer = declarer - view["number"] + 1
    return Deal(
        view["number"],
        view["dealer"],
        phase,
        actor,
        _to_trio(hands),
        talon,
        exchanges,
        CONTRACTS.index(view["contract"]) if view["contract"] else NO_CONTRACT,
        parse_card_set(view["discards"]),
        talon_taken,
        bytes([CARDS[name] for trick in (*tricks, view["trick"]) for name in trick["cards"]]),
        bytes([trick["winner"] for trick in tricks]),
        _to_trio(view["taken"]),
        tuple(claimants),
        tuple(claim["accepted"]) if claim else (),
        contract_history=bytes(
            CONTRACTS.index(used[(first_declarer + index) % 3][index // 3]) for index in range(sum(map(len, used)))
        ),
    )


def _parse_exchanges(view: DealView, rules: Rules) -> tuple[Exchange, ...]:
    exchanges: list[Exchange] = []
    for item in view["exchanges"]:
        giver = item["giver"]
        is_current = view["phase"] == "exchange" and all(exchange.is_done for exchange in exchanges)
        # Cards chosen for the first of two receivers leave the hand at once, which only its size reveals.
        is_given = item["done"] or (is_current and view["hand_sizes"][giver] < rules.trick_count)
        is_returned = item["done"] or (is_current and rules.exchange == "pull")
        given = parse_card_set(item["given"] or ()) or HIDDEN_CARDS * is_given
        returned = parse_card_set(item["returned"] or ()) or HIDDEN_CARDS * is_returned
        exchanges.append(Exchange(giver, item["receiver"], item["count"], given, returned))
    return tuple(exchanges)


def _fits_talon_rule(
    shown: CardSet, view: DealView, rules: Rules, viewer: int | None, exchanges: tuple[Exchange, ...]
) -> bool:
    """Whether `shows_talon` explains the declarer's `shown` cards. Otherwise a claim does, and they are its hand."""
    if not rules.shows_talon or shown.bit_count() > rules.talon_size:
        return False
    return any(
        (exchange.giver, exchange.receiver) == (viewer, view["declarer"])
        and filter_outranking(shown, exchange.returned) == shown
        for exchange in exchanges
    )


def _parse_scored_deal(view: ScoredDealView, contract_history: bytes) -> ScoredDeal:
    trick = view["last_trick"]
    return ScoredDeal(
        view["number"],
        view["dealer"],
        CONTRACTS.index(view["contract"]),
        _to_trio(view["taken"]),
        _to_trio(view["results"]),
        Trick(trick["leader"], bytes([CARDS[name] for name in trick["cards"]]), trick["winner"]) if trick else None,
        contract_history[: view["number"]],
    )


def _to_trio(values: Iterable[int]) -> Trio[int]:
    first, second, third = values
    return first, second, third
