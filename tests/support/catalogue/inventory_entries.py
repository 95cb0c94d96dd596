"""Catalogue entries for items, spells and /lookup."""

from tests.support.catalogue.character_entries import MIRA_BY_NAME, set_up_sheet
from tests.support.catalogue.entries import (
    AutocompleteEntry,
    CommandEntry,
    ComponentEntry,
    skip_setup,
)
from tests.support.catalogue.scenario import ANYONE, GM, OWNER, create_fifth_preview, post_character

ROPE, SPARK = {"name": "Rope"} | MIRA_BY_NAME, {"name": "Spark"} | MIRA_BY_NAME


async def add_rope(scenario):
    await set_up_sheet(scenario)
    await scenario.owner.run_command("/item add", name="Rope")


async def add_spark(scenario):
    await set_up_sheet(scenario)
    await scenario.owner.run_command("/spell add", name="Spark")


async def set_up_fifth_sheet(scenario):
    await post_character(scenario, scenario.owner, await create_fifth_preview(scenario.owner))


async def open_long_entry(scenario):
    return await scenario.owner.run_command("/lookup", name="Deck of Many Things")


ENTRIES = [
    CommandEntry("/item add", OWNER + GM, set_up_sheet, ROPE),
    CommandEntry("/item remove", OWNER + GM, add_rope, ROPE),
    CommandEntry("/item equip", OWNER + GM, add_rope, ROPE),
    CommandEntry("/item give", OWNER + GM, add_rope, ROPE | {"to": "Tam"}),
    CommandEntry("/item list", ANYONE, add_rope, MIRA_BY_NAME),
    CommandEntry("/spell add", OWNER + GM, set_up_sheet, SPARK),
    CommandEntry("/spell remove", OWNER + GM, add_spark, SPARK),
    CommandEntry("/spell prepare", OWNER + GM, add_spark, SPARK),
    CommandEntry("/lookup", ANYONE, skip_setup, {"name": "Fireball"}),
    ComponentEntry("lookup.page", ANYONE, open_long_entry),
    AutocompleteEntry("/lookup", ANYONE, skip_setup, "name", "Abacus"),
    AutocompleteEntry("/item give", ANYONE, set_up_sheet, "to"),
    AutocompleteEntry("/item list", ANYONE, set_up_sheet),
    AutocompleteEntry("/spell add", GM, set_up_fifth_sheet, "name", "Acid Splash", MIRA_BY_NAME),
    *(
        AutocompleteEntry(f"/item {command}", ANYONE, add_rope, "name", "Rope", MIRA_BY_NAME)
        for command in ("add", "remove", "equip", "give")
    ),
    *(
        AutocompleteEntry(f"/spell {command}", ANYONE, add_spark, "name", "Spark", MIRA_BY_NAME)
        for command in ("remove", "prepare")
    ),
    *(
        AutocompleteEntry(command, OWNER + GM, set_up_sheet)
        for command in (
            *("/item add", "/item remove", "/item equip", "/item give"),
            *("/spell add", "/spell remove", "/spell prepare"),
        )
    ),
]
