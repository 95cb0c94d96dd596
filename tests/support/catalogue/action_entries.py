"""Catalogue entries for /action, /use and their cards."""

from tests.support.catalogue.character_entries import MIRA_BY_NAME, set_up_sheet
from tests.support.catalogue.entries import (
    AutocompleteEntry,
    CommandEntry,
    ComponentEntry,
    build_modal_entries,
)
from tests.support.catalogue.scenario import (
    ANYONE,
    GM,
    MIRA_NAME,
    OWNER,
    SECRET_MARKER,
    post_character,
)
from tests.support.system_files import upload_system

OTHER_PLAYER = ("other player",)
ACTION_NAME = f"Jab {SECRET_MARKER}"
_EXTRAS_SOURCE = """
format = 2
id = "extras"
name = "Extras"
stats.Body = {}
methods.roll = { kind = "roll", name = "Roll", dice = "3d6" }
actions.Jab = { attack = "Body", damage = "1d4" }
actions.Again = { repeats = ["Jab"] }
actions.Harder = { adds_to = ["Jab"], damage = "1d6" }
"""


async def add_action(scenario, **options):
    await set_up_sheet(scenario)
    options = options or {"attack": "+2", "damage": "1d4"}
    await scenario.owner.run_command("/action add", name=ACTION_NAME, **options)


async def use_attack(scenario):
    await add_action(scenario)
    return await scenario.owner.run_command("/use", action="Jab", target="Tam")


async def use_harmful_action(scenario):
    await add_action(scenario, damage="1d4")
    return await scenario.owner.run_command("/use", action="Jab", target="Tam")


async def request_change(scenario):
    card = await use_attack(scenario)
    modal = await scenario.owner.click_button(card, "Change")
    await scenario.owner.submit_modal(modal, {"Add to the attack": "1d4"})
    return card


async def use_attack_with_extras(scenario):
    await upload_system(scenario.gm, _EXTRAS_SOURCE)
    draft = await scenario.owner.run_command("/roll-stats", system="extras")
    modal = await scenario.owner.click_button(draft, "Keep these scores")
    preview = await scenario.owner.submit_modal(modal, {"Name": MIRA_NAME})
    await post_character(scenario, scenario.owner, preview)
    return await scenario.owner.run_command("/use", action="Jab")


async def start_turn(scenario):
    await add_action(scenario)
    await scenario.owner.run_command("/action add", name="Kick", damage="1")
    fight_card = await scenario.gm.run_command("/initiative")
    await scenario.owner.click_button(fight_card, "Join")
    await scenario.gm.click_button(fight_card, "Start")
    return await scenario.find_public_card("round 1")


async def open_picker(scenario):
    return await scenario.owner.click_button(await start_turn(scenario), "Jab")


def build_picker_entry(route, **options):
    template = route + ":{}" * 9
    return ComponentEntry(
        route, OWNER + GM, open_picker, derived_from=("act.t", template), **options
    )


ENTRIES = [
    CommandEntry(
        "/action add", OWNER + GM, set_up_sheet, {"name": "Jab", "damage": "1"} | MIRA_BY_NAME
    ),
    AutocompleteEntry("/action add", OWNER + GM, set_up_sheet),
    CommandEntry("/action remove", OWNER + GM, add_action, {"name": "Jab"} | MIRA_BY_NAME),
    AutocompleteEntry("/action remove", OWNER + GM, add_action),
    AutocompleteEntry("/action remove", OWNER + GM, add_action, "name", "Jab", MIRA_BY_NAME),
    CommandEntry("/use", OWNER + GM, add_action, {"action": "Jab"} | MIRA_BY_NAME),
    AutocompleteEntry("/use", OWNER + GM, add_action),
    AutocompleteEntry("/use", OWNER + GM, add_action, "action", "Jab", MIRA_BY_NAME),
    AutocompleteEntry("/use", ANYONE, add_action, "target"),
    ComponentEntry("act.pick", OWNER + GM, start_turn),
    ComponentEntry("act.p", OWNER + GM, open_picker),
    ComponentEntry("act.a", OWNER + GM, open_picker),
    ComponentEntry("act.t", OWNER + GM, open_picker),
    build_picker_entry("act.s", values=["1"]),
    build_picker_entry("act.ts", values=[]),
    build_picker_entry("act.u"),
    build_picker_entry("act.e"),
    ComponentEntry("act.hit", GM, use_attack),
    ComponentEntry("act.apply", GM + OTHER_PLAYER, use_harmful_action),
    *build_modal_entries("act.change", OWNER + GM, use_attack, {"Add to the attack": "2"}),
    ComponentEntry("act.allow", GM, request_change),
    ComponentEntry("act.extra", OWNER + GM, use_attack_with_extras),
    ComponentEntry("act.again", OWNER + GM, use_attack_with_extras),
]
