"""Importing Foundry VTT actors."""

import pytest

from rules.formats.importers.foundry_actor import Actor, Node
from rules.sheet.action_index import index_actions
from rules.sheet.action_text import describe_action
from tests.support.external_characters import (
    build_effect,
    build_foundry_actor,
    build_foundry_class,
    build_foundry_item,
    gain_level,
    get_values,
    import_document,
    wear_armour,
)


def test_totals_of_a_multiclass_actor_are_computed():
    evaluator, notes = import_document(build_foundry_actor())
    expected_values = {
        "Rogue level": 3,
        "Wizard level": 2,
        "HP": 35,
        "Armour class": 15,
        "Speed": 25,
        "Stealth": 9,
        "Arcana": 5,
        "Athletics": 0,
        "Dexterity save": 6,
        "Wisdom save": 1,
        "Level 1 slots": 3,
        "Level 2 slots": 0,
        "Spell attack": 5,
    }
    assert get_values(evaluator, expected_values) == expected_values
    assert [evaluator.get_current_value(name) for name in ("HP", "Level 1 slots", "GP")] == [
        20,
        1,
        12,
    ]
    assert evaluator.sheet.profile.details["Class"] == "Rogue"
    assert evaluator.sheet.profile.get_display_value("Race") == "Otterfolk"
    assert "Listed as ordinary armour: Patched Jerkin as Studded Leather Armor" in notes
    assert wear_armour(evaluator, "Scale Mail").get_value("Armour class") == 16
    assert gain_level(evaluator).get_value("Level 2 slots") == 2


def test_old_actor_uses_its_stated_totals_but_not_stale_slots():
    actor = build_foundry_actor(classes=[build_foundry_class("Warlock", "d8", [0] * 3, "pact")])
    for document in (actor, *actor["items"]):
        document["data"] = document.pop("system")
    actor["data"]["attributes"] = {"ac": {"value": 17}, "hp": {"value": 9, "max": 31}}
    actor["data"]["spells"] = {"pact": {"value": 1, "max": 1}}
    evaluator, _ = import_document({"version": 1, "actor": actor})
    expected_values = {"HP": 31, "Armour class": 17, "Pact slots": 2, "Level 1 slots": 0}
    assert get_values(evaluator, expected_values) == expected_values


@pytest.mark.parametrize(
    ("effect_fields", "item_fields", "expected"),
    [
        ({}, {}, 17),
        ({"disabled": True}, {}, 15),
        ({"transfer": False}, {}, 15),
        ({}, {"equipped": False}, 15),
        ({}, {"attunement": "required", "attuned": False}, 15),
        ({}, {"attunement": "required", "attuned": True}, 17),
        ({}, {"attunement": 1}, 15),
        ({}, {"attunement": 2}, 17),
    ],
)
def test_effect_applies_only_from_an_active_item(effect_fields, item_fields, expected):
    effect = build_effect("system.attributes.ac.bonus", "+@abilities.int.mod", **effect_fields)
    charm = build_foundry_item("Charm", "equipment", [effect], **{"equipped": True} | item_fields)
    assert import_document(build_foundry_actor(charm))[0].get_value("Armour class") == expected


def test_effect_that_was_copied_to_the_actor_applies_once():
    effect = build_effect("system.abilities.con.value", "2", label="Vigour")
    actor = build_foundry_actor(build_foundry_item("Stone", "equipment", [effect], equipped=True))
    actor["effects"] = [effect | {"origin": "Actor.abc.Item.Stone"}]
    assert get_values(import_document(actor)[0], ["Constitution", "HP"]) == {
        "Constitution": 16,
        "HP": 40,
    }


@pytest.mark.parametrize("formula", ["1d4", "@unknown.value", "@bonuses.abilities.save"])
def test_unresolved_formula_is_listed(formula):
    actor = build_foundry_actor()
    actor["system"]["bonuses"] = {"abilities": {"save": formula}}
    evaluator, notes = import_document(actor)
    assert evaluator.get_value("Wisdom save") == 1
    assert "Formulas that could not be worked out: bonuses.abilities.save" in notes


@pytest.mark.parametrize(
    "damage",
    [
        {"parts": [["1d4 + @mod", "piercing"]]},
        {"base": {"number": 1, "denomination": 4, "types": ["piercing"]}},
    ],
)
def test_enchanted_weapon_has_its_name_and_bonus(damage):
    enchantment = {
        "type": "enchantment",
        "origin": "Compendium.weapons",
        "system": {
            "changes": [
                {"key": "name", "type": "override", "value": "{} +2"},
                {"key": "system.magicalBonus", "type": "upgrade", "value": 2},
            ]
        },
    }
    dagger = build_foundry_item(
        "Dagger",
        "weapon",
        [enchantment],
        damage=damage,
        properties=["fin"],
        type={"value": "simpleM"},
    )
    action = index_actions(import_document(build_foundry_actor(dagger))[0])["Dagger +2"]
    assert describe_action(action).startswith("+8 to hit, 1d4+")
    assert "finesse" in action.tags


def test_omitted_backstory_and_vulnerability_are_noted():
    actor = build_foundry_actor()
    actor["system"]["details"]["biography"] = {"value": "<p>Raised by herons.</p>"}
    actor["system"].setdefault("traits", {})["dv"] = {"value": ["fire"]}
    _, notes = import_document(actor)
    assert "Left out: backstory and fire vulnerability" in notes


def test_reference_to_oversized_text_is_not_expanded():
    actor = Actor(Node({"system": {"text": "1" * 1000}}))
    assert actor.expand_references("@text + @text") == "@text + @text"
