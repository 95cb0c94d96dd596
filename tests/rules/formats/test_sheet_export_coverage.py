"""Every stored field of a sheet is exported, and survives an import and a migration."""

import json
from copy import replace
from dataclasses import fields

import pytest

from rules.formats.character_file import parse_character_file, serialize_character
from rules.formats.export_models import ExportedProfile, ExportedSheet
from rules.sheet import inventory, spells
from rules.sheet.migration import convert_sheet
from rules.sheet.model import Profile, Sheet
from tests.support.sheets import EIGHTFOLD, build_eightfold, resolve_sheet

UNDO_BOOKKEEPING_FIELDS = {"overrides", "override_count"}
"""These refer to a table's Undo records, which a character file does not include."""


def build_equipped_sheet():
    sheet = inventory.add_items(resolve_sheet(build_eightfold()).sheet, {"Rope": 2, "Lamp": 1})
    sheet = spells.add_spell(inventory.equip_item(EIGHTFOLD, sheet, "Lamp"), "Spark")
    return replace(sheet, spells=sheet.spells | {"Ward": True})


@pytest.mark.parametrize(
    ("stored_type", "export_model"), [(Sheet, ExportedSheet), (Profile, ExportedProfile)]
)
def test_export_model_declares_every_stored_field(stored_type, export_model):
    stored_names = {field.name for field in fields(stored_type)} - UNDO_BOOKKEEPING_FIELDS
    assert stored_names == export_model.__annotations__.keys()


def test_items_and_spells_survive_export_and_import():
    sheet = build_equipped_sheet()
    data = serialize_character(EIGHTFOLD, sheet)
    _, imported = parse_character_file(data)
    assert json.loads(data)["version"] == 2
    for converted in (imported, convert_sheet(EIGHTFOLD, sheet)):
        assert inventory.get_carried_items(converted) == {"Lamp": 1, "Rope": 2}
        assert (converted.equipped, converted.spells) == (sheet.equipped, sheet.spells)
