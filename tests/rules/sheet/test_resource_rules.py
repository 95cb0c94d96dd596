"""What a system file can say about resources and rests, and a character's counters."""

import re
from copy import replace

import pytest

from rules.checks.resolution import prepare_check
from rules.common.errors import UserError
from rules.dice import count_dice
from rules.formats.character_file import parse_character_file, serialize_character
from rules.game_system.summary import summarize_system
from rules.rolls.model import CheckParameters
from rules.sheet import adjustments, counters, resources, rests
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.migration import convert_sheet
from rules.sheet.model import Profile, Sheet
from rules.validation.validator import parse_system_file
from tests.support.sheets import (
    create_recorder,
    level_up_sheet,
    replace_sheet,
    resolve_sheet,
    save_sheet,
)

HEADER = """format = 2
id = "test"
name = "Test"
[levels]
[stats]
Strength = { takes_damage = true }
Power = {}
[methods.roll]
kind = "roll"
name = "Roll"
dice = "3d6"
"""
RULES = """
[resources]
HP = { formula = "10" }
"Temp HP" = { unlimited = true, absorbs_for = "HP", keep_highest = true }
Sanity = { formula = "99", initial = "Power", checkable = true }
Stress = { formula = "8 + level", initial = 0 }
Wounds = { formula = "3", initial = 0 }
Gold = { unlimited = true, start = "2d6 * 10" }
"First slots" = { formula = "2", group = "Slots", short = "1st" }
"Second slots" = { formula = "level - 1", group = "Slots", short = "2nd" }
[traits]
Panic = { formula = "current Stress" }
Aim = { formula = "2 - current Wounds" }
Wealth = { formula = "Gold / 10" }
[check]
roll = "1d100"
target = "value"
passes = "at most"
[rests.Breather]
recover = { HP = "1d6" }
reduce = { Stress = 2 }
[rests.Night]
includes = "Breather"
recover = { HP = "all", Strength = "all", Slots = "all" }
reset = ["Temp HP", "Wounds"]
"""


def build_character(source, *faces):
    sheet = Sheet(Profile("Ada"), frozendict(Strength=12, Power=60))
    evaluator = resolve_sheet(SheetEvaluator(parse_system_file(source.encode()), sheet), *faces)
    return save_sheet(evaluator, evaluator.sheet)


def track_changes(evaluator, *lines):
    for line in lines:
        input_name, text = line.rsplit(" ", 1)
        name = resources.resolve_resource(evaluator, input_name)
        change = resources.parse_change(evaluator, text)
        update = resources.apply_change(evaluator, name, change, create_recorder())
        evaluator = save_sheet(evaluator, update.sheet)
    return evaluator


def take_rest(evaluator, name, *faces):
    return save_sheet(evaluator, rests.apply_rest(evaluator, name, create_recorder(*faces)).sheet)


def add_counter(evaluator, *arguments, **options):
    return save_sheet(evaluator, counters.add_counter(evaluator, *arguments, **options)[1])


def format_values(evaluator, *names):
    return [evaluator.get_resource(name).value_text for name in names]


@pytest.fixture
def character():
    return build_character(HEADER + RULES, 3, 4)


def test_resource_starts_below_its_maximum_or_has_none(character):
    names = ("Sanity", "Stress", "Gold")
    assert format_values(character, *names) == ["60/99", "0/9", "70"]
    changed = track_changes(character, "Sanity +50", "Gold +5000")
    assert format_values(level_up_sheet(changed), *names) == ["99/99", "0/10", "5070"]


def test_rest_recovers_reduces_resets_or_leaves(character):
    names = ("HP", "Stress", "Wounds", "Gold", "Sanity", "First slots")
    worn = track_changes(
        character, "HP -8", "Stress +5", "Wounds +2", "Gold -30", "Sanity -5", "First slots -1"
    )
    expected = ["5/10", "3/9", "2/3", "40", "55/99", "1/2"]
    assert format_values(take_rest(worn, "Breather", 3), *names) == expected
    expected = ["10/10", "3/9", "0/3", "40", "55/99", "2/2"]
    assert format_values(take_rest(worn, "Night"), *names) == expected


def test_format_1_rest_refills_only_what_starts_full():
    source = HEADER.replace("format = 2", "format = 1") + RULES + "[rests.Week]"
    worn = track_changes(build_character(source, 3, 4), "HP -8", "Gold -30", "Stress +1")
    assert format_values(take_rest(worn, "Week"), "HP", "Gold", "Stress") == ["10/10", "40", "1/9"]


