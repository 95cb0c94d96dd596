"""Tests of concurrent resource changes and redelivered rolls."""

import asyncio

import pytest

from storage.store import Store
from tests.support.sheets import build_eightfold
from tests.support.stored_characters import insert_character_into_store


async def create_table_with_mira(loopback, database_url):
    server = loopback.add_server()
    alice, gm = server.add_member("Alice"), server.add_member("GM", can_manage=True)
    store = Store(database_url)
    await store.open_database()
    await insert_character_into_store(store, server.id, alice, build_eightfold(CON=16))
    await store.close_database()
    return server, alice, gm


async def test_concurrent_changes_all_apply_and_concurrent_undos_apply_once(loopback, database_url):
    _, alice, gm = await create_table_with_mira(loopback, database_url)
    old_bot, new_bot = (
        await loopback.start_bot(database_url),
        await loopback.start_bot(database_url),
    )
    cards = await asyncio.gather(
        *(
            member.copy_for_bots(bot).run_command(
                "/track", resource="hp", change=f"-{damage}", character="Mira"
            )
            for member, bot, damage in (
                (alice, old_bot, 1),
                (gm, old_bot, 2),
                (alice, new_bot, 4),
                (gm, new_bot, 8),
            )
        )
    )
    assert "HP 1/16" in await alice.run_command("/party")
    damage_card = cards[2].take_snapshot()
    await asyncio.gather(
        alice.copy_for_bots(old_bot).click_button(damage_card, "Undo"),
        gm.copy_for_bots(new_bot).click_button(damage_card, "Undo"),
    )
    assert "HP 5/16" in await alice.run_command("/party")


@pytest.mark.parametrize(
    ("visibility", "request_count", "expected_prefix"),
    [("public", 3, "**Alice**\n## 7\n"), ("blind", 5, "Roll 1 is made. Only GMs can see it.")],
    ids=["public", "blind"],
)
async def test_redelivery_after_failed_response_returns_original_roll(
    loopback, sqlite_url, visibility, request_count, expected_prefix
):
    _, alice, gm = await create_table_with_mira(loopback, sqlite_url)
    bot = await loopback.start_bot(sqlite_url)
    loopback.inject_error("POST", "*", 403, 50013, times=request_count)
    roll_task = asyncio.create_task(alice.run_command("/roll", dice="7d1", visibility=visibility))
    await loopback.wait_until(
        lambda: bot.output.count("Discord rejected a request") == request_count, "the failures"
    )
    alice.redeliver_interaction()
    assert (await roll_task).text.startswith(expected_prefix)
    assert "Roll 2 ·" in await gm.run_command("/roll", dice="d6")


async def test_a_refused_click_on_an_outdated_card_does_not_restore_it(loopback, database_url):
    _, alice, _ = await create_table_with_mira(loopback, database_url)
    await loopback.start_bot(database_url)
    card = await alice.run_command("/track", resource="hp", change="-4")
    snapshot = card.take_snapshot()
    await asyncio.gather(*(alice.copy_for_bots().click_button(snapshot, "Undo") for _ in range(2)))
    await loopback.wait_until_idle()
    assert "Undone" in card
