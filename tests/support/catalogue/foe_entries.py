"""Catalogue entries for /foe, joining with options and rearranging a fight's order."""

from tests.support.catalogue.entries import (
    AutocompleteEntry,
    CommandEntry,
    ComponentEntry,
    build_modal_entries,
)
from tests.support.catalogue.play_entries import start_fight
from tests.support.catalogue.scenario import ANYONE, GM, PLAYERS


async def add_troll(scenario):
    card = await start_fight(scenario)
    await scenario.gm.run_command("/foe add", name="Troll", hp="9")
    return card


async def save_troll(scenario):
    await add_troll(scenario)
    return await scenario.gm.run_command("/foe save", name="Troll")


async def open_manage_panel(scenario):
    return await scenario.gm.click_button(await add_troll(scenario), "Manage")


async def open_order_panel(scenario):
    return await scenario.gm.click_button(await open_manage_panel(scenario), "Order")


ENTRIES = [
    CommandEntry("/foe add", GM, start_fight, {"name": "Troll"}),
    AutocompleteEntry("/foe add", GM, save_troll, "name", "Troll"),
    AutocompleteEntry("/foe add", ANYONE, start_fight, "companion_of"),
    CommandEntry("/foe list", GM, start_fight),
    ComponentEntry("foe.page", GM, save_troll, derived_from=(None, "foe.page:0")),
    CommandEntry("/foe save", GM, add_troll, {"name": "Troll"}),
    AutocompleteEntry("/foe save", GM, add_troll, "name", "Troll"),
    CommandEntry("/foe remove", GM, add_troll, {"name": "Troll"}),
    AutocompleteEntry("/foe remove", GM, add_troll, "name", "Troll"),
    *build_modal_entries("fight.bring", PLAYERS, start_fight, {"Bonus": "+2"}),
    ComponentEntry("fight.order", GM, open_manage_panel),
    ComponentEntry("fight.select", GM, open_order_panel),
    ComponentEntry("fight.delay", GM, open_order_panel),
    ComponentEntry("fight.move", GM, open_order_panel),
    *build_modal_entries("fight.initiative", GM, open_order_panel, {"Initiative": "3"}),
]
