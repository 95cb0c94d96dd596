"""Catalogue entries for /condition, death saves and concentration saves."""

from tests.support.catalogue.character_entries import set_up_sheet
from tests.support.catalogue.entries import AutocompleteEntry, CommandEntry, ComponentEntry
from tests.support.catalogue.inventory_entries import set_up_fifth_sheet
from tests.support.catalogue.scenario import ANYONE, GM, OWNER, PLAYERS

DAZED = {"name": "Dazed", "target": "Mira"}


async def add_dazed_condition(scenario):
    await set_up_sheet(scenario)
    await scenario.owner.run_command("/condition add", name="Dazed")


async def open_dying_sheet(scenario):
    await set_up_fifth_sheet(scenario)
    await scenario.owner.run_command("/track", resource="HP", change="=0")
    return await scenario.owner.run_command("/sheet")


async def damage_caster(scenario):
    await set_up_fifth_sheet(scenario)
    await scenario.owner.run_command("/condition add", name="Concentrating")
    await scenario.owner.run_command("/track", resource="HP", change="-1")
    return await scenario.find_public_card("keep concentrating")


ENTRIES = [
    CommandEntry("/condition add", PLAYERS + GM, set_up_sheet, DAZED),
    CommandEntry("/condition remove", OWNER + GM, add_dazed_condition, DAZED),
    AutocompleteEntry("/condition add", ANYONE, set_up_sheet, "name", "Dazed", input_text="Dazed"),
    AutocompleteEntry("/condition add", ANYONE, set_up_sheet, "target"),
    AutocompleteEntry(
        "/condition remove", ANYONE, add_dazed_condition, "name", "Dazed", {"target": "Mira"}
    ),
    AutocompleteEntry("/condition remove", ANYONE, set_up_sheet, "target"),
    ComponentEntry("save.death", OWNER + GM, open_dying_sheet),
    ComponentEntry("save.concentration", OWNER + GM, damage_caster),
]
