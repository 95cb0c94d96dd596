"""Items, kits and spells, from a system file and from the compendium."""

from copy import replace

import pytest

from rules.common.errors import UserError
from rules.creation.sheet_import import find_sheet_anomalies
from rules.game_system.loader import load_bundled_systems
from rules.sheet import inventory, spells
from rules.sheet.equipment import list_equipped_names
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.migration import convert_sheet
from rules.sheet.model import Profile, Sheet
from rules.validation.validator import parse_system_file
from tests.support.sheets import build_scores, build_small_character, level_up_sheet, replace_sheet
from tests.support.system_files import SMALL_SYSTEM_SOURCE

FIFTH = load_bundled_systems()["fifth"]


def build_fifth(class_name="Fighter", level=1, **stats):
    profile = Profile("Bram", frozendict(Class=class_name))
    return SheetEvaluator(FIFTH, Sheet(profile, build_scores(FIFTH, 10, stats), level))


def equip_items(evaluator, *names):
    sheet = inventory.add_items(evaluator.sheet, dict.fromkeys(names, 1))
    for name in names:
        sheet = inventory.equip_item(evaluator.system, sheet, name)
    return replace_sheet(evaluator, sheet)


@pytest.mark.parametrize(
    ("dexterity", "names", "expected"),
    [
        (18, ["Chain Mail", "Shield"], 18),
        (6, ["Chain Mail"], 16),
        (18, ["Scale Mail"], 16),
        (8, ["Scale Mail"], 13),
        (18, ["Plate Armor", "Leather Armor"], 15),
        (18, ["Ring Mail"], 14),
        (12, ["Shield", "Ring of Protection"], 14),
    ],
)
def test_armour_class_follows_equipped_items(dexterity, names, expected):
    assert equip_items(build_fifth(DEX=dexterity), *names).get_value("Armour class") == expected


def test_group_bonus_applies_until_the_last_item_is_removed():
    evaluator = equip_items(build_fifth(), "Ring of Protection")
    assert evaluator.get_value("Wisdom save") == 1
    sheet = inventory.remove_item(evaluator.sheet, "Ring of Protection", 1)
    sheet = inventory.add_items(sheet, {"Ring of Protection": 1})
    assert replace_sheet(evaluator, sheet).get_value("Wisdom save") == 0


def test_equipped_item_does_not_raise_a_level_gain():
    evaluator = build_small_character(
        'levels = {}\nresources.HP = { per_level = "Body" }\nitems.Belt.bonuses.Body = 5', Body=2
    )
    assert level_up_sheet(equip_items(evaluator, "Belt")).get_value("HP") == 2


def test_load_counts_ammunition_singly_and_marks_excess():
    evaluator = build_fifth(STR=4)
    sheet = inventory.add_items(evaluator.sheet, {"Arrow": 30, "Plate Armor": 1, "Pet rock": 9})
    load = inventory.compute_load(replace_sheet(evaluator, sheet))
    assert str(load) == "Carrying 66.5 of 60 lb, over the limit"


@pytest.mark.parametrize("class_name", FIFTH.file.details["Class"].options)
def test_fifth_kit_has_only_listed_items(class_name):
    sheet = inventory.add_starting_kit(FIFTH, build_fifth(class_name).sheet)
    assert sheet.items.keys() <= FIFTH.items.entries.keys()
    assert "Backpack" in sheet.items or "Chest" in sheet.items


@pytest.mark.parametrize(
    ("input_text", "expected"),
    [
        (" TORCHES ", "Torch"),
        ("chainmail", "Chain Mail"),
        ("light crossbow", "Crossbow, light"),
        ("thieves tools", "Thieves' Tools"),
        ("Long", "Long"),
    ],
)
def test_item_name_resolves_to_listed_spelling(input_text, expected):
    assert inventory.resolve_new_item(FIFTH, build_fifth().sheet, input_text) == expected


