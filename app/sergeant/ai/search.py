"""Monte Carlo search: each candidate answer is rolled out in many determinizations of what the seat knows.

In a rollout each seat follows the policy, and sees only its own cards. The critic scores a rollout that stops early.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sergeant.ai.beliefs import Beliefs, compute_beliefs, sample_determinizations
from sergeant.ai.budgets import MIN_LOG_PROBABILITY, Budget
from sergeant.ai.candidates import Candidate, list_actions, list_candidates
from sergeant.ai.habits import add_habit_scores
from sergeant.ai.inference import WeightedSamples, weight_samples
from sergeant.ai.layers import Floats
from sergeant.ai.networks import run_critic
from sergeant.ai.observation import Choice, Observation
from sergeant.ai.options import apply_options, get_equivalent_cards, get_option, merge_equivalent_cards
from sergeant.ai.rollouts import follow_policy
from sergeant.ai.utility import compute_utility
from sergeant.ai.weights import get_shipped_weights
from sergeant.rules.cards import NO_CARD
from sergeant.rules.formulas import MISERE
from sergeant.rules.notation import list_cards
from sergeant.simulation.conversion import load_match
from sergeant.simulation.state import ACTION_COUNT, GIVE, States, copy_states

PRIOR_WEIGHT = 0.5
"""The utility, summed over all samples, that a candidate must gain for each unit of log-probability that it lacks."""
_MIN_MEAN_PRIOR_WEIGHT = 0.004
"""Added for each sample, since more samples don't remove the bias of the beliefs and the critic."""
ROLLOUT_TEMPERATURE = 1.5
"""The scale of the Gumbel noise on the opponents' logits, so that no choice relies on one exact reply."""
_BEAM_WIDTH = 10
_MIN_SAMPLE_COUNT = 4
_MAX_SAMPLE_COUNT = 1000
"""In one round."""
_SAMPLING_COST = 2
"""Drawing a sample takes about as long as this many network evaluations."""
_ELIMINATION_ERRORS = 1.5
"""A candidate is dropped once it trails the best by this many standard errors."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    choice: Choice
    tricks: float
    """The seat's expected total for the deal."""
    result: float


