"""Fitting a sheet to final numbers."""

from copy import replace

import pytest

from rules.common.errors import UserError
from rules.game_system.loader import load_bundled_systems
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.fitting import fit_sheet
from rules.sheet.model import Profile, Sheet
from rules.sheet.questions import build_questions


def fit_character(system_id, level, details, scores, values=(), current_values=()):
    system = load_bundled_systems()[system_id]
    sheet = Sheet(Profile("Vex", frozendict(details)), frozendict(), level)
    values = dict(zip(system.file.stats, scores, strict=True)) | dict(values)
    fitted_sheet = fit_sheet(system, sheet, values, dict(current_values), infer_training=True)
    evaluator = SheetEvaluator(system, fitted_sheet)
    assert {name: evaluator.get_value(name) for name in values} == values
    return evaluator


def test_racial_bonuses_and_picks_are_not_added_twice():
    details = {"Race": "Half-Elf", "Class": "Wizard"}
    skills = {"Arcana": 7, "History": 7, "Stealth": 5, "Persuasion": 4}
    evaluator = fit_character("fifth", 5, details, (8, 14, 13, 19, 10, 12), skills)

    sheet = evaluator.sheet
    assert (sheet.scores["Charisma"], sheet.scores["Intelligence"]) == (10, 18)
    assert not sheet.ranks
    assert not skills.keys() & sheet.adjusted.keys()
    questions = build_questions(evaluator.system, sheet)
    assert not [item for item in questions if item.is_missing and "Skills" in item.label]


def test_inferred_training_grows_with_level():
    skills = {"Arcana": 2, "Stealth": 7, "History": 1}
    details = {"Race": "Human", "Class": "Fighter"}
    evaluator = fit_character("fifth", 4, details, (10, 18, 10, 10, 10, 10), skills)
    next_level = SheetEvaluator(evaluator.system, replace(evaluator.sheet, level=5))
    assert [next_level.get_value(name) for name in skills] == [3, 8, 1]


@pytest.mark.parametrize("level", [1, 2, 100])
def test_no_dice_or_points_remain(level):
    details = {"Element": "Fire", "Race": "Dracokin", "Profession": "Warrior"}
    values = {"Vitality": 3, "Power": 900, "Grip": -2}
    evaluator = fit_character("runic", level, details, (40, 1, 9, 2, 14, 7), values, {"Power": 5})
    assert not any(map(evaluator.list_pending_dice, evaluator.spellings.values()))
    assert evaluator.get_remaining_points("Trait points") == 0
    assert evaluator.get_current_value("Power") == 5


@pytest.mark.parametrize(
    ("strength", "values", "current_values", "message"),
    [
        (19, {}, {}, "Strength can't be 19 at level 1"),
        (10, {"HP": -1}, {}, "HP can't be −1"),
        (10, {"HP": 10}, {"HP": 11}, "HP can't be at 11"),
        (10, {"HP": 10**7}, {}, "at most 1,000,000"),
    ],
)
def test_impossible_number_is_rejected(strength, values, current_values, message):
    with pytest.raises(UserError, match=message):
        fit_character("eightfold", 1, {}, (strength, *[10] * 7), values, current_values)
