"""A probability distribution of totals. It can be unpickled without importing icepool."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Odds:
    weights: dict[int, int]  # The weight of each total, in ascending order of total.
    pass_probability: Fraction | None = None  # Comparisons only; totals are of the left side.
    explosion_depth: int | None = None  # The per-die explosion limit, if truncated.

    @cached_property
    def _total_weight(self) -> int:
        return sum(self.weights.values())

    @cached_property
    def probabilities(self) -> dict[int, Fraction]:
        return {
            total: Fraction(weight, self._total_weight) for total, weight in self.weights.items()
        }

    @property
    def float_probabilities(self) -> dict[int, float]:
        """`probabilities` as floats, which avoids reducing each fraction."""
        return {total: weight / self._total_weight for total, weight in self.weights.items()}

    @cached_property
    def mean(self) -> Fraction:
        return self._compute_moment(1)

    @cached_property
    def standard_deviation(self) -> float:
        return math.sqrt(self._compute_moment(2) - self.mean**2)

    def get_probability_at_least(self, target: int) -> Fraction:
        matching_weight = sum(weight for total, weight in self.weights.items() if total >= target)
        return Fraction(matching_weight, self._total_weight)

    def _compute_moment(self, power: int) -> Fraction:
        return Fraction(
            sum(total**power * weight for total, weight in self.weights.items()), self._total_weight
        )
