"""Importing D&D Beyond's JSON."""

import pytest

from rules.dice import compute_bounds
from rules.formats.character_file import parse_character_file, serialize_character
from rules.sheet.action_index import index_actions
from rules.sheet.action_text import describe_action
from tests.support.external_characters import (
    RULEBOOK_TEXT,
    USER_NAME,
    build_dndbeyond_character,
    build_dndbeyond_class,
    build_dndbeyond_item,
    build_modifier,
    gain_level,
    get_values,
    import_document,
    wear_armour,
)


def add_modifiers(*modifiers, **changes):
    character = build_dndbeyond_character(**changes)
    character["modifiers"]["feat"] = list(modifiers)
    return character


def test_multiclass_warlock_has_the_numbers_of_the_source():
    evaluator, _ = import_document(build_dndbeyond_character())
    expected_values = {
        "Strength": 16,
        "Constitution": 14,
        "Charisma": 17,
        "HP": 43,
        "Armour class": 18,
        "Paladin level": 2,
        "Warlock level": 3,
        "Spell save DC": 14,
        "Persuasion": 6,
        "Arcana": -1,
        "Wisdom save": 3,
        "Strength save": 3,
        "Level 1 slots": 2,
        "Pact slots": 2,
        "Pact slot level": 2,
    }
    assert get_values(evaluator, expected_values) == expected_values
    expected_current = {
        "HP": 38,
        "Temp HP": 3,
        "GP": 61,
        "XP": 6500,
        "Hit dice d8": 2,
        "Level 1 slots": 1,
        "Pact slots": 0,
        "Lay on Hands": 6,
        "Fen Step": 3,
    }
    assert {
        name: evaluator.get_current_value(name) for name in expected_current
    } == expected_current
    sheet = evaluator.sheet
    assert sheet.profile.details["Class"] == "Paladin"
    assert sheet.profile.details["Alignment"] == "Chaotic Good"
    assert sheet.profile.picks["Warlock: Subclass"] == ("Fiend",)
    assert sheet.scores["Charisma"] == 15
    assert sheet.spells.keys() == {"Bless", "Eldritch Blast", "Fen Fog"}
    assert sheet.spells.keys() <= index_actions(evaluator).keys()
    assert evaluator.get_remaining_points("Ability points") == 0


def test_magic_weapon_is_a_weapon_attack_that_follows_the_level():
    evaluator, _ = import_document(build_dndbeyond_character())
    action = index_actions(evaluator)["Fen Blade"]
    assert describe_action(action).startswith("+7 to hit, 1d8+")
    assert {"weapon", "melee"} <= set(action.tags)
    for _ in range(4):
        evaluator = gain_level(evaluator)
    assert describe_action(index_actions(evaluator)["Fen Blade"]).startswith("+8 to hit")


def test_feat_bonus_per_level_continues_at_a_new_level():
    evaluator, _ = import_document(
        add_modifiers(build_modifier("bonus", "hit-points-per-level", 2))
    )
    assert evaluator.get_value("HP") == 53
    assert gain_level(evaluator).get_value("HP") == 53 + 5 + 2 + 2


def test_unarmoured_bonus_ends_in_armour_and_a_general_bonus_remains():
    natural_armour = build_modifier("set", "unarmored-armor-class", 3)
    character = add_modifiers(
        natural_armour, build_modifier("bonus", "armor-class", 1), inventory=[]
    )
    evaluator, _ = import_document(character)
    assert evaluator.get_value("Armour class") == 15
    assert wear_armour(evaluator, "Plate Armor").get_value("Armour class") == 19


def test_listed_magic_item_adds_its_bonus_once():
    modifiers = [build_modifier("bonus", name, 1) for name in ("armor-class", "saving-throws")]
    ring = build_dndbeyond_item("Ring of Protection", is_attuned=True, grantedModifiers=modifiers)
    evaluator, _ = import_document(build_dndbeyond_character(inventory=[ring]))
    assert get_values(evaluator, ["Armour class", "Wisdom save"]) == {
        "Armour class": 12,
        "Wisdom save": 4,
    }
    assert "Armour class" not in evaluator.sheet.adjusted


def test_attuned_item_sets_a_score_with_a_note():
    character = build_dndbeyond_character()
    character["inventory"][-1]["isAttuned"] = True
    evaluator, notes = import_document(character)
    assert evaluator.get_value("Strength") == 19
    assert "Scores that include an item's effect: Strength" in notes


@pytest.mark.parametrize(
    ("changes", "name", "expected"),
    [
        ({"overrideStats": [{"id": 2, "value": 18}]}, "Dexterity", 18),
        ({"bonusStats": [{"id": 2, "value": 1}]}, "Dexterity", 13),
        ({"overrideHitPoints": 60}, "HP", 60),
        ({"preferences": {"hitPointType": 1}}, "HP", 41),
        ({"characterValues": [{"typeId": 1, "value": 22}]}, "Armour class", 22),
        ({"characterValues": [{"typeId": 3, "value": "1"}]}, "Armour class", 19),
        ({"characterValues": [{"typeId": 26, "value": 4, "valueId": "5"}]}, "Stealth", 7),
        ({"characterValues": [{"typeId": 23, "value": 9, "valueId": 6}]}, "Arcana", 9),
        ({"characterValues": [{"typeId": 41, "value": 1, "valueId": "5"}]}, "Wisdom save", 0),
    ],
)
def test_customization_changes_its_number(changes, name, expected):
    assert import_document(build_dndbeyond_character(**changes))[0].get_value(name) == expected


