"""Tests for the uniformity and the specification of the seeded dice source."""

import math
from collections import Counter

import pytest

from rules.fairness.dice_source import SeededDiceSource
from tests.support import independent_verifier

SEED = bytes(range(32))
FIRST_INTERACTION_ID = 1_300_000_000_000_000_000


@pytest.mark.parametrize("sides", [6, 20, 100, 7, 255])
@pytest.mark.parametrize("dice_per_interaction", [1, 100])
def test_faces_are_uniform_within_and_across_interactions(sides, dice_per_interaction):
    dice_count = 30_000
    sources = (
        SeededDiceSource(SEED, FIRST_INTERACTION_ID + offset)
        for offset in range(dice_count // dice_per_interaction)
    )
    counts = Counter(
        source.draw_face(sides) for source in sources for _ in range(dice_per_interaction)
    )
    assert sorted(counts) == list(range(1, sides + 1))
    chi_squared = sum((count - dice_count / sides) ** 2 for count in counts.values()) / (
        dice_count / sides
    )
    # Wilson-Hilferty: the cube root of chi-squared divided by its degrees of freedom is
    # approximately normal.
    variance = 2 / (9 * (sides - 1))
    z_score = ((chi_squared / (sides - 1)) ** (1 / 3) - (1 - variance)) / math.sqrt(variance)
    assert abs(z_score) < 3.5


def test_rejection_sampling_removes_worst_case_modulo_bias():
    # Without rejection sampling, the lowest third of these faces would have probability 1/2.
    source = SeededDiceSource(SEED, FIRST_INTERACTION_ID)
    low_face_count = sum(source.draw_face(3 * 2**30) <= 2**30 for _ in range(6000))
    assert low_face_count == pytest.approx(2000, abs=130)


def test_dice_source_matches_independent_implementation():
    sizes = [6, 20, 3 * 2**30, 1, 1_000_000] * 20
    source, words = (
        SeededDiceSource(SEED, FIRST_INTERACTION_ID),
        independent_verifier.generate_words(SEED, FIRST_INTERACTION_ID),
    )
    assert [source.draw_face(sides) for sides in sizes] == [
        independent_verifier.draw_face(words, sides) for sides in sizes
    ]
