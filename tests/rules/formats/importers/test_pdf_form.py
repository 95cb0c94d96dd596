"""Importing fillable PDFs."""

import pytest

from rules.common.errors import UserError
from rules.sheet.action_index import index_actions
from rules.sheet.action_text import describe_action
from rules.sheet.inventory import get_carried_items
from tests.support.external_characters import (
    PDF_FIELDS,
    RULEBOOK_TEXT,
    USER_NAME,
    build_pdf,
    gain_level,
    get_values,
    import_file,
    wear_armour,
)


def import_form(**changes):
    return import_file(build_pdf(PDF_FIELDS | changes))


def test_official_form_has_its_numbers_and_follows_the_rules_where_blank():
    evaluator, notes = import_form()
    expected_values = {
        "Constitution": 16,
        "HP": 35,
        "Armour class": 18,
        "Athletics": 5,
        "Perception": 3,
    }
    assert get_values(evaluator, expected_values) == expected_values
    assert evaluator.get_current_value("GP") == 1200
    assert get_carried_items(evaluator.sheet) == {
        "Arrow": 20,
        "Chain Mail": 1,
        "Crossbow, light": 1,
        "Leather Armor": 1,
        "Shield": 1,
        "Torch": 3,
    }
    assert "Assumed to be worn: Chain Mail and Shield" in notes
    assert describe_action(index_actions(evaluator)["Old Tooth"]).startswith("+6 to hit")
    assert wear_armour(evaluator, "Leather Armor").get_value("Armour class") == 14
    assert gain_level(gain_level(evaluator)).get_value("Athletics") == 6
    assert evaluator.sheet.profile.details["Features"] == "Second Wind"
    assert not any(text in repr(evaluator.sheet) for text in (USER_NAME, RULEBOOK_TEXT))


@pytest.mark.parametrize("modifier", ["+3", "3", ""])
def test_swapped_score_and_modifier_give_the_score(modifier):
    assert import_form(STR=modifier, STRmod="16")[0].get_value("Strength") == 16


@pytest.mark.parametrize(
    ("text", "expected_levels"),
    [
        ("fighter3", {"Fighter": 3}),
        ("Level 3 Fighter (Champion)", {"Fighter": 3}),
        ("3rd-level fighter", {"Fighter": 3}),
        ("Fighter / 3", {"Fighter": 3}),
        ("Champion Fighter, lvl. 3", {"Fighter": 3}),
        ("Fighter 2, Warlock 1", {"Fighter": 2, "Warlock": 1}),
        ("Fighter 2 Warlock 1", {"Fighter": 2, "Warlock": 1}),
        ("Fighter 2/Warlock 1", {"Fighter": 2, "Warlock": 1}),
    ],
)
def test_class_and_level_are_read_as_people_write_them(text, expected_levels):
    assert import_form(ClassLevel=text)[0].option_levels == expected_levels


@pytest.mark.parametrize("text", ["Fighter", "Fighter/Wizard 5", "Fighter/Wizard 3/2"])
def test_ambiguous_class_and_level_are_refused(text):
    with pytest.raises(UserError, match="Write them like"):
        import_form(ClassLevel=text)


def test_text_in_a_number_field_is_listed():
    _, notes = import_form(AC="plenty")
    assert "Not numbers, so left out: AC “plenty”" in notes


def test_dndbeyond_export_is_read():
    fields = {
        name: PDF_FIELDS[name] for name in ("CharacterName", "STR", "DEX", "CON", "INT", "WIS")
    }
    fields |= {
        "CHA": "16",
        "CLASS  LEVEL": "Rogue 1 / Warlock 3",
        "RACE": "Tiefling",
        "MaxHP": "33",
        "TempHP": "--",
        "EXPERIENCE POINTS": "(Milestone)",
        "Init": "+1",
        "AC": "11",
        "Acrobatics": "+5",
        "AcrobaticsProf": "E",
        "Eq Name0": "Dagger",
        "Eq Qty0": "2",
        "spellHeader2": "=== 2nd LEVEL ===",
        "spellSlotHeader2": "2 Pact OO",
        "spellName0": "Misty Step [R]",
    }
    evaluator, notes = import_file(build_pdf(fields))
    expected_values = {"HP": 33, "Acrobatics": 5, "Pact slots": 2, "Warlock level": 3}
    assert get_values(evaluator, expected_values) == expected_values
    assert gain_level(evaluator).get_value("Acrobatics") == 7
    assert get_carried_items(evaluator.sheet) == {"Dagger": 2}
    assert list(evaluator.sheet.spells) == ["Misty Step"]
    assert not any(note.startswith("Not numbers") for note in notes)


def test_spell_is_prepared_by_the_checkbox_beside_it():
    spell_fields = {"Spells 1015": "bless", "Spells 1023": "Bane", "Check Box 251": "/Yes"}
    positions = {"Spells 1015": (41, 422), "Spells 1023": (41, 408), "Check Box 251": (32, 421)}
    data = build_pdf(PDF_FIELDS | spell_fields | {"ClassLevel": "Cleric 3"}, positions)
    assert import_file(data)[0].sheet.spells == {"Bless": True, "Bane": False}
