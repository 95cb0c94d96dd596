"""Catalogue entries for importing a table."""

import json

from tests.support.archives import zip_files
from tests.support.catalogue.entries import CommandEntry, ComponentEntry
from tests.support.catalogue.scenario import GM
from tests.support.tables import set_gms

_HEADER = {
    "kind": "statwright table",
    "version": 1,
    "table": {"id": 1, "settings": {"name": "Ashfall"}, "rolls": 0},
}
_ARCHIVE = ("table.zip", zip_files({"table.json": json.dumps(_HEADER)}))


async def clear_table(scenario):
    gm = scenario.gm
    modal = await gm.click_button(await gm.run_command("/table delete"), "Delete")
    await gm.submit_modal(modal, {"name": "Main table"})
    await set_gms(scenario.admin, gm)


async def open_import_preview(scenario):
    await clear_table(scenario)
    return await scenario.gm.run_command("/table import", file=_ARCHIVE)


async def export_unrevealed_roll(scenario):
    await scenario.owner.run_command("/roll", dice="d20")
    return await scenario.gm.run_command("/table export")


ENTRIES = [
    CommandEntry("/table import", GM, clear_table, {"file": _ARCHIVE}),
    ComponentEntry("table.import", GM, open_import_preview),
    ComponentEntry("table.import-cancel", GM, open_import_preview),
    ComponentEntry("table.reveal-export", GM, export_unrevealed_roll),
]
