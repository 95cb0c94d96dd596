"""Sheet values under the bundled Runic system."""

from copy import replace

import pytest

from rules.common.errors import UserError
from rules.game_system.methods.distribution import compute_total_distribution
from rules.sheet import adjustments, diff, point_allocation
from tests.support.sheets import (
    RUNIC,
    build_runic,
    build_small_character,
    level_up_sheet,
    replace_sheet,
    resolve_sheet,
)


def build_warrior(**stats):
    """Build a posted warrior who rolled Vitality 7, Soul 3, Power 11 and 4 trait points."""
    return resolve_sheet(build_runic(**stats), 7, 3, 11, 4)


@pytest.mark.parametrize(
    ("score", "value"),
    [(-5, -5), (0, -3), (3, -2), (8, -1), (9, 0), (11, 0), (12, 1), (13, 1), (15, 2)],
)
def test_trait_uses_lookup_value_of_its_stat(score, value):
    assert build_runic(Fortitude=score).get_value("Breath Holding") == value


@pytest.mark.parametrize(("pool", "percent"), [(22, 5.15), (33, 47.24), (45, 94.85)])
def test_percentile_counts_strictly_lower_pools(pool, percent):
    distribution = compute_total_distribution(
        RUNIC.file.methods["pool"].get_formulas(RUNIC.score_constraints)
    )
    assert round(distribution.get_probability_below(pool) * 100, 2) == percent


@pytest.mark.parametrize(("bonus", "points", "score"), [(3, 5, 8), (-5, 10, 5)])
def test_points_are_added_to_starting_values(bonus, points, score):
    assert build_runic(bonuses=f"Speed {bonus:+}", Speed=points).get_value("Speed") == score


def test_a_race_and_an_element_add_to_stats_traits_and_powers():
    evaluator = build_runic("Fire", "Dracokin", Strength=7)
    assert evaluator.get_value("Strength") == 12
    assert evaluator.get_value("Athletics") == 1 + 3
    assert evaluator.get_value("Mental Balance") == -5
    assert evaluator.format_value("Offensive Power") == "1d6 + 5"
    assert evaluator.format_value("Runic Power") == "+0"


def test_bonus_dice_are_rolled_once_on_posting():
    evaluator = resolve_sheet(build_runic("Fire", "Dracokin", Strength=0), 2, 8, 7, 3, 11, 4)
    assert (evaluator.get_value("Offensive Power"), evaluator.get_value("Power")) == (5 + 2, 8 + 11)
    assert resolve_sheet(evaluator).sheet == evaluator.sheet


def test_movement_is_signed_unless_it_has_a_base_value():
    assert build_runic(Speed=13).format_value("Movement") == "+1"
    assert build_runic(bonuses="Movement +6", Speed=13).format_value("Movement") == "7"


def test_resources_add_a_tens_digit_at_creation_only():
    evaluator = build_warrior(Fortitude=23, Intellect=-12, Strength=10)
    assert [evaluator.get_value(name) for name in evaluator.resources] == [7 + 2, 3, 11 + 1]
    sheet = adjustments.adjust_value(evaluator, "Fortitude", 20)
    assert replace_sheet(evaluator, sheet).get_value("Vitality") == 9


def test_unlisted_profession_gets_resources_from_custom_bonuses():
    evaluator = resolve_sheet(build_runic(profession="Other", bonuses="Vitality d10/d6"), 9, 1)
    assert evaluator.get_value("Vitality") == 9
    assert level_up_sheet(evaluator, 5, 1, 1).get_value("Vitality") == 14


def test_level_one_gives_trait_points_but_no_stat_points():
    evaluator = build_warrior()
    assert (
        evaluator.get_remaining_points("Stat points"),
        evaluator.get_remaining_points("Trait points"),
    ) == (0, 4)


def test_level_two_adds_the_professions_bonus_its_dice_and_points():
    level_one = build_warrior()
    level_two = level_up_sheet(level_one, 3, 6, 4, 8, 2, 5)
    assert set(diff.diff_values(level_one, level_two)) >= {
        "Strength 9 → 12",
        "Vitality 7 → 13",
        "Soul 3 → 7",
        "Power 11 → 19",
        "Athletics +0 → +1",
        "Stat points 0 → 2",
        "Trait points 4 → 9",
    }
    assert level_up_sheet(level_two, 1, 1, 1, 1, 1).get_value("Strength") == 12


def test_a_monk_gains_focus_at_level_two():
    monk = resolve_sheet(build_runic(profession="Monk"), 1, 1, 1, 1)
    level_two = level_up_sheet(monk, 2, 1, 1, 1, 1, 1)
    assert (level_two.get_value("Fortitude"), level_two.get_value("Focus")) == (11, 1)


def test_allocation_raises_trait_and_consumes_points():
    evaluator = build_warrior()
    updated_evaluator = replace_sheet(
        evaluator, point_allocation.allocate_points(evaluator, "Trait points", {"Luck": 3})
    )
    assert (
        updated_evaluator.get_value("Luck"),
        updated_evaluator.get_remaining_points("Trait points"),
    ) == (3, 1)


@pytest.mark.parametrize(
    ("entries", "expected_message"),
    [({"Luck": 3, "Grip": 2}, "5 points"), ({"Luck": 6, "Grip": -2}, "1 point or more")],
)
def test_unearned_points_cannot_be_allocated(entries, expected_message):
    with pytest.raises(UserError, match=expected_message):
        point_allocation.allocate_points(build_warrior(), "Trait points", entries)


def test_a_gm_can_award_more_points():
    evaluator = build_warrior()
    sheet = adjustments.adjust_value(evaluator, "Stat points", 2)
    assert replace_sheet(evaluator, sheet).get_remaining_points("Stat points") == 2


def test_gm_cannot_remove_allocated_points():
    evaluator = build_warrior()
    evaluator = replace_sheet(
        evaluator, point_allocation.allocate_points(evaluator, "Trait points", {"Luck": 3})
    )
    with pytest.raises(UserError, match="only 1"):
        adjustments.adjust_value(evaluator, "Trait points", -2)


def test_level_up_is_rejected_at_maximum_level():
    evaluator = build_warrior()
    with pytest.raises(UserError, match="highest level"):
        level_up_sheet(replace_sheet(evaluator, replace(evaluator.sheet, level=RUNIC.max_level)))


def test_level_up_is_rejected_in_system_without_levels():
    with pytest.raises(UserError, match="no levels"):
        level_up_sheet(build_small_character(""))
