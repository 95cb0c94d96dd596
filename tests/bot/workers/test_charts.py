"""Tests for chart binning and rendering."""

import pytest
from icepool import d

from bot.workers.charts import (
    MAX_ODDS_BARS,
    MAX_TAIL_PROBABILITY,
    TargetRange,
    compute_luck_bars,
    compute_odds_bars,
    render_luck_chart,
    render_odds_chart,
)
from rules.fairness.dice_statistics import compute_dice_statistics


def get_probabilities(die):
    return {value: float(die.probability(value)) for value in die.outcomes()}


def test_narrow_distribution_has_one_bar_per_total():
    bars = compute_odds_bars(get_probabilities(2 @ d(6)), TargetRange(10))
    assert [(bar.low, bar.high) for bar in bars] == [(total, total) for total in range(2, 13)]
    assert [bar.low for bar in bars if bar.is_highlighted] == [10, 11, 12]
    assert bars[5].height == pytest.approx(100 / 6)


@pytest.mark.parametrize(
    ("die", "target"),
    [(40 @ d(10), 231), (d(1000) - 500, -33), (d(100) * 7, 100), (d(6).explode(depth=20), 9)],
)
def test_binning_preserves_highlighted_probability(die, target):
    bars = compute_odds_bars(get_probabilities(die), TargetRange(target))
    assert len(bars) <= MAX_ODDS_BARS + 1
    assert sum(bar.height for bar in bars) == pytest.approx(100, abs=200 * MAX_TAIL_PROBABILITY)
    highlighted_percentage = sum(bar.height for bar in bars if bar.is_highlighted)
    assert highlighted_percentage == pytest.approx(
        100 * die.probability(">=", target), abs=100 * MAX_TAIL_PROBABILITY
    )


def test_evenly_spaced_totals_have_equal_bars():
    assert [
        bar.height for bar in compute_odds_bars(get_probabilities(d(20) * 10), TargetRange(95))
    ] == pytest.approx([5] * 20)


@pytest.mark.parametrize("sides", [2, 20, 30, 100, 101, 997])
def test_uniform_counts_equal_expected_counts(sides):
    (die,) = compute_dice_statistics({(sides, face): 1 for face in range(1, sides + 1)})
    bars = compute_luck_bars(die.counts, sides)
    assert (bars[0].low, bars[-1].high) == (1, sides)
    assert [bar.height for bar in bars] == [bar.expected for bar in bars]


@pytest.mark.parametrize(
    "outcomes", [{5: 1.0}, {-(10**15): 0.5, 10**15: 0.5}, {0: 0.9999, 1000: 0.0001}]
)
@pytest.mark.parametrize("target_range", [None, TargetRange(1), TargetRange(10**15, is_below=True)])
def test_extreme_distributions_render(outcomes, target_range):
    assert render_odds_chart(outcomes, target_range).startswith(b"\x89PNG")


def test_different_data_renders_different_images():
    outcomes = get_probabilities(3 @ d(6))
    assert render_odds_chart(outcomes, TargetRange(10)) != render_odds_chart(
        outcomes, TargetRange(11)
    )
    assert render_luck_chart([1, 0, 2, 0]) != render_luck_chart([0, 1, 2, 0])


def test_roll_under_target_highlights_low_totals():
    target_range = TargetRange(5, is_below=True)
    assert [
        bar.low
        for bar in compute_odds_bars(get_probabilities(2 @ d(6)), target_range)
        if bar.is_highlighted
    ] == [2, 3, 4]
    assert str(target_range) == "4 or less"
