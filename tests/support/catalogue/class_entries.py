"""Catalogue entries for a level's choices and for hit dice."""

from tests.support.catalogue.entries import ComponentEntry
from tests.support.catalogue.scenario import GM, MIRA_NAME, OWNER
from tests.support.fifth import create_wizard_preview

_LARGE_PARTY_SIZE = 9


async def post_wizard(player, name=MIRA_NAME):
    await player.click_button(await create_wizard_preview(player, name), "Post to table")


async def give_wizard_level(scenario):
    await post_wizard(scenario.owner)
    return await scenario.gm.run_command("/gm level-up", character="Mira")


async def give_party_level(scenario):
    await post_wizard(scenario.owner)
    await post_wizard(scenario.server.add_member("Cleo"), "Nia")
    return await scenario.gm.run_command("/gm level-up")


async def open_level_choices(scenario):
    return await scenario.owner.click_button(await give_wizard_level(scenario), "Make choices")


async def start_short_rest(scenario, party_size=1):
    await post_wizard(scenario.owner)
    await scenario.owner.run_command("/track", resource="hp", change="-5")
    for index in range(1, party_size):
        player = scenario.server.add_member(f"Player {index}")
        await post_wizard(player, f"Wizard {index}")
        await player.run_command("/track", resource="hp", change="-5")
    return await scenario.gm.run_command("/gm rest", kind="Short rest")


async def start_large_short_rest(scenario):
    return await start_short_rest(scenario, _LARGE_PARTY_SIZE)


ENTRIES = [
    ComponentEntry("level.choices", OWNER + GM, give_wizard_level),
    ComponentEntry("level.own", OWNER, give_party_level),
    ComponentEntry("level.choose", OWNER + GM, open_level_choices),
    ComponentEntry("rest.spend", OWNER + GM, start_short_rest),
    ComponentEntry("rest.offer", OWNER + GM, start_large_short_rest),
]
