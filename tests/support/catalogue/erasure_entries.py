"""Catalogue entries for a GM's acknowledgement of erased characters."""

from tests.support.catalogue.entries import ComponentEntry
from tests.support.catalogue.scenario import GM


async def open_party_after_erasure(scenario):
    owner = scenario.owner
    await owner.run_command("/roll-stats", system="eightfold", method="roll")
    prompt = await owner.click_button(await owner.run_command("/privacy"), "Erase")
    await owner.click_button(prompt, "Erase")
    return await scenario.gm.run_command("/party")


ENTRIES = [ComponentEntry("party.acknowledge", GM, open_party_after_erasure)]
