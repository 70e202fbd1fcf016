"""How much each user of the search may spend. Counting network evaluations, not time, makes choices repeatable."""

from dataclasses import dataclass

MIN_LOG_PROBABILITY = -9.0
"""The floor of a candidate's log-probability under the policy, relative to that of the likeliest."""


@dataclass(frozen=True, slots=True)
class Budget:
    max_cost: int
    """In network evaluations. Drawing a sample counts as two."""
    round_count: int
    """Clearly worse candidates are dropped after each round."""
    horizon: int
    """The number of tricks that a rollout completes before the critic scores it."""
    endgame_trick_count: int
    """With at most this many tricks left, rollouts play to the end instead."""
    min_log_probability: float = MIN_LOG_PROBABILITY
    """Less likely candidates aren't searched."""
    inference_share: float = 0.0
    """About this share of `max_cost` goes on `inference`. At 0, the search uses neither that nor `habits`."""


HARD_BUDGET = Budget(1_000, round_count=1, horizon=3, endgame_trick_count=6, inference_share=0.5)
CONTRACT_BUDGET = Budget(4_000, round_count=3, horizon=0, endgame_trick_count=0)
"""For `hard`, when it names a contract that it can't name again."""
EXPERT_BUDGET = Budget(
    22_000, round_count=3, horizon=6, endgame_trick_count=9, min_log_probability=-12.0, inference_share=0.45
)
# Coaching has no inference, which would count on the opponents playing well.
HINT_BUDGET = Budget(14_000, round_count=1, horizon=5, endgame_trick_count=8)
REVIEW_BUDGET = Budget(3_500, round_count=2, horizon=4, endgame_trick_count=7)
