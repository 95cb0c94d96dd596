"""Tests of concurrent interactions with group checks and fights."""

import asyncio
import re
from copy import replace

import pytest

from storage.store import Store
from tests.support.sheets import build_eightfold, replace_sheet
from tests.support.stored_characters import insert_character_into_store


@pytest.fixture
async def bot_and_members(loopback, database_url):
    """Return a running bot, its GM, and eight players with the characters Hero 0 to Hero 7."""
    server, hero = loopback.add_server(), build_eightfold()
    players = [server.add_member(f"Player {index}") for index in range(8)]
    store = Store(database_url)
    await store.open_database()
    for index, player in enumerate(players):
        sheet = replace(hero.sheet, profile=replace(hero.sheet.profile, name=f"Hero {index}"))
        await insert_character_into_store(store, server.id, player, replace_sheet(hero, sheet))
    await store.close_database()
    bot = await loopback.start_bot(database_url)
    return bot, server.add_member("GM", can_manage=True), players


async def test_concurrent_group_check_rolls_are_each_counted_once(loopback, bot_and_members):
    _, gm, players = bot_and_members
    group_check = await gm.run_command("/gm call", name="Agility", difficulty=10)
    # Delay the first edit, so that unserialized edits would arrive out of order.
    loopback.inject_delay("POST", "/interactions/*", 0.3)
    await asyncio.gather(*(player.click_button(group_check, "Roll") for player in players * 2))
    await loopback.wait_until_idle()

    assert sorted(re.findall(r"Hero (\d): \*\*", group_check.text)) == list("01234567")
    assert sorted(re.findall(r"roll (\d+)", group_check.text)) == list("12345678")
    assert "8 of 8 rolled" in group_check
    assert "Roll 9 ·" in await gm.run_command("/roll", dice="d6")


async def test_fight_handles_concurrent_clicks_and_survives_sigkill(loopback, bot_and_members):
    bot, gm, players = bot_and_members
    fight = await gm.run_command("/initiative")
    await asyncio.gather(*(player.click_button(fight, "Join") for player in players))
    await loopback.wait_until_idle()
    order = re.findall(r"` (Hero \d)", fight.text)
    assert len(set(order)) == 8

    await asyncio.gather(*(gm.click_button(fight.take_snapshot(), "Start") for _ in range(3)))
    await loopback.wait_until_idle()
    assert f"**{order[0]}** is up" in fight

    await bot.restart_process()
    await gm.click_button(fight, "Next turn")
    assert f"**{order[1]}** is up" in fight


async def test_waiting_edits_are_merged(loopback, bot_and_members):
    _, gm, players = bot_and_members
    group_check = await gm.run_command("/gm call", name="Agility", difficulty=10)
    loopback.inject_delay("*", "*", 0.5, times=None)
    await asyncio.gather(*(player.click_button(group_check, "Roll") for player in players))
    await loopback.wait_until_idle(0.6)

    assert "8 of 8 rolled" in group_check
    assert sum(method == "PATCH" for method, _, _ in loopback.rest.requests) <= 3
    assert not any(player.last_exchange.error_codes for player in players)


async def test_slow_card_edit_does_not_delay_turn_ping(loopback, bot_and_members):
    _, gm, players = bot_and_members
    server, fight = loopback.servers[0], await gm.run_command("/initiative")
    for player in players[:2]:
        await player.click_button(fight, "Join")
    await gm.click_button(fight, "Start")
    await loopback.wait_until_idle()
    notice, previous_text = server.public_cards[-1], fight.text

    loopback.inject_delay("PATCH", f"/channels/*/messages/{fight.id}", 2)
    await gm.click_button(notice, "End turn")
    await loopback.wait_until(lambda: server.public_cards[-1].id != notice.id, "the next notice")
    assert server.public_cards[-1].pinged_ids
    assert fight.text == previous_text
    await loopback.wait_until(lambda: fight.text != previous_text, "the edit")
