"""Catalogue entries for rolls, resources, points, group checks, fights and the dice log."""

from tests.support.catalogue.character_entries import MIRA_BY_NAME, set_up_runic_sheet, set_up_sheet
from tests.support.catalogue.entries import (
    AutocompleteEntry,
    CommandEntry,
    ComponentEntry,
    build_modal_entries,
    skip_setup,
)
from tests.support.catalogue.scenario import ANYONE, GM, OWNER, PLAYERS, SECRET_MARKER


async def make_public_roll(scenario):
    return await scenario.owner.run_command("/roll", dice=f"d20 {SECRET_MARKER}")


async def make_hidden_roll(scenario, visibility="private"):
    await scenario.owner.run_command("/roll", dice=f"d20 {SECRET_MARKER}", visibility=visibility)
    return await scenario.find_public_card(visibility)


async def make_blind_roll(scenario):
    return await make_hidden_roll(scenario, "blind")


async def open_dice_log(scenario):
    await make_hidden_roll(scenario)
    return await scenario.owner.run_command("/dice log")


async def open_luck_report(scenario):
    await make_public_roll(scenario)
    return await scenario.owner.run_command("/dice luck")


async def open_reveal_confirmation(scenario):
    await make_hidden_roll(scenario)
    return await scenario.gm.run_command("/dice reveal", secret=True)


async def track_resource(scenario, change="-1"):
    await set_up_sheet(scenario)
    return await scenario.owner.run_command("/track", resource="HP", change=change)


async def track_ambiguous_change(scenario):
    return await track_resource(scenario, "1")


async def start_point_allocation(scenario):
    await set_up_runic_sheet(scenario)
    await scenario.gm.run_command(
        "/gm adjust", name="Stat points", change="+5", reason="Tiles", **MIRA_BY_NAME
    )
    card = await scenario.owner.click_button(
        await scenario.owner.run_command("/sheet"), "Place points"
    )
    return await scenario.owner.click_button(card, "STR +1")


async def start_group_check(scenario):
    await set_up_sheet(scenario)
    await scenario.gm.run_command("/gm call", name="Wisdom", difficulty=12, secret=True)
    return await scenario.find_public_card("Wisdom check")


async def start_fight(scenario):
    await set_up_sheet(scenario)
    card = await scenario.gm.run_command("/initiative")
    modal = await scenario.gm.click_button(card, "Add foes")
    await scenario.gm.submit_modal(
        modal, {"Name": SECRET_MARKER, "Hit points": "9", "Initiative": "=-50"}
    )
    return card


async def open_foe_panel(scenario):
    return await scenario.gm.click_button(await start_fight(scenario), "Manage")


async def start_owner_turn(scenario):
    card = await scenario.owner.click_button(await start_fight(scenario), "Join")
    return await scenario.gm.click_button(card, "Start")


_ALLOCATE_POINTS_ROUTE = "points.place"

