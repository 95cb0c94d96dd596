"""Catalogue entries for /counter."""

from tests.support.catalogue.character_entries import MIRA_BY_NAME, set_up_sheet
from tests.support.catalogue.entries import AutocompleteEntry, CommandEntry
from tests.support.catalogue.scenario import ANYONE, GM, OWNER


async def add_counter(scenario):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/counter add", name="Arrows", maximum="20")


ENTRIES = [
    CommandEntry("/counter add", OWNER + GM, set_up_sheet, {"name": "Ki"} | MIRA_BY_NAME),
    AutocompleteEntry("/counter add", OWNER + GM, set_up_sheet),
    AutocompleteEntry("/counter add", ANYONE, set_up_sheet, "reset", "Rest", MIRA_BY_NAME),
    CommandEntry("/counter remove", OWNER + GM, add_counter, {"name": "Arrows"} | MIRA_BY_NAME),
    AutocompleteEntry("/counter remove", OWNER + GM, add_counter),
    AutocompleteEntry("/counter remove", ANYONE, add_counter, "name", "Arrows", MIRA_BY_NAME),
]
