"""A sequence of deals. It has seats and cards, but no players and no time."""

from msgspec.structs import replace

from sergeant.errors import WrongActionError
from sergeant.rules import claims, declarer, exchange, pulls, shuffle, tricks
from sergeant.rules.actions import Action, Claim, Discard, Give, NameTrump, Play, Vote
from sergeant.rules.deal import Deal, DealTransition, get_declarer, get_targets
from sergeant.rules.events import Event, build_hand_fields
from sergeant.rules.match_config import MatchConfig as MatchConfig
from sergeant.rules.players import serialize_player
from sergeant.rules.scoring import (
    Result,
    ScoredDeal,
    get_match_result,
    score_deal,
    serialize_result,
    serialize_scored_deal,
)
from sergeant.rules.steps import EndMatch, ExpireVote, LeaveSeat, Move, StartMatch, Step, TakeSeat
from sergeant.rules.value import Trio, Value

type MatchTransition = tuple[Match, list[Event]]

TURN_TYPES = {"exchange": "give", "trump": "trump", "discard": "discard", "play": "play", "claim": "vote"}
"""By phase."""


class Match(Value, frozen=True):
    config: MatchConfig
    scores: Trio[int] = (0, 0, 0)
    last_deal: ScoredDeal | None = None
    deal: Deal | None = None
    result: Result | None = None


def list_pending_seats(match: Match) -> list[int]:
    """Return the seats that must act, in ascending order. Empty unless a deal is in progress."""
    deal = match.deal
    if deal is None:
        return []
    return claims.list_voters(deal) if deal.phase == "claim" else [deal.actor]


def apply_step(match: Match, step: Step) -> MatchTransition:
    """Return the match after `step`, and the events that it causes. A Move's seat must be one that is pending.

    Raises an IllegalActionError for a Move that breaks the rules.
    """
    match step:
        case Move():
            assert match.deal is not None
            deal, events = _apply_action(match.deal, match.config, step.seat, step.action)
            return _score_deal(match, deal, events) if deal.phase == "over" else (replace(match, deal=deal), events)
        case ExpireVote():
            assert match.deal is not None
            deal, events = claims.expire_vote(match.deal)
            return replace(match, deal=deal), events
        case TakeSeat(seat, player):
            return match, [Event("seat_taken", {"seat": seat, "player": serialize_player(player)})]
        case LeaveSeat(seat, player):
            return match, [Event("seat_left", {"seat": seat, "player": serialize_player(player)})]
        case StartMatch():
            return start_next_deal(match)
        case EndMatch(result):
            return _finish_match(match, result)


def start_next_deal(match: Match) -> MatchTransition:
    """Start the deal that follows `match.last_deal`. The only event is `deal_started`."""
    secret, rules, previous = match.config.secret, match.config.rules, match.last_deal
    number = previous.number + 1 if previous else 1
    dealer = (previous.dealer + 1) % 3 if previous else shuffle.get_dealer(secret, number)
    declarer_seat, targets = get_declarer(dealer, rules), get_targets(dealer, rules)
    hands, talon, packets = shuffle.deal_cards(secret, number, rules)
    exchanges = exchange.plan_exchanges(rules, previous.results, targets) if previous else ()
    history = previous.contract_history if previous else b""
    deal = Deal(number, dealer, "trump", declarer_seat, hands, talon, exchanges, contract_history=history)
    if packets:
        deal = replace(
            deal, hands=packets, undealt=(hands[0] ^ packets[0], hands[1] ^ packets[1], hands[2] ^ packets[2])
        )
    if exchanges and rules.exchange == "give":
        deal = replace(deal, phase="exchange", actor=exchanges[0].giver)
    public = {"number": number, "dealer": dealer, "declarer": declarer_seat, "targets": list(targets)}
    return replace(match, deal=deal), [Event("deal_started", public, build_hand_fields(deal.hands))]


def _apply_action(deal: Deal, config: MatchConfig, seat: int, action: Action) -> DealTransition:
    rules = config.rules
    match deal.phase, action:
        case "play", Play():
            return tricks.play_card(deal, rules, action)
        case "play", Claim():
            return claims.apply_claim(deal, rules)
        case "claim", Vote():
            return claims.apply_vote(deal, rules, seat, action)
        case "exchange", Give() if rules.exchange == "pull":
            return pulls.apply_return(deal, rules, config.secret, action)
        case "exchange", Give():
            return exchange.apply_give(deal, rules, action)
        case "trump", NameTrump():
            return declarer.name_contract(deal, rules, config.secret, action)
        case "discard", Discard():
            return declarer.apply_discard(deal, rules, action)
    raise WrongActionError(TURN_TYPES[deal.phase], action.type)


def _score_deal(match: Match, deal: Deal, earlier_events: list[Event]) -> MatchTransition:
    config, old_scores = match.config, match.scores
    scored = score_deal(deal, config.rules)
    scores = old_scores[0] + scored.results[0], old_scores[1] + scored.results[1], old_scores[2] + scored.results[2]
    match = Match(config, scores, scored)
    result = get_match_result(scored, scores, config.rules, config.max_deals)
    match, next_events = _finish_match(match, result) if result else start_next_deal(match)
    scored_event = Event("deal_scored", {**serialize_scored_deal(scored), "scores": list(scores)})
    return match, [*earlier_events, scored_event, *next_events]


def _finish_match(match: Match, result: Result) -> MatchTransition:
    return replace(match, deal=None, result=result), [Event("match_finished", serialize_result(result))]
