"""Catalogue entries for portraits, and for transferring and restoring characters."""

from tests.support.catalogue.character_entries import (
    MIRA_BY_NAME,
    open_retire_confirmation,
    set_up_sheet,
)
from tests.support.catalogue.entries import AutocompleteEntry, CommandEntry, ComponentEntry
from tests.support.catalogue.scenario import GM, OWNER
from tests.support.images import encode_image

IMAGE = {"image": ("mira.png", encode_image())}


async def set_portrait(scenario):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/character portrait", **IMAGE)


async def retire_character(scenario):
    await scenario.owner.click_button(await open_retire_confirmation(scenario), "Retire")


ENTRIES = [
    CommandEntry("/character portrait", OWNER + GM, set_up_sheet, MIRA_BY_NAME | IMAGE),
    AutocompleteEntry("/character portrait", OWNER + GM, set_up_sheet),
    CommandEntry("/character transfer", GM, set_up_sheet, {"character": "tam", "player": OWNER}),
    AutocompleteEntry("/character transfer", OWNER + GM, set_up_sheet),
    ComponentEntry("portrait.remove", OWNER + GM, set_portrait),
    CommandEntry("/character restore", GM, retire_character, MIRA_BY_NAME),
    AutocompleteEntry("/character restore", GM, retire_character),
]
