"""A sample campaign that stores a record of every type in the database.

Its dice are not scripted, so its roll log can be verified.
"""

import json

from tests.support.characters import ask_gm, name_eightfold
from tests.support.sql import dump_database
from tests.support.system_files import SMALL_SYSTEM_SOURCE, to_attachment
from tests.support.tables import set_gms, set_house_rule

ALICE_MARKER_WORDS = ("Alice", "Mira", "Tamsin", "Ambush", "Whisper", "Hunch", "Please", "Rambling")
GM_MARKER_WORDS = ("Lucky", "Plague", "Goblin")


async def play_campaign(environment):
    """Play the campaign and return the second server, where Alice has the draft Tamsin.

    In the first server, Alice plays Mira and Bob plays Kael.
    """
    await set_gms(environment.gm, environment.gm)
    await set_house_rule(environment.gm, "Swaps per grant", 3)
    await _create_mira(environment.gm, environment.alice)
    await _create_kael(environment, environment.bob)
    await _play_session(environment)
    await _create_pending_state(environment)

    other_server = environment.add_server()
    alice = environment.alice.copy_for_channel(other_server.channel)
    await name_eightfold(alice, await _roll_stats(alice), "Tamsin")
    return other_server


async def _create_mira(gm, alice):
    draft = await _roll_stats(alice)
    request = await ask_gm(alice, draft)
    await alice.submit_modal(await alice.click_button(draft, "note"), {"Note": "Please, once more"})
    await gm.click_button(request, "Allow re-roll")
    await alice.click_button(draft, "Re-roll")
    await gm.submit_modal(
        await gm.click_button(await ask_gm(alice, draft), "Deny"), {"Note": "Lucky enough"}
    )
    await alice.click_button(await name_eightfold(alice, draft), "Post to table")


async def _create_kael(environment, bob):
    draft = await bob.run_command("/roll-stats", system="runic")
    for choice in (("Element", "Water"), ("Race", "Dracokin"), ("Profession", "Warrior")):
        await bob.select_options(draft, *choice)
    await bob.submit_modal(await bob.click_button(draft, "Name and details"), {"Name": "Kael"})
    for label in ("Roll the dice", "Keep these dice", "Move on"):
        await bob.click_button(draft, label)
    pool = json.loads(dump_database(environment.database_url)["rolls"][-1]["body"])["dice"]
    stats = ("for", "int", "wis", "str", "spd", "cha")
    scores_text = ", ".join(f"{stat} {face}" for stat, (_, face) in zip(stats, pool, strict=True))
    await bob.submit_modal(await bob.click_button(draft, "Type them"), {"Scores": scores_text})
    await bob.click_button(await bob.click_button(draft, "Keep these scores"), "Post to table")


def _roll_stats(player):
    return player.run_command("/roll-stats", system="eightfold", method="roll")


async def _play_session(environment):
    gm, alice, bob = environment.gm, environment.alice, environment.bob
    await alice.run_command("/roll", dice="2d6+str Ambush")
    await bob.run_command("/roll", dice="4d6kh3")
    await gm.run_command("/dice reveal")
    await alice.run_command("/roll", dice="d20 Whisper", visibility="private")
    await alice.run_command("/roll", dice="d100 Hunch", visibility="blind")
    await gm.run_command("/check", name="Perception", character="Mira")
    await alice.run_command("/track", resource="hp", change="-1d4")
    await gm.run_command("/gm adjust", character="Mira", name="CON", change="-1", reason="Plague")
    await gm.run_command("/gm adjust", character="Kael", name="Speed", change="+1", reason="Plague")
    await gm.run_command("/gm rest")
    await gm.run_command("/gm level-up")


async def _create_pending_state(environment):
    gm, alice, bob = environment.gm, environment.alice, environment.bob
    group_check = await gm.run_command("/gm call", name="Strength", difficulty=12)
    fight = await gm.run_command("/initiative")
    for player in (alice, bob):
        await player.click_button(group_check, "Roll")
        await player.click_button(fight, "Join")
    foes_modal = await gm.click_button(fight, "Add foes")
    await gm.submit_modal(foes_modal, {"Name": "Goblin", "How many": "2", "Hit points": "7"})
    await gm.click_button(fight, "Start")
    await bob.click_button(
        await bob.click_button(await bob.run_command("/sheet"), "Place points"), "FOR +1"
    )
    editor = await alice.run_command("/character edit")
    await alice.submit_modal(await alice.click_button(editor, "Name"), {"Name": "Rambling " * 20})
    await gm.run_command("/system upload", file=to_attachment(SMALL_SYSTEM_SOURCE))
    carol = environment.add_member("Carol")
    draft = await _roll_stats(carol)
    await gm.click_button(await ask_gm(carol, draft), "Allow swaps")
    await carol.select_options(draft, "Swap", "Strength", "Charisma")
    await ask_gm(carol, draft)
