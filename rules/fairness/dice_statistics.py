"""Test whether rolled faces are consistent with fair dice. See docs/fairness.md."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from rules.rolls.hash_chain import DieRoll

FALSE_POSITIVE_ONE_IN = 100
"""At most one report in this many flags fair dice as unusual, across all die sizes."""
MIN_SAMPLE_SIZE = 30

_MAX_UNBINNED_SIDES = 100
_MAX_BIN_COUNT = 20
_MAX_DICE_FOR_EXACT_SUM = 200


@dataclass(frozen=True, slots=True)
class DieStatistics:
    sides: int
    counts: tuple[int, ...]
    """The frequency of each face, from 1. Above 100 sides, of each of up to 20 bins."""
    mean: float
    anomaly: str
    """A description of the significant deviation, or "" if there is none."""

    @property
    def sample_size(self) -> int:
        return sum(self.counts)

    @property
    def expected_mean(self) -> float:
        return (self.sides + 1) / 2

    @property
    def is_unusual(self) -> bool:
        return bool(self.anomaly)

    @property
    def summary(self) -> str:
        if self.anomaly:
            return (
                f"This is unusual: {self.anomaly}, and fair dice stray that far "
                f"in at most 1 record in {FALSE_POSITIVE_ONE_IN}."
            )
        if self.sample_size < MIN_SAMPLE_SIZE:
            return "Nothing unusual so far, but these are too few dice to tell."
        return "Nothing unusual: fair dice vary this much."


def compute_dice_statistics(counts: Mapping[DieRoll, int]) -> tuple[DieStatistics, ...]:
    """Return statistics for each die size except d1, in descending order of sample size."""
    face_counts_by_sides: dict[int, dict[int, int]] = defaultdict(dict)
    for (sides, face), frequency in counts.items():
        if sides > 1 and frequency:
            face_counts_by_sides[sides][face] = frequency
    # Bonferroni correction: divide the significance level among the die sizes.
    results = [
        _analyze_die(sides, face_counts, 1 / FALSE_POSITIVE_ONE_IN / len(face_counts_by_sides))
        for sides, face_counts in face_counts_by_sides.items()
    ]
    return tuple(sorted(results, key=lambda result: (-result.sample_size, result.sides)))


def _analyze_die(
    sides: int, face_counts: Mapping[int, int], significance_level: float
) -> DieStatistics:
    bin_width = 1 if sides <= _MAX_UNBINNED_SIDES else math.ceil(sides / _MAX_BIN_COUNT)
    bins = [range(low, min(low + bin_width, sides + 1)) for low in range(1, sides + 1, bin_width)]
    counts = [0] * len(bins)
    for face, frequency in face_counts.items():
        counts[(face - 1) // bin_width] += frequency
    dice_count = sum(counts)
    total = sum(face * frequency for face, frequency in face_counts.items())

    # Split the significance level between the sum test and the face test, then between the two
    # tails of each.
    tail_threshold = significance_level / 4
    probability, face_bin, frequency = min(
        (
            (
                compute_binomial_tail_probability(frequency, dice_count, len(face_bin) / sides),
                face_bin,
                frequency,
            )
            for face_bin, frequency in zip(bins, counts, strict=True)
        ),
        key=lambda candidate: candidate[0],
    )
    anomaly = ""
    if compute_sum_tail_probability(total, dice_count, sides) <= tail_threshold:
        anomaly = f"the dice ran {'high' if 2 * total > dice_count * (sides + 1) else 'low'}"
    elif probability <= tail_threshold / len(bins):
        bin_label = (
            f"{face_bin[0]}" if len(face_bin) == 1 else f"{face_bin[0]:,} to {face_bin[-1]:,}"
        )
        expected = dice_count * len(face_bin) / sides
        anomaly = f"{bin_label} came up {frequency:,} times against {expected:,.1f} expected"
    return DieStatistics(sides, tuple(counts), total / dice_count, anomaly)


def compute_sum_tail_probability(total: int, dice_count: int, sides: int) -> float:
    """Return the one-sided probability of a sum of fair dice at least as extreme as `total`."""
    lower_tail_total = min(total, dice_count * (sides + 1) - total)
    if dice_count > _MAX_DICE_FOR_EXACT_SUM:
        # Dice sums have thinner tails than the normal distribution, so this approximation is
        # conservative.
        standard_deviation = math.sqrt(dice_count * (sides**2 - 1) / 12)
        mean = dice_count * (sides + 1) / 2
        z_score = (mean - lower_tail_total - 0.5) / standard_deviation
        return math.erfc(z_score / math.sqrt(2)) / 2
    # Inclusion-exclusion over the number of dice that exceed `sides`.
    combination_count: int = sum(
        (-1) ** excess_count
        * math.comb(dice_count, excess_count)
        * math.comb(lower_tail_total - excess_count * sides, dice_count)
        for excess_count in range((lower_tail_total - dice_count) // sides + 1)
    )
    outcome_count: int = sides**dice_count
    return combination_count / outcome_count


def compute_binomial_tail_probability(frequency: int, dice_count: int, probability: float) -> float:
    """Return the one-sided probability of a count at least as extreme as `frequency`."""
    if frequency < dice_count * probability:
        frequency, probability = dice_count - frequency, 1 - probability
    term = math.exp(
        math.lgamma(dice_count + 1)
        - math.lgamma(frequency + 1)
        - math.lgamma(dice_count - frequency + 1)
        + frequency * math.log(probability)
        + (dice_count - frequency) * math.log1p(-probability)
    )
    tail = 0.0
    while term > tail * 1e-12:
        tail += term
        term *= (dice_count - frequency) / (frequency + 1) * probability / (1 - probability)
        frequency += 1
    return tail