ENTRIES = [
    CommandEntry("/odds", ANYONE, skip_setup, {"dice": "4d6kh3", "target": 12}),
    CommandEntry("/initiative", ANYONE),
    CommandEntry("/roll", ANYONE, set_up_sheet, {"dice": "d20+3"}),
    CommandEntry("/roll", PLAYERS, set_up_sheet, {"dice": "d20+str"}),
    AutocompleteEntry("/roll", PLAYERS, set_up_sheet, "dice", "Strength", input_text="d20+str"),
    AutocompleteEntry("/odds", PLAYERS, set_up_sheet, "dice", "Strength", input_text="d20+str"),
    CommandEntry("/check", PLAYERS, set_up_sheet, {"name": "str"}),
    CommandEntry("/check", OWNER + GM, set_up_sheet, {"name": "str"} | MIRA_BY_NAME),
    AutocompleteEntry("/check", ANYONE, set_up_sheet, "name", "Strength", MIRA_BY_NAME),
    AutocompleteEntry("/check", OWNER + GM, set_up_sheet),
    ComponentEntry("check.sheet", OWNER + GM, set_up_sheet),
    CommandEntry(
        "/track", OWNER + GM, set_up_sheet, {"resource": "hp", "change": "-1"} | MIRA_BY_NAME
    ),
    AutocompleteEntry("/track", ANYONE, set_up_sheet, "resource", "HP", MIRA_BY_NAME),
    AutocompleteEntry("/track", OWNER + GM, set_up_sheet),
    CommandEntry("/dice log", ANYONE, set_up_sheet, MIRA_BY_NAME),
    AutocompleteEntry("/dice log", ANYONE, set_up_sheet),
    CommandEntry("/dice reveal", GM, set_up_sheet),
    ComponentEntry("undo", OWNER + GM, track_resource),
    ComponentEntry(
        "track.undo", OWNER + GM, track_resource, derived_from=("undo", "track.undo:{0}")
    ),
    ComponentEntry("track.answer", OWNER + GM, track_ambiguous_change),
    ComponentEntry("roll.again", ANYONE, make_public_roll),
    CommandEntry("/dice log", ANYONE, make_public_roll, {"player": OWNER}),
    CommandEntry("/dice luck", ANYONE, make_public_roll, {"player": OWNER}),
    ComponentEntry("roll.view", OWNER + GM, make_hidden_roll),
    ComponentEntry("roll.reveal", GM, make_hidden_roll),
    ComponentEntry(
        "roll.again",
        OWNER + GM,
        make_hidden_roll,
        derived_from=("roll.view", "roll.again:{0}:public"),
    ),
    ComponentEntry("roll.view", GM, make_blind_roll),
    ComponentEntry("dice.open", OWNER + GM, open_dice_log),
    ComponentEntry(
        "dice.log", ANYONE, open_dice_log, derived_from=("dice.export", "dice.log:{0}:0:0:1:1")
    ),
    ComponentEntry("dice.export", ANYONE, open_dice_log),
    ComponentEntry("dice.luck", ANYONE, open_luck_report),
    ComponentEntry("dice.luck-post", ANYONE, open_luck_report),
    ComponentEntry("dice.reveal", GM, open_reveal_confirmation),
    ComponentEntry(
        "points.open",
        OWNER + GM,
        start_point_allocation,
        derived_from=(_ALLOCATE_POINTS_ROUTE, "points.open:{0}"),
    ),
    ComponentEntry("points.kind", OWNER + GM, start_point_allocation),
    ComponentEntry("points.add", OWNER + GM, start_point_allocation),
    ComponentEntry(
        "points.choose",
        OWNER + GM,
        start_point_allocation,
        ["0"],
        (_ALLOCATE_POINTS_ROUTE, "points.choose:{0}:{1}:{2}:0"),
    ),
    *build_modal_entries("points.line", OWNER + GM, start_point_allocation, {"Points": "speed 1"}),
    ComponentEntry("points.clear", OWNER + GM, start_point_allocation),
    ComponentEntry("points.place", OWNER + GM, start_point_allocation),
    ComponentEntry(
        "level.points", PLAYERS, start_point_allocation, derived_from=(None, "level.points")
    ),
    ComponentEntry("call.answer", PLAYERS, start_group_check),
    ComponentEntry("call.view", GM, start_group_check),
    ComponentEntry("call.reveal", GM, start_group_check),
    ComponentEntry("call.close", GM, start_group_check),
    ComponentEntry("call.post", GM, start_group_check, derived_from=("call.view", "call.post:{0}")),
    CommandEntry("/initiative", ANYONE, start_fight),
    ComponentEntry("fight.join", PLAYERS, start_fight),
    ComponentEntry("fight.next", GM, start_fight),
    ComponentEntry("fight.manage", GM, start_fight),
    ComponentEntry("fight.end", GM, start_fight),
    *build_modal_entries("fight.foes", GM, start_fight, {"Name": "Goblin"}),
    *build_modal_entries("fight.wound", GM, open_foe_panel, {"Change": "-1"}),
    *build_modal_entries("fight.enlist", GM, open_foe_panel, {"Who": "Mira"}),
    *build_modal_entries("fight.remove", GM, open_foe_panel, {}),
    ComponentEntry("fight.next", OWNER + GM, start_owner_turn),
    ComponentEntry(
        "fight.pass",
        OWNER + GM,
        start_owner_turn,
        derived_from=("fight.next", "fight.pass:{0}:{1}:{2}"),
    ),
    ComponentEntry(
        "fight.show", ANYONE, start_owner_turn, derived_from=("fight.next", "fight.show:{0}")
    ),
    ComponentEntry(
        "fight.finish", GM, start_owner_turn, derived_from=("fight.next", "fight.finish:{0}")
    ),
    ComponentEntry("fight.back", GM, start_owner_turn),
]
