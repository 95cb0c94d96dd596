"""Exact odds of checks, and the warning for an empty pool."""

from fractions import Fraction

import pytest

from rules.checks.odds import compute_check_odds
from rules.checks.resolution import prepare_check
from rules.checks.warnings import list_system_warnings
from rules.common.errors import UserError
from rules.game_system.loader import load_bundled_systems
from rules.rolls.model import AdvantageMode, CheckParameters
from tests.support import check_systems
from tests.support.check_systems import build_validated_character


def compute_body_odds(source, score, **options):
    evaluator = build_validated_character(source, Body=score)
    return compute_check_odds(prepare_check(evaluator, CheckParameters("Body", **options)))


def test_percentile_degrees_have_exact_odds():
    odds = compute_body_odds(check_systems.PERCENTILE_DEGREES, 60)
    percentages = {name: 100 * value for name, value in odds.outcome_probabilities.items()}
    assert percentages == {"Fumble": 1, "Extreme": 12, "Hard": 18, "Success": 30, "Failure": 39}
    assert odds.totals.pass_probability == Fraction(60, 100)


def test_pool_odds_count_dropped_dice():
    odds = compute_body_odds(check_systems.HIGHEST_OF_POOL, 3)
    assert odds.critical_success_probability == Fraction(16, 216)
    assert odds.totals.pass_probability == Fraction(7, 8)


def test_natural_twenty_raises_the_odds_with_advantage():
    options = {"difficulty": 26, "advantage_mode": AdvantageMode.ADVANTAGE}
    odds = compute_body_odds(check_systems.STEPPED_DEGREES, 5, **options)
    assert odds.totals.pass_probability == Fraction(39, 400)


def test_recomputed_total_is_the_distributed_total():
    assert compute_body_odds(check_systems.PAIRS_OF_TENS, 2).totals.probabilities == {
        0: Fraction(25, 100),
        1: Fraction(50, 100),
        2: Fraction(24, 100),
        4: Fraction(1, 100),
    }
    assert max(compute_body_odds(check_systems.PAIRS_OF_TENS, 20).totals.weights) == 40


def test_too_many_combinations_are_rejected():
    with pytest.raises(UserError, match="too many dice"):
        compute_body_odds(check_systems.HIGHEST_OF_POOL, 40)


@pytest.mark.parametrize(
    ("rule_source", "warning_count"),
    [
        ('roll = "(value / 4)d6t5"', 1),
        ('roll = "(value / 3)d6t5"', 0),
        ('roll = "(max(1, value / 4))d6t5"', 0),
        ('roll = "(value / 4)d6t5"\nempty_pool = "1d6t6"', 0),
    ],
)
def test_pool_that_can_be_empty_is_a_warning(rule_source, warning_count):
    warnings = list_system_warnings(build_validated_character(f"[check]\n{rule_source}").system)
    assert [warning[:20] for warning in warnings] == ["Line 12, check.roll:"] * warning_count


def test_bundled_systems_have_no_warnings():
    assert not any(map(list_system_warnings, load_bundled_systems().values()))
