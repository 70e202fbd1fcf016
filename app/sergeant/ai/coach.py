"""The AI's evaluation of a turn, from only what that seat can see."""

from dataclasses import dataclass

from sergeant.ai.budgets import HINT_BUDGET, REVIEW_BUDGET
from sergeant.ai.claims import find_claiming_card
from sergeant.ai.levels import create_search
from sergeant.ai.observation import Observation, parse_choice
from sergeant.ai.reasons import Explainer
from sergeant.rules.reasons import Reason
from sergeant.rules.view_types import ActionView, TableView


@dataclass(frozen=True, slots=True)
class RankedAction:
    action: ActionView
    expected_tricks: float | None
    """The seat's total for the deal, if all three then follow the rollout policy. None for a vote."""
    reason: Reason | None


@dataclass(frozen=True, slots=True)
class Review:
    best: ActionView
    loss: float
    """In the expected result: tricks missed or, in misère, extra tricks taken."""
    reason: Reason | None = None


def rank_actions(table: TableView) -> list[RankedAction]:
    """Return the answers to the turn in `table`, best first for the match, which may not be by most tricks."""
    observation = Observation(table)
    if observation.turn_type == "vote":
        accept = find_claiming_card(observation, observation.deal.actor) is not None
        reason = Reason("claim_is_certain" if accept else "claim_is_unproven")
        return [
            RankedAction({"type": "vote", "accept": accept}, None, reason),
            RankedAction({"type": "vote", "accept": not accept}, None, None),
        ]
    explainer = Explainer(observation)
    evaluations = create_search(observation, HINT_BUDGET).evaluate_choices()
    ranked = [
        RankedAction(observation.build_action(item.choice), item.tricks, explainer.explain_choice(item.choice))
        for item in evaluations
    ]
    if observation.can_claim and find_claiming_card(observation, observation.seat) is not None:
        tricks = observation.deal.taken[observation.seat] + observation.hand.bit_count()
        ranked.insert(0, RankedAction({"type": "claim"}, tricks, Reason("takes_the_rest")))
    return ranked


def review_action(table: TableView, action: ActionView) -> Review | None:
    """Compare the legal `action` with the turn's best answer. Return None for a claim, a vote or no real choice."""
    observation, choice = Observation(table), parse_choice(action)
    if choice is None or observation.is_forced:
        return None
    comparison = create_search(observation, REVIEW_BUDGET).compare_choice(choice)
    if comparison is None:
        return None
    best, loss = comparison
    if loss <= 0:
        return Review(action, 0.0)
    return Review(observation.build_action(best), loss, Explainer(observation).explain_mistake(choice, best))