class Search:
    """The search of one turn. It reads only an Observation, and the same one always gets the same answers."""

    def __init__(self, observation: Observation, budget: Budget) -> None:
        self._observation, self._budget, self._networks = observation, budget, get_shipped_weights()
        self._root = load_match(observation.match)
        # Rollouts play every trick, so that the tricks awarded for an early win don't inflate the estimates.
        self._root["wins_at_once"] = False
        played_count, trick_count = len(observation.deal.winners), observation.rules.trick_count
        is_endgame = trick_count - played_count <= max(budget.endgame_trick_count, budget.horizon)
        self._final_trick_index = trick_count if is_endgame else played_count + budget.horizon
        self.cost = 0
        """The network evaluations spent so far, plus _SAMPLING_COST for each sample."""

    def choose_best(self) -> Choice:
        """Return the best choice that the budget finds."""
        candidates = self._list_plausible_candidates()
        return self._run_rounds(candidates)[0].choice if len(candidates) > 1 else candidates[0].choice

    def draw_equivalent_choice(self, choice: Choice) -> Choice:
        """Return a random one of the choices that the option `choice` stands for, which hides what else is held."""
        choices = self._list_equivalent_choices(choice)
        return choices[self._rng.integers(len(choices))]

    def compare_choice(self, choice: Choice) -> tuple[Choice, float] | None:
        """Return the best choice and its expected result minus that of the legal `choice`, or None if it is forced."""
        observation = self._observation
        if observation.turn_type != "trump" and observation.choice_size == 1:
            if self._option_cards.bit_count() == 1:
                return None
            choice = 1 << get_option(choice.bit_length() - 1, self._option_cards)
        candidates = self._include_choice(self._list_plausible_candidates(), choice)
        if len(candidates) == 1:
            return choice, 0.0
        evaluations = self._run_rounds(candidates, choice)
        result = next(evaluation.result for evaluation in evaluations if evaluation.choice == choice)
        return evaluations[0].choice, round(evaluations[0].result - result, 3)

    def evaluate_choices(self) -> list[Evaluation]:
        """Return, best first, every legal contract or single card, or the likeliest sets of cards."""
        size = self._observation.choice_size
        candidates = list_candidates(self._networks["policy"], self._root, size, _BEAM_WIDTH if size > 1 else 52)
        return [
            Evaluation(choice, evaluation.tricks, evaluation.result)
            for evaluation in self._run_rounds(candidates, may_eliminate=False)
            for choice in self._list_equivalent_choices(evaluation.choice)
        ]

    def sample_states(self, count: int) -> States:
        """Return `count` copies of the position, with hidden cards that are likely given how the others played."""
        if self._weighted_samples is not None:
            return self._weighted_samples.draw_states(count, self._rng)
        return self._sample_beliefs(count)

    def _sample_beliefs(self, count: int) -> States:
        self.cost += _SAMPLING_COST * count
        return sample_determinizations(self._root, self._beliefs, count, self._rng)

    def _list_plausible_candidates(self) -> list[Candidate]:
        candidates = list_candidates(self._networks["policy"], self._root, self._observation.choice_size, _BEAM_WIDTH)
        if self._observation.is_spending_contract:
            return candidates
        threshold = candidates[0].log_probability + self._budget.min_log_probability
        return [candidate for candidate in candidates if candidate.log_probability > threshold]

    def _include_choice(self, candidates: list[Candidate], choice: Choice) -> list[Candidate]:
        if any(candidate.choice == choice for candidate in candidates):
            return candidates
        return [*candidates, Candidate(list_actions(self._observation, choice), -math.inf)]

    def _run_rounds(
        self, candidates: list[Candidate], kept_choice: Choice = 0, may_eliminate: bool = True
    ) -> list[Evaluation]:
        """Evaluate the candidates that survive every round, best first. `kept_choice` is never dropped."""
        outcomes = np.empty((3, len(candidates), 0), np.float32)
        rollout_cost, sampling_cost = self._estimate_rollout_cost(), 0 if self._weighted_samples else _SAMPLING_COST
        for remaining_rounds in range(self._budget.round_count, 0, -1):
            round_budget = (self._budget.max_cost - self.cost) // remaining_rounds
            sample_count = round_budget // (len(candidates) * rollout_cost + sampling_cost)
            sample_count = max(_MIN_SAMPLE_COUNT, min(sample_count, _MAX_SAMPLE_COUNT))
            outcomes = np.concatenate((outcomes, self._run_rollouts(candidates, sample_count)), axis=2)
            utilities = outcomes[0]
            values = utilities.mean(axis=1) + self._compute_priors(candidates, utilities.shape[1])
            order = np.argsort(-values).tolist()
            if may_eliminate and remaining_rounds > 1:
                errors = (utilities - utilities[order[0]]).std(axis=1) / math.sqrt(utilities.shape[1])
                is_close = values[order[0]] - values <= _ELIMINATION_ERRORS * errors
                order = [index for index in order if is_close[index] or candidates[index].choice == kept_choice]
            candidates, outcomes = [candidates[index] for index in order], outcomes[:, order]
            if len(candidates) == 1:
                break
        deal = self._observation.deal
        taken, (tricks, results) = deal.taken[self._observation.seat], outcomes[1:].mean(axis=2, dtype=float)
        tricks = tricks.clip(taken, taken + self._observation.rules.trick_count - len(deal.winners))
        means = zip(candidates, tricks.round(3).tolist(), results.round(3).tolist(), strict=True)
        return [Evaluation(candidate.choice, tricks, result) for candidate, tricks, result in means]

    def _estimate_rollout_cost(self) -> int:
        """About two cards in each trick are a real choice, and so is each card given or discarded."""
        observation, deal = self._observation, self._observation.deal
        cost = 2 * (self._final_trick_index - len(deal.winners)) + 1
        if observation.turn_type != "play":
            cost += observation.rules.talon_size + sum(
                exchange.count for exchange in deal.exchanges if not exchange.given
            )
        return cost

    def _run_rollouts(self, candidates: list[Candidate], sample_count: int) -> Floats:
        """The viewer's utilities, tricks and results, each by candidate and then by a sample that all share."""
        states, seat = copy_states(self.sample_states(sample_count), len(candidates)), self._observation.seat
        steps = np.array([candidate.actions for candidate in candidates]).T.repeat(sample_count, axis=1)
        for step, actions in enumerate(steps, 1):
            apply_options(states, actions, step == len(steps))
        noise = ROLLOUT_TEMPERATURE * self._rng.gumbel(size=(sample_count, ACTION_COUNT))
        noise_rows = np.arange(len(states)) % sample_count
        self.cost += follow_policy(self._networks["policy"], states, self._final_trick_index, noise, noise_rows, seat)
        if self._final_trick_index < self._observation.rules.trick_count:
            results = run_critic(self._networks["critic"], states, {})
        else:
            results = states["results"].astype(np.float32)
        self.cost += len(states)
        tricks = states["targets"] + np.where(states["contract"][:, None] == MISERE, -results, results)
        utilities = compute_utility(self._observation, states, tricks, results, self._networks["contracts"]["values"])
        return np.array((utilities, tricks[:, seat], results[:, seat]), np.float32).reshape(3, len(candidates), -1)

    def _compute_priors(self, candidates: list[Candidate], sample_count: int) -> Floats:
        """The policy doesn't save contracts for later deals, so it has no say in spending one."""
        log_probabilities = np.array([candidate.log_probability for candidate in candidates], np.float32)
        weight = 0 if self._observation.is_spending_contract else PRIOR_WEIGHT / sample_count + _MIN_MEAN_PRIOR_WEIGHT
        priors: Floats = weight * np.maximum(log_probabilities - log_probabilities.max(), MIN_LOG_PROBABILITY)
        return priors

    def _list_equivalent_choices(self, choice: Choice) -> list[Choice]:
        if self._observation.turn_type == "trump" or self._observation.choice_size > 1:
            return [choice]
        cards = get_equivalent_cards(choice.bit_length() - 1, self._option_cards, self._observation.legal_choices)
        return [1 << card for card in list_cards(cards)]

    @cached_property
    def _option_cards(self) -> int:
        observation = self._observation
        best_card_set = 0 if observation.best_card == NO_CARD else 1 << observation.best_card
        return merge_equivalent_cards(observation.legal_choices, observation.unseen | best_card_set)

    @cached_property
    def _weighted_samples(self) -> WeightedSamples | None:
        """None if the budget has no inference, or no card has been played."""
        budget, play_count = self._budget, len(self._observation.deal.plays)
        if not budget.inference_share or not play_count:
            return None
        # About two plays in five are an opponent's real choice.
        count = int(budget.inference_share * budget.max_cost / (_SAMPLING_COST + 0.4 * play_count))
        samples = self._sample_beliefs(max(count, _MIN_SAMPLE_COUNT))
        weighted_samples = weight_samples(self._networks["policy"], samples, self._rng)
        self.cost += weighted_samples.cost
        return weighted_samples

    @cached_property
    def _beliefs(self) -> Beliefs | None:
        """None while cards are undealt, when nobody has yet acted."""
        observation, turn_start = self._observation, self._root
        if observation.turn_type == "trump" and observation.rules.first_packet:
            return None
        if self._root["phase"][0] == GIVE and not self._root["returned"].any():
            # The network was trained on a giver's whole hand, before any of it is given.
            turn_start = copy_states(self._root)
            turn_start["hands"][0, observation.seat] |= turn_start["given"][0, 0]
            turn_start["given"] = turn_start["exchange_index"] = 0
        beliefs = compute_beliefs(self._networks["belief"], turn_start, {})
        if self._budget.inference_share:
            add_habit_scores(turn_start, beliefs.scores)
        return beliefs

    @cached_property
    def _rng(self) -> np.random.Generator:
        return np.random.default_rng((self._observation.hand, self._observation.unseen))
