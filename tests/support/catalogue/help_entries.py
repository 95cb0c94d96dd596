"""Catalogue entries for the controls of /help."""

from tests.support.catalogue.character_entries import open_help
from tests.support.catalogue.entries import ComponentEntry
from tests.support.catalogue.paper_entries import WITHOUT_CHARACTER
from tests.support.catalogue.scenario import ANYONE, GM


async def open_gm_help(scenario):
    return await scenario.gm.run_command("/help")


async def open_topic(scenario):
    return await scenario.owner.select_options(await open_help(scenario), "How do I", "Roll dice")


async def open_help_in_fight(scenario):
    await scenario.gm.run_command("/initiative")
    return await open_gm_help(scenario)


ENTRIES = [
    ComponentEntry("help.topic", ANYONE, open_help),
    ComponentEntry("paper.open", WITHOUT_CHARACTER, open_help),
    ComponentEntry("help.open", ANYONE, open_topic),
    ComponentEntry("help.invite", GM, open_gm_help),
    ComponentEntry("help.fight", ANYONE, open_help_in_fight),
]
