"""Sheet values under the bundled Eightfold system."""

import pytest

from rules.common.errors import UserError
from rules.game_system.methods.distribution import compute_total_distribution
from rules.sheet import adjustments, diff
from tests.support.sheets import (
    EIGHTFOLD,
    build_eightfold,
    level_up_sheet,
    replace_sheet,
    resolve_sheet,
)


@pytest.mark.parametrize(
    ("score", "modifier"),
    [(3, -4), (4, -3), (5, -3), (7, -2), (9, -1), (10, 0), (11, 0), (13, 1), (17, 3), (18, 4)],
)
def test_modifier_is_half_the_difference_from_ten_rounded_down(score, modifier):
    assert build_eightfold(STR=score).get_modifier("Strength") == modifier


@pytest.mark.parametrize(("agility", "feet"), [(3, 10), (10, 20), (12, 25), (13, 30), (18, 40)])
def test_speed_is_twice_agility_rounded_up_to_five_feet(agility, feet):
    assert build_eightfold(AGI=agility).format_value("Speed") == f"{feet} ft"


@pytest.mark.parametrize(("constitution", "hp"), [(7, 9), (16, 22)])
def test_each_level_adds_the_modifier_to_hp_but_at_least_one(constitution, hp):
    level_one = resolve_sheet(build_eightfold(CON=constitution))
    assert level_up_sheet(level_up_sheet(level_one)).get_value("HP") == hp


def test_raising_stat_after_level_one_preserves_earlier_gains():
    level_two = level_up_sheet(resolve_sheet(build_eightfold(CON=13)))
    adjusted_evaluator = replace_sheet(
        level_two, adjustments.adjust_value(level_two, "Constitution", 3)
    )
    assert adjusted_evaluator.get_value("HP") == 13 + 1
    assert level_up_sheet(adjusted_evaluator).get_value("HP") == 13 + 1 + 3


def test_raising_stat_at_level_one_recomputes_hp():
    level_one = resolve_sheet(build_eightfold(CON=13))
    adjusted_evaluator = replace_sheet(
        level_one, adjustments.adjust_value(level_one, "Constitution", 3)
    )
    assert diff.diff_values(level_one, adjusted_evaluator) == ["Constitution 13 → 16", "HP 13 → 16"]


@pytest.mark.parametrize(("magic", "mp"), [("Arcane", 17), ("Divine", 9)])
def test_mp_uses_stat_of_selected_magic(magic, mp):
    assert (
        level_up_sheet(resolve_sheet(build_eightfold(magic, INT=15, WIS=8))).get_value("MP") == mp
    )


def test_a_non_caster_has_no_mp():
    assert level_up_sheet(resolve_sheet(build_eightfold("None"))).resources == ["HP"]


@pytest.mark.parametrize(("total", "percent"), [(70, 4.14), (76, 15.57), (84, 47.63), (95, 89.47)])
def test_percentile_counts_strictly_lower_totals(total, percent):
    distribution = compute_total_distribution(
        EIGHTFOLD.file.methods["roll"].get_formulas(EIGHTFOLD.score_constraints)
    )
    assert round(distribution.get_probability_below(total) * 100, 2) == percent


def test_scores_are_capped_at_eighteen_at_level_one():
    evaluator = resolve_sheet(build_eightfold(STR=17))
    sheet = adjustments.adjust_value(evaluator, "Strength", 1)
    assert replace_sheet(evaluator, sheet).get_value("Strength") == 18
    with pytest.raises(UserError, match="over 18 at level 1"):
        adjustments.adjust_value(evaluator, "Strength", 2)


def test_scores_have_no_cap_after_level_one():
    evaluator = level_up_sheet(resolve_sheet(build_eightfold(STR=18)))
    sheet = adjustments.adjust_value(evaluator, "Strength", 2)
    assert replace_sheet(evaluator, sheet).get_modifier("Strength") == 5