def test_temporary_hp_absorb_damage_and_do_not_add_up(character):
    shielded = track_changes(character, "temp hp +3", "temp hp +5", "temp hp +4")
    assert format_values(shielded, "Temp HP") == ["5"]
    assert format_values(track_changes(shielded, "HP -8"), "Temp HP", "HP") == ["0", "7/10"]
    assert format_values(track_changes(shielded, "HP -2"), "Temp HP", "HP") == ["3", "10/10"]
    assert format_values(track_changes(shielded, "HP =4"), "Temp HP", "HP") == ["5", "4/10"]


def test_formulas_and_checks_read_current_values(character):
    worn = track_changes(character, "Sanity -7", "Stress +3", "Wounds +2", "Gold -30")
    assert prepare_check(worn, CheckParameters("sanity")).target == 53
    assert [worn.get_value(name) for name in ("Panic", "Aim", "Wealth")] == [3, 0, 4]
    assert count_dice(resources.parse_change(worn, "-(current stress)d6").amount) == 3


def test_damaged_stat_is_lower_until_a_rest(character):
    damaged = track_changes(character, "Strength -4")
    assert prepare_check(damaged, CheckParameters("Strength")).target == 8
    rested = take_rest(damaged, "Night")
    assert rested.get_value("Strength") == 12
    stronger = save_sheet(rested, adjustments.adjust_value(rested, "Strength", 2))
    assert stronger.get_value("Strength") == 14


def test_resource_with_maximum_of_0_is_hidden(character):
    displayed_names = {resource.name for resource in character.list_displayed_resources()}
    assert displayed_names == {"HP", "Sanity", "Stress", "Wounds", "Gold", "First slots"}
    assert format_values(level_up_sheet(character), "Second slots") == ["1/1"]


def test_summary_describes_resources_and_rests(character):
    sections = dict(summarize_system(character.system))
    assert "Temp HP (no maximum, absorbs for HP, doesn't add up)" in sections["Resources"]
    assert sections["Rests"][0] == "Breather: restores 1d6 HP; removes 2 Stress"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('resources.A = { unlimited = true, formula = "5" }', "write “initial” instead"),
        ("resources.A = { initial = 5 }", "write unlimited = true"),
        ('resources.A = { formula = "1d6", initial = "5" }', "can't roll dice"),
        ('resources.A = { formula = "current A" }', "go in a circle"),
        ('resources.A = { formula = "5", absorbs_for = "A" }', "A absorbs for A"),
        ('resources.A = { formula = "5", absorbs_for = "Power" }', "takes_damage = true"),
        ("rests.Nap = {}", "This rest changes nothing"),
        ('rests.Nap.includes = "Doze"', "Doze"),
        ('resources.A.unlimited = true\nrests.Nap.recover.A = "all"', "no maximum to refill"),
        ('rests.Nap = { reduce.Strength = 1, reset = ["strength"] }', "Strength is here twice"),
    ],
)
def test_mistake_names_its_line_and_fix(line, message):
    with pytest.raises(UserError, match=rf"(?is)line \d.*{re.escape(message)}"):
        parse_system_file(f"{line}\n{HEADER}".encode())


def test_counter_follows_its_formula_and_resets_with_an_including_rest(character):
    monk = add_counter(add_counter(character, "Ki", "level + 1", reset="breather"), "Arrows")
    used = track_changes(monk, "ki -2", "arrows +20")
    assert format_values(level_up_sheet(used), "Ki") == ["1/3"]
    assert format_values(take_rest(used, "Night"), "Ki", "Arrows") == ["2/2", "20"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((" hp ",), "already has HP"),
        (("Level",), "already has a meaning"),
        (("x" * 33,), "1 to 32 characters"),
        (("Ki", "1d6"), "can't roll dice"),
        (("Ki", "0"), "comes to 0"),
        (("Ki", "3", 4), "from 0 to 3"),
        (("Ki", "3", None, "Siesta"), "Siesta"),
    ],
)
def test_invalid_counter_is_refused(character, arguments, message):
    with pytest.raises(UserError, match=message):
        counters.add_counter(character, *arguments)


def test_counter_is_renamed_when_a_new_version_defines_its_name(character):
    used = track_changes(add_counter(character, "Ki", "5"), "Ki -1")
    system = parse_system_file(f'{HEADER}[resources.Ki]\nformula = "2"'.encode())
    moved = SheetEvaluator(system, convert_sheet(system, used.sheet))
    assert format_values(moved, "Ki", "Ki (own)") == ["2/2", "4/5"]


def test_adjustment_follows_its_formula_and_survives_export(character):
    monk = track_changes(add_counter(character, "Ki", "5"), "Ki -1")
    adjusted = save_sheet(monk, adjustments.adjust_by_formula(monk, "Aim", "level", 1))
    _, sheet = parse_character_file(serialize_character(adjusted.system, adjusted.sheet))
    imported = replace_sheet(adjusted, replace(sheet, level=4))
    assert (imported.get_value("Aim"), format_values(imported, "Ki")) == (6, ["4/5"])