@pytest.mark.parametrize(
    ("operation", "expected_message"),
    [
        (lambda sheet: inventory.remove_item(sheet, "Rope", 2), "has only 1 of Rope"),
        (lambda sheet: inventory.add_items(sheet, {"rope": 10**6}), "at most 1,000,000"),
        (
            lambda sheet: inventory.add_items(sheet, dict.fromkeys(map(str, range(200)), 1)),
            "at most 200 different",
        ),
        (lambda sheet: inventory.resolve_new_item(FIFTH, sheet, "\u3164"), "name is empty"),
        (lambda sheet: inventory.resolve_new_item(FIFTH, sheet, "x" * 61), "limit is 60"),
    ],
)
def test_invalid_change_names_its_cause(operation, expected_message):
    with pytest.raises(UserError, match=expected_message):
        operation(inventory.add_items(build_fifth().sheet, {"Rope": 1}))


def test_migration_keeps_unlisted_entries_and_adopts_new_effects():
    before = equip_items(build_small_character(""), "belt", "Pet rock")
    system = build_small_character("items.Belt.bonuses.Body = 5").system
    sheet = convert_sheet(system, spells.add_spell(before.sheet, "Spark"))
    assert list_equipped_names(sheet) == ["Belt", "Pet rock"]
    assert sheet.spells == {"Spark": False}
    assert SheetEvaluator(system, sheet).get_value("Body") == 5


@pytest.mark.parametrize(
    ("class_name", "level", "name", "is_allowed"),
    [
        ("Wizard", 4, "Fireball", False),
        ("Wizard", 5, "Fireball", True),
        ("Cleric", 20, "Fireball", False),
        ("Paladin", 1, "Bless", False),
        ("Paladin", 2, "Bless", True),
    ],
)
def test_spell_needs_its_class_and_level(class_name, level, name, is_allowed):
    assert (spells.find_restriction(build_fifth(class_name, level), name) == "") is is_allowed


def test_sorcerer_casts_without_preparing():
    evaluator = build_fifth("Sorcerer")
    evaluator = replace_sheet(evaluator, spells.add_spell(evaluator.sheet, "Sleep"))
    assert spells.is_spell_ready(evaluator, "Sleep")
    with pytest.raises(UserError, match="doesn't prepare"):
        spells.toggle_prepared_spell(evaluator, "Sleep")


def test_import_warns_of_a_spell_that_only_a_gm_could_add():
    evaluator = build_fifth("Wizard")
    sheet = replace(evaluator.sheet, spells=frozendict(Wish=False, Sleep=False, Doom=False))
    assert list(find_sheet_anomalies(replace_sheet(evaluator, sheet))) == [
        "Wish is level 9, and Bram learns spells up to level 1.",
        "Doom isn't one of the game's spells",
    ]


def test_uploaded_copy_keeps_the_compendium_and_overrides_an_entry():
    system = parse_system_file(f"{FIFTH.source}\n[items.shield]\nbonuses.AC = 3\n".encode())
    evaluator = SheetEvaluator(system, build_fifth().sheet)
    assert equip_items(evaluator, "Chain Mail", "Shield").get_value("Armour class") == 19


@pytest.mark.parametrize(
    ("addition", "expected_message"),
    [
        ("[items.Belt]\nbonuses = { Bdy = 1 }", "Line 12, .*Did you mean Body"),
        ('[items.Belt]\nbonuses = { Body = "1d4" }', "Line 12, .*can't roll dice"),
        ('[items.Belt]\nbonuses = { Body = "Body" }', "circle"),
        ("[items.Belt]\nreplaces = { Body = 19 }", "no value called"),
        ('[items.Belt]\nweight = "2 lb"', "Line 12, .*must be a number"),
        ("[items.Belt]\nwieght = 2", "Did you mean weight"),
        ("[items.Bag]\ncontents = { Bag = 1 }", "contents of its own"),
        ('[spells.Zap]\navailable_to = ["Mage"]', "no option called"),
        ('[inventory]\nlimit = "Muscle"', "Line 12, inventory.limit"),
        ("[inventory]\nkit = { Sand = 1000000, Dust = 1 }", "Give fewer"),
    ],
)
def test_mistake_in_an_entry_names_its_fix(addition, expected_message):
    with pytest.raises(UserError, match=expected_message):
        parse_system_file((SMALL_SYSTEM_SOURCE + addition).encode())


def test_compendium_requires_the_names_that_its_armour_uses():
    with pytest.raises(UserError, match=r"Line 1, compendium: .*AC"):
        parse_system_file(f'compendium = "srd-5.1"\n{SMALL_SYSTEM_SOURCE}'.encode())