def test_slots_belong_only_to_a_subclass_that_casts_and_grow_with_it():
    rules = {"multiClassSpellSlotDivisor": 3, "levelSpellSlots": [[0], [0], [0], [2], [3]]}
    fighter = build_dndbeyond_class("Fighter", 3, 10, spellRules=rules)
    evaluator, _ = import_document(build_dndbeyond_character(classes=[fighter]))
    assert evaluator.get_value("Level 1 slots") == 0
    fighter["subclassDefinition"] = {
        "name": "Rune Blade",
        "canCastSpells": True,
        "spellCastingAbilityId": 5,
    }
    evaluator, _ = import_document(build_dndbeyond_character(classes=[fighter]))
    assert get_values(evaluator, ["Level 1 slots", "Spell save DC"]) == {
        "Level 1 slots": 2,
        "Spell save DC": 10,
    }
    assert gain_level(evaluator).get_value("Level 1 slots") == 3


def test_homebrew_class_keeps_its_name_hit_die_and_slots():
    rules = {"multiClassSpellSlotDivisor": 2, "multiClassSpellSlotRounding": 2}
    tinker = build_dndbeyond_class(
        "Tinker", 1, 12, canCastSpells=True, spellCastingAbilityId=4, spellRules=rules
    )
    evaluator, notes = import_document(
        build_dndbeyond_character(classes=[tinker], baseHitPoints=12)
    )
    assert evaluator.sheet.profile.get_display_value("Class") == "Tinker"
    assert any("Tinker" in note for note in notes)
    for expected_values in ((14, 2), (23, 2), (32, 3)):
        assert tuple(get_values(evaluator, ["HP", "Level 1 slots"]).values()) == expected_values
        evaluator = gain_level(evaluator)


def test_sheet_exports_without_user_names_ids_or_rulebook_text():
    evaluator, notes = import_document(build_dndbeyond_character())
    data = serialize_character(evaluator.system, evaluator.sheet)
    for text in (USER_NAME, "555000111", RULEBOOK_TEXT):
        assert text not in f"{evaluator.sheet}{notes}"
    assert parse_character_file(data)[1] == evaluator.sheet


def test_active_rage_is_not_made_permanent():
    rage_damage = build_modifier("damage", "melee-weapon-attacks", 2, componentId=77)
    options = {"class": [{"definition": {"id": 77, "name": "Activate Rage"}}]}
    evaluator, notes = import_document(add_modifiers(rage_damage, options=options))
    assert evaluator.sheet.actions["Fen Blade"].damage == "1d8[slashing] + STR + 1"
    assert "Left out: active Rage" in notes


def test_martial_arts_and_a_class_focus_add_once():
    monk = build_dndbeyond_class("Monk", 1, 8)
    monk["classFeatures"] = [
        {"definition": {"name": "Martial Arts"}, "levelScale": {"dice": {"diceString": "1d4"}}}
    ]
    character = add_modifiers(
        build_modifier("bonus", "warlock-spell-save-dc", 1), overrideStats=[{"id": 2, "value": 20}]
    )
    character["classes"][1] = monk
    character["inventory"][2]["definition"] |= {"type": "Quarterstaff", "isMonkWeapon": True}
    evaluator, _ = import_document(character)
    assert describe_action(index_actions(evaluator)["Fen Blade"]).startswith("+8 to hit")
    assert evaluator.get_value("Spell save DC") == 14


def test_agonizing_blast_adds_to_eldritch_blast():
    options = {"class": [{"definition": {"id": 78, "name": "Agonizing Blast"}}]}
    evaluator, _ = import_document(build_dndbeyond_character(options=options))
    assert "1d10+3 force" in describe_action(index_actions(evaluator)["Eldritch Blast"])


def test_omitted_modifiers_and_backstory_are_noted():
    character = add_modifiers(
        build_modifier("bonsu", "armor-class", 1),
        build_modifier("advantage", "initiative"),
        notes={"backstory": "Raised by herons.", "allies": None},
    )
    _, notes = import_document(character)
    assert "Modifiers of an unknown type, left out: bonsu" in notes
    assert "Left out: backstory and advantages" in notes


def test_weapon_with_fixed_damage_keeps_its_attack():
    character = build_dndbeyond_character()
    definition = {"name": "Reed pipe", "attackType": 2, "fixedDamage": 1, "damageType": "Piercing"}
    character["inventory"].append({"id": 99, "definition": definition})
    evaluator, _ = import_document(character)
    (damage,) = index_actions(evaluator)["Reed pipe"].bind_amounts("damage").values()
    assert compute_bounds(damage) == (1 + evaluator.get_modifier("Dexterity"),) * 2
