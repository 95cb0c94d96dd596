"""A character of the released `fifth` loses nothing when a GM moves it to the current one."""

from copy import replace
from pathlib import Path

import pytest

from rules.game_system.loader import load_system
from rules.sheet.answers import apply_answers
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.migration import describe_migration, migrate_sheet
from rules.sheet.model import Profile, Sheet
from rules.sheet.questions import build_questions
from tests.support.fifth import FIFTH
from tests.support.sheets import build_scores, create_recorder

RELEASED_FIFTH = load_system(
    (Path(__file__).parent / "fixtures/0.1.0/systems/fifth.toml").read_text("utf-8")
)


@pytest.mark.parametrize("class_name", RELEASED_FIFTH.file.details["Class"].options)
def test_move_keeps_choices_text_numbers_and_wounds(class_name):
    details = frozendict(
        Race="Hill Dwarf",
        Class=class_name,
        Background="Custom",
        Spells="Light, Sleep",
        Equipment="A lucky coin",
    )
    sheet = Sheet(
        Profile("Ada", details),
        build_scores(RELEASED_FIFTH, 13, {}),
        level=5,
        adjusted=frozendict(Strength=2, HP=3, Stealth=1),
        set_values=frozendict({"Armour class": 17}),
        spent=frozendict(HP=9),
    )
    while question := next(
        (entry for entry in build_questions(RELEASED_FIFTH, sheet) if entry.is_missing), None
    ):
        answers = {question.label: list(question.options)[: question.count]}
        sheet = replace(sheet, profile=apply_answers(RELEASED_FIFTH, sheet, answers))
    before = SheetEvaluator(RELEASED_FIFTH, sheet)
    after = SheetEvaluator(FIFTH, migrate_sheet(FIFTH, sheet, create_recorder()))
    assert after.sheet.profile == sheet.profile
    names = [*RELEASED_FIFTH.file.stats, *before.trained_traits, "Armour class", "Hit die"]
    assert list(map(after.get_value, names)) == list(map(before.get_value, names))
    assert after.get_resource("HP") == before.get_resource("HP")
    assert after.get_value("Stealth") >= before.get_value("Stealth")
    assert not [line for line in describe_migration(before, after) if "to be filled in" in line]


@pytest.mark.parametrize("adjustment", [-3, 1, 2, 4])
def test_move_keeps_hit_points_from_adjusted_hit_die(adjustment):
    sheet = Sheet(
        Profile("Ada", frozendict(Race="Human", Class="Rogue")),
        build_scores(RELEASED_FIFTH, 13, {}),
        level=5,
        adjusted=frozendict({"Hit die": adjustment}),
    )
    after = SheetEvaluator(FIFTH, migrate_sheet(FIFTH, sheet, create_recorder()))
    assert after.get_resource("HP") == SheetEvaluator(RELEASED_FIFTH, sheet).get_resource("HP")
