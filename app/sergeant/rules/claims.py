"""The claim "I take the rest", and the vote on it."""

from msgspec.structs import replace

from sergeant.errors import CannotClaimError
from sergeant.rules.actions import Vote
from sergeant.rules.deal import Deal, DealTransition
from sergeant.rules.events import Event
from sergeant.rules.formulas import MISERE
from sergeant.rules.notation import list_card_names
from sergeant.rules.rulesets import Rules
from sergeant.rules.tricks import award_remaining_tricks
from sergeant.rules.value import SEATS
from sergeant.rules.view_types import ClaimOutcome


def get_claim_error(deal: Deal, rules: Rules) -> str | None:
    """Return why the seat to play can't claim, or None if it can."""
    if not rules.claims:
        return "This table's rules have no claims. Play a card."
    if deal.contract == MISERE:
        return "There are no claims in misère. Play a card."
    if deal.actor in deal.claimants:
        return "You have already claimed in this deal. Play a card."
    if deal.hands[deal.actor].bit_count() < 2:
        return "A claim needs at least two cards in hand. Play your last card."
    return None


def list_voters(deal: Deal) -> list[int]:
    """Return the seats that have yet to vote on the claim in progress."""
    return [seat for seat in SEATS if seat != deal.actor and seat not in deal.accepted]


def apply_claim(deal: Deal, rules: Rules) -> DealTransition:
    """Show the hand of the seat to play and start the vote. Raises CannotClaimError."""
    if reason := get_claim_error(deal, rules):
        raise CannotClaimError(reason)
    claimed_event = Event("claimed", {"seat": deal.actor, "cards": list_card_names(deal.hands[deal.actor])})
    return replace(deal, phase="claim", claimants=(*deal.claimants, deal.actor)), [claimed_event]


def apply_vote(deal: Deal, rules: Rules, seat: int, action: Vote) -> DealTransition:
    """Record a vote. An objection resumes play, and the second acceptance ends the deal."""
    voted_event = Event("voted", {"seat": seat, "accept": action.accept})
    if not action.accept:
        return _resume_play(deal), [voted_event, _build_end_event("refused")]
    if deal.accepted:
        return award_remaining_tricks(deal, rules, deal.actor), [voted_event, _build_end_event("accepted")]
    return replace(deal, accepted=(seat,)), [voted_event]


def expire_vote(deal: Deal) -> DealTransition:
    """Resume play after the vote timeout."""
    return _resume_play(deal), [_build_end_event("lapsed")]


def _resume_play(deal: Deal) -> Deal:
    return replace(deal, phase="play", accepted=())


def _build_end_event(outcome: ClaimOutcome) -> Event:
    return Event("claim_ended", {"outcome": outcome})
