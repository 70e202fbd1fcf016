"""Scoring a deal, and deciding who has won a match."""

from typing import Literal

from sergeant.rules import formulas
from sergeant.rules.deal import Deal, get_targets
from sergeant.rules.formulas import Contract
from sergeant.rules.notation import CONTRACTS, TRUMP_NAMES
from sergeant.rules.rulesets import Rules
from sergeant.rules.tricks import Trick, get_last_trick, serialize_trick
from sergeant.rules.value import SEATS, Trio, Value
from sergeant.rules.view_types import EndReason as EndReason
from sergeant.rules.view_types import ResultView, ScoredDealView

_END_REASONS: dict[int, EndReason] = {
    formulas.WON_BY_TRICKS: "twelve_tricks",
    formulas.WON_BY_SCORE: "target_score",
    formulas.DEAL_LIMIT_REACHED: "deal_limit",
}


class ScoredDeal(Value, frozen=True):
    """A finished deal, with all that the next deal needs from it."""

    number: int
    dealer: int
    contract: Contract
    taken: Trio[int]
    results: Trio[int]
    last_trick: Trick | None
    contract_history: bytes = b""
    """As in `Deal`."""


class Result(Value, frozen=True):
    reason: EndReason
    winners: tuple[int, ...]
    forfeited: int | None = None


def score_deal(deal: Deal, rules: Rules) -> ScoredDeal:
    """Return the results of `deal`, whose phase must be `over`."""
    results = formulas.compute_results(deal.taken, get_targets(deal.dealer, rules, deal.contract), deal.contract)
    last_trick = get_last_trick(deal, rules)
    return ScoredDeal(deal.number, deal.dealer, deal.contract, deal.taken, results, last_trick, deal.contract_history)


def get_match_result(deal: ScoredDeal, scores: Trio[int], rules: Rules, max_deals: int | None) -> Result | None:
    """Return how the match ends with `deal`, which `scores` includes, or None if it continues."""
    limits = rules.winning_tricks or 0, rules.winning_score or 0, max_deals or 0
    ending = formulas.get_match_ending(max(deal.taken), max(scores), deal.number, *limits)
    if ending == formulas.MATCH_CONTINUES:
        return None
    winners = formulas.get_match_winners(ending, deal.taken, scores)
    return Result(_END_REASONS[ending], tuple(seat for seat in SEATS if winners >> seat & 1))


def build_forfeit_result(reason: Literal["timeout", "left"], seat: int) -> Result:
    """Return the result in which `seat` forfeits and both others win."""
    return Result(reason, tuple(other for other in SEATS if other != seat), seat)


def compute_ranks(result: Result, scores: Trio[int]) -> list[int]:
    """Return each seat's rank, from 1: winners first, the rest by score, a forfeit last. Ties share the better rank."""
    sort_keys = [
        (0, 0) if seat in result.winners else (2, 0) if seat == result.forfeited else (1, -scores[seat])
        for seat in SEATS
    ]
    return [1 + sum(other_key < key for other_key in sort_keys) for key in sort_keys]


def serialize_scored_deal(deal: ScoredDeal) -> ScoredDealView:
    """Return `deal` as a Table's `last_deal`."""
    return {
        "number": deal.number,
        "dealer": deal.dealer,
        "trump": TRUMP_NAMES.get(deal.contract),
        "contract": CONTRACTS[deal.contract],
        "taken": list(deal.taken),
        "results": list(deal.results),
        "last_trick": serialize_trick(deal.last_trick) if deal.last_trick else None,
    }


def serialize_result(result: Result) -> ResultView:
    """Return `result` as a Table's `result`."""
    return {"reason": result.reason, "winners": list(result.winners), "forfeited": result.forfeited}
