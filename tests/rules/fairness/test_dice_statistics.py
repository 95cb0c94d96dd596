"""Tests for the statistical tests of dice fairness."""

import itertools
import math
import random
from collections import Counter

import pytest

from rules.fairness.dice_statistics import (
    FALSE_POSITIVE_ONE_IN,
    compute_binomial_tail_probability,
    compute_dice_statistics,
    compute_sum_tail_probability,
)


def count_faces(sides, faces):
    return Counter((sides, face) for face in faces)


def sample_faces(generator, sides, dice_count, weights=None):
    return count_faces(sides, generator.choices(range(1, sides + 1), weights, k=dice_count))


def test_statistics_are_per_die_size_and_sorted_by_sample_size():
    d6, d20 = compute_dice_statistics(
        count_faces(20, [20]) + count_faces(6, [1, 1, 4]) + count_faces(1, [1] * 9)
    )
    assert (d6.counts, d6.mean, d6.expected_mean) == ((2, 0, 0, 1, 0, 0), 2, 3.5)
    assert (d20.sides, d20.sample_size) == (20, 1)
    assert compute_dice_statistics({}) == ()


def test_small_sample_is_reported_as_inconclusive():
    assert "too few" in compute_dice_statistics(count_faces(20, [1, 5, 2]))[0].summary


def test_small_extreme_sample_is_unusual():
    assert (
        "unusual: the dice ran low" in compute_dice_statistics(count_faces(20, [1] * 5))[0].summary
    )


def test_biased_face_is_reported_despite_expected_mean():
    (die,) = compute_dice_statistics(count_faces(5, [1, 2, 4, 5] * 10 + [3] * 60))
    assert "3 came up 60 times against 20.0 expected" in die.summary


def test_large_die_faces_are_binned():
    (die,) = compute_dice_statistics({(10**6, face): 1000 for face in range(500, 10**6, 1000)})
    assert die.counts == (50_000,) * 20
    assert die.summary == "Nothing unusual: fair dice vary this much."


def test_tail_probabilities_match_enumeration():
    outcomes = list(itertools.product(range(1, 5), repeat=5))
    for total in range(5, 13):
        probability = sum(sum(outcome) <= total for outcome in outcomes) / len(outcomes)
        assert (
            compute_sum_tail_probability(total, 5, 4)
            == compute_sum_tail_probability(25 - total, 5, 4)
            == pytest.approx(probability)
        )
    ones_histogram = Counter(outcome.count(1) for outcome in outcomes)
    for frequency, tail_counts in {0: [0], 1: [0, 1], 3: [3, 4, 5], 5: [5]}.items():
        probability = sum(ones_histogram[count] for count in tail_counts) / len(outcomes)
        assert compute_binomial_tail_probability(frequency, 5, 1 / 4) == pytest.approx(probability)


@pytest.mark.parametrize("heads", [100, 115, 125])
def test_normal_approximation_is_conservative(heads):
    exact_probability = sum(math.comb(300, count) for count in range(heads + 1)) / 2**300
    assert (
        exact_probability
        <= compute_sum_tail_probability(300 + heads, 300, 2)
        <= 1.5 * exact_probability
    )


@pytest.mark.parametrize(("sides", "dice_count"), [(2, 40), (4, 14), (6, 8), (20, 3)])
def test_small_sample_false_positive_rate_is_within_limit(sides, dice_count):
    false_positive_count = 0
    for faces in itertools.combinations_with_replacement(range(1, sides + 1), dice_count):
        counts = count_faces(sides, faces)
        if compute_dice_statistics(counts)[0].is_unusual:
            false_positive_count += math.factorial(dice_count) // math.prod(
                map(math.factorial, counts.values())
            )
    assert 0 < false_positive_count / sides**dice_count <= 1 / FALSE_POSITIVE_ONE_IN


def test_false_positive_rate_is_within_limit_across_die_sizes():
    generator, trial_count = random.Random(1), 1500
    sizes = {4: 30, 6: 250, 8: 12, 10: 40, 20: 60}
    false_positive_count = 0
    for _ in range(trial_count):
        counts = sum((sample_faces(generator, *size) for size in sizes.items()), Counter())
        false_positive_count += any(die.is_unusual for die in compute_dice_statistics(counts))
    assert false_positive_count <= trial_count / FALSE_POSITIVE_ONE_IN


@pytest.mark.parametrize(
    ("weights", "dice_count"),
    [([1, 1, 1, 1, 1, 2], 400), ([3] + [1] * 19, 400), ([2] * 10 + [1] * 10, 400)],
)
def test_biased_dice_are_detected(weights, dice_count):
    generator = random.Random(2)
    samples = [sample_faces(generator, len(weights), dice_count, weights) for _ in range(50)]
    assert sum(compute_dice_statistics(counts)[0].is_unusual for counts in samples) >= 45
