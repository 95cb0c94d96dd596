"""Tests of concurrent actions, on two bot processes that share a database."""

import asyncio

from tests.process.test_play_races import create_table_with_mira


async def test_concurrent_actions_all_apply_and_a_double_tap_applies_once(loopback, database_url):
    server, alice, gm = await create_table_with_mira(loopback, database_url)
    bots = [await loopback.start_bot(database_url), await loopback.start_bot(database_url)]
    await alice.run_command("/counter add", name="Darts", maximum="4")
    await alice.run_command("/action add", name="Dart", damage="3", cost="Darts 1")
    fight_card = await gm.run_command("/initiative")
    await gm.submit_modal(
        await gm.click_button(fight_card, "Add foes"),
        {"Name": "Troll", "Hit points": "50", "Initiative bonus": "=-99"},
    )
    await alice.click_button(fight_card, "Join")
    await gm.click_button(fight_card, "Start")
    picker = await alice.click_button(await server.find_card("round 1"), "Dart")
    snapshot = picker.take_snapshot()
    await asyncio.gather(
        *(alice.copy_for_bots(bot).click_button(snapshot, "Troll") for bot in bots)
    )
    assert "47/50" in await gm.run_command("/foe list")

    cards = await asyncio.gather(
        *(
            member.copy_for_bots(bot).run_command(
                "/use", action="Dart", target="Troll", character="Mira"
            )
            for member in (alice, gm)
            for bot in bots
        )
    )
    assert sum("nothing was spent" in card for card in cards) == 1
    assert "38/50" in await gm.run_command("/foe list")
