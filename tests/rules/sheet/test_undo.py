"""The rule for maximums, and reverting a patch after later changes."""

from copy import replace

import pytest

from rules.sheet import adjustments, counters, resources, rests, undo
from tests.support.sheets import (
    build_small_character,
    create_recorder,
    level_up_sheet,
    replace_sheet,
    resolve_sheet,
    save_sheet,
)

RULES = """
[levels]
[resources.HP]
formula = "Body"
start = 12
per_level = "1d8"
[rests.Night]
"""


def track_change(evaluator, text, name="HP"):
    change = resources.parse_change(evaluator, text)
    return save_sheet(
        evaluator, resources.apply_change(evaluator, name, change, create_recorder()).sheet
    )


def adjust_value(evaluator, name, delta):
    return save_sheet(evaluator, adjustments.adjust_value(evaluator, name, delta))


def take_rest(evaluator):
    return save_sheet(evaluator, rests.apply_rest(evaluator, "Night", create_recorder()).sheet)


def revert_change(latest, before, after):
    return replace_sheet(latest, undo.revert_patch(latest, undo.create_patch(before, after)).sheet)


def format_hp(evaluator):
    return evaluator.get_resource("HP").value_text


@pytest.fixture
def undamaged_evaluator():
    evaluator = resolve_sheet(build_small_character(RULES, Body=10))
    return save_sheet(evaluator, evaluator.sheet)


@pytest.mark.parametrize("name", ["HP", "Body"])
def test_change_of_maximum_neither_damages_nor_heals(undamaged_evaluator, name):
    lowered = adjust_value(track_change(undamaged_evaluator, "=3"), name, -10)
    assert format_hp(lowered) == "3/12"
    assert format_hp(adjust_value(lowered, name, 10)) == "3/22"


def test_undo_of_adjustment_restores_capped_value(undamaged_evaluator):
    lowered = adjust_value(undamaged_evaluator, "HP", -10)
    assert format_hp(adjust_value(lowered, "HP", 10)) == "12/22"
    assert revert_change(lowered, undamaged_evaluator, lowered).sheet == undamaged_evaluator.sheet


def test_released_sheet_keeps_its_current_value(undamaged_evaluator):
    sheet = replace(undamaged_evaluator.sheet, current=frozendict(), spent=frozendict(HP=19))
    assert format_hp(adjust_value(save_sheet(undamaged_evaluator, sheet), "HP", 5)) == "3/27"


def test_level_adds_its_gain_and_undo_deals_no_damage(undamaged_evaluator):
    wounded = track_change(undamaged_evaluator, "=3")
    levelled = level_up_sheet(wounded, 6)
    assert format_hp(levelled) == "9/28"
    assert format_hp(revert_change(levelled, wounded, levelled)) == "3/22"
    assert format_hp(revert_change(track_change(levelled, "-5"), wounded, levelled)) == "4/22"


def test_level_given_again_after_undo_rolls_no_new_dice(undamaged_evaluator):
    levelled = level_up_sheet(undamaged_evaluator, 6)
    assert (
        format_hp(level_up_sheet(revert_change(levelled, undamaged_evaluator, levelled))) == "28/28"
    )


def test_undo_preserves_later_changes(undamaged_evaluator):
    damaged = track_change(undamaged_evaluator, "-4")
    latest = adjust_value(track_change(damaged, "-5"), "Mind", 1)
    reverted = revert_change(latest, undamaged_evaluator, damaged)
    assert (format_hp(reverted), reverted.get_value("Mind")) == ("17/22", 1)


@pytest.mark.parametrize("change_text", [None, "=22", "+30"])
def test_undo_of_overridden_damage_does_not_heal_later_damage(undamaged_evaluator, change_text):
    damaged = track_change(undamaged_evaluator, "-4")
    restored = track_change(damaged, change_text) if change_text else take_rest(damaged)
    reversal = undo.revert_patch(
        track_change(restored, "-5"), undo.create_patch(undamaged_evaluator, damaged)
    )
    assert (reversal.sheet.current["HP"], reversal.overridden_resources) == (17, ("HP",))


def test_undo_of_rest_makes_earlier_damage_revertible(undamaged_evaluator):
    damaged = track_change(undamaged_evaluator, "-4")
    rested = take_rest(damaged)
    latest = revert_change(track_change(rested, "-5"), damaged, rested)
    assert format_hp(latest) == "13/22"
    assert format_hp(revert_change(latest, undamaged_evaluator, damaged)) == "17/22"


def test_undo_restores_removed_counter_and_removes_added_one(undamaged_evaluator):
    added = save_sheet(undamaged_evaluator, counters.add_counter(undamaged_evaluator, "Ki", "5")[1])
    used = track_change(added, "-2", "Ki")
    removed = save_sheet(used, counters.remove_counter(used, "ki")[1])
    assert str(revert_change(removed, used, removed).get_resource("Ki")) == "Ki 3/5"
    assert revert_change(used, undamaged_evaluator, added).resources == ["HP"]


def test_undo_of_replaced_value_is_refused(undamaged_evaluator):
    first, second = (
        replace_sheet(
            undamaged_evaluator,
            replace(undamaged_evaluator.sheet, set_values=frozendict(Armour=value)),
        )
        for value in (12, 14)
    )
    with pytest.raises(undo.UndoConflictError, match="Undo that change first"):
        revert_change(second, undamaged_evaluator, first)
