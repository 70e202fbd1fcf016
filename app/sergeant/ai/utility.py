"""The utility of a deal's outcome to a seat: its result, its chance of winning the match and its contracts."""

import numpy as np

from sergeant.ai.layers import Floats
from sergeant.ai.observation import Observation
from sergeant.rules.formulas import CONTRACT_COUNT
from sergeant.simulation.state import Integers, States

MATCH_UTILITY = 20.0
"""A won match, in tricks."""

# Log-odds of winning, fitted to self-play, by seat from the dealer. A result counts most for the dealer's left, who
# deals next with the cards that it gains in the exchange.
_LOGIT_PER_TRICK = np.array([0.075, 0.165, 0.12], np.float32)
_LOGIT_OF_NEXT_DEALER = np.array([0, 0.2, 0], np.float32)
_LOGIT_PER_POINT = 0.2
_MAX_CONTRACT_DEALS = 3 * CONTRACT_COUNT


def compute_utility(
    observation: Observation, states: States, tricks: Floats, results: Floats, contract_values: Floats
) -> Floats:
    """Return the viewer's utility in each of `states`, from every seat's expected `tricks` and `results` there.

    `contract_values` has a declarer's expected total, by its number of turns to declare and its used contracts.
    """
    seat, config = observation.seat, observation.match.config
    if observation.is_spending_contract:
        later_deal_count = min(config.max_deals or _MAX_CONTRACT_DEALS, _MAX_CONTRACT_DEALS) - observation.deal.number
        future_results = contract_values[later_deal_count // 3, states["used_contracts"][:, seat]]
        # Results sum to zero, so the opponents share the loss.
        shares = np.where(np.arange(3) == seat, np.float32(1), np.float32(-0.5))
        results = results + shares * (future_results - future_results.mean())[:, None]
    if config.duplicate:
        return results[:, seat]
    remaining_tricks = states["trick_count"] - states["trick_index"]
    win_probability = _estimate_win_probability(observation, tricks, results, remaining_tricks)
    return results[:, seat] + MATCH_UTILITY * win_probability


def _estimate_win_probability(
    observation: Observation, tricks: Floats, results: Floats, remaining_tricks: Integers
) -> Floats:
    """`tricks` and `results` are treated as less certain the more `remaining_tricks` were not simulated."""
    seat, rules, match = observation.seat, observation.rules, observation.match
    scale = (0.02 + 0.13 * np.sqrt(np.maximum(remaining_tricks - 1, 0), dtype=np.float32))[:, None]
    scores = results + np.array(match.scores, np.float32)

    is_ahead = _compute_sigmoid((scores[:, [seat]] - np.delete(scores, seat, axis=1)) / (1.7 * scale))
    if observation.deal.number == match.config.max_deals:
        win_probability = 0.8 * is_ahead.prod(axis=1) + 0.2 * is_ahead.mean(axis=1)
    else:
        roles = (np.arange(3) - observation.deal.dealer) % 3
        logits = _LOGIT_PER_TRICK[roles] * results + _LOGIT_OF_NEXT_DEALER[roles]
        if rules.winning_score is not None:
            logits += _LOGIT_PER_POINT * scores
        odds = np.exp(logits)
        win_probability = odds[:, seat] / odds.sum(axis=1)
        if rules.winning_score is not None:
            end_probability = _compute_sigmoid((scores - rules.winning_score + 0.5) / scale).max(axis=1)
            win_probability += end_probability * (is_ahead.prod(axis=1) - win_probability)
    if rules.winning_tricks is not None:
        wins = _compute_sigmoid((tricks - rules.winning_tricks + 0.5) / scale)
        win_probability = wins[:, seat] + (1 - wins.sum(axis=1)) * win_probability
    return np.asarray(win_probability, np.float32)


def _compute_sigmoid(values: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(values / 2)).astype(np.float32)
