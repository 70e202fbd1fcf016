"""The arena's totals for each player, and the sequential test that compares two players."""

import math
import statistics
from dataclasses import dataclass, field
from typing import Self

from sergeant.rules.value import Json

_ERROR_RATE = 0.05
_MIN_SAMPLE_COUNT = 30
"""Below this, the estimate of the variance is too poor for the error rate to hold."""
_MIXTURE_PRECISION = 0.02
"""Makes the interval narrowest, relative to a fixed one, at about 400 shuffles."""


@dataclass
class ArenaStatistics:
    """One player's totals. Each outcome is a mean over the rotations of one shuffle: a result, or a share of wins."""

    outcomes: list[float] = field(default_factory=list)
    decision_count: int = 0
    cpu_s: float = 0
    max_cpu_s: float = 0

    def add_decision(self, cpu_s: float) -> None:
        self.decision_count += 1
        self.cpu_s += cpu_s
        self.max_cpu_s = max(self.max_cpu_s, cpu_s)

    def add(self, other: Self) -> None:
        self.outcomes += other.outcomes
        self.decision_count += other.decision_count
        self.cpu_s += other.cpu_s
        self.max_cpu_s = max(self.max_cpu_s, other.max_cpu_s)

    def summarize(self) -> Json:
        """Return the mean outcome, the radius of its 95% interval (None for one shuffle) and the CPU times."""
        outcomes = self.outcomes
        return {
            "mean": statistics.fmean(outcomes),
            "ci95": _compute_interval_radius(outcomes) if len(outcomes) > 1 else None,
            "ms_per_decision": 1000 * self.cpu_s / self.decision_count,
            "slowest_ms": 1000 * self.max_cpu_s,
        }


def _compute_interval_radius(outcomes: list[float]) -> float:
    """Student's 95% interval, which is much wider than the normal one for a few outcomes."""
    freedom = len(outcomes) - 1
    # The series is within 1% of the quantile from 3 degrees of freedom on.
    quantile = {1: 12.706, 2: 4.303}.get(freedom, 1.96 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3)
    return quantile * statistics.stdev(outcomes) / math.sqrt(len(outcomes))


@dataclass
class Comparison:
    """The mean of paired differences, with a 95% interval that holds however often it is checked.

    The interval is the normal-mixture confidence sequence, with the sample variance.
    """

    count: int = 0
    mean: float = 0
    _squared_deviations: float = 0

    def add_difference(self, difference: float) -> None:
        self.count += 1
        deviation = difference - self.mean
        self.mean += deviation / self.count
        self._squared_deviations += deviation * (difference - self.mean)

    @property
    def radius(self) -> float | None:
        """Half the interval's width, or None while there are too few differences."""
        if self.count < _MIN_SAMPLE_COUNT:
            return None
        variance, scale = self._squared_deviations / (self.count - 1), _MIXTURE_PRECISION * self.count + 1
        return math.sqrt(variance * scale / _MIXTURE_PRECISION * math.log(scale / _ERROR_RATE**2)) / self.count

    @property
    def is_decided(self) -> bool:
        """Whether the interval excludes 0."""
        radius = self.radius
        return radius is not None and abs(self.mean) > radius
