"""Tests of multiple bot processes and shards that share one database."""

import asyncio

from tests.process.test_play_races import create_table_with_mira
from tests.support.sql import execute_sql

EXPIRED_TIMESTAMP = 1


async def test_overlapping_processes_apply_rolls_and_rulings_once(loopback, database_url):
    server = loopback.add_server()
    bots = await asyncio.gather(*(loopback.start_bot(database_url) for _ in range(2)))
    gm = server.add_member("GM", can_manage=True).copy_for_bots(*bots)
    players = [server.add_member(f"Player {number}").copy_for_bots(*bots) for number in range(8)]

    await asyncio.gather(*(player.run_command("/roll", dice="d20") for player in players))
    alice = players[0]
    draft = await alice.run_command("/roll-stats", system="eightfold", method="roll")
    await alice.click_button(draft, "Ask GM")
    await gm.click_button(await server.find_card("asks for a second chance"), "Allow re-roll")
    draft = await alice.click_button(await server.find_card(f", {alice.mention}."), "Continue")
    await alice.click_button(draft, "Re-roll")
    await loopback.wait_until_idle(1.5)

    numbers = execute_sql(database_url, "SELECT number FROM rolls ORDER BY number")
    assert numbers == [(number,) for number in range(1, 11)]
    assert sum("seed" in card and "d20" in card for card in server.public_cards) == 8
    assert sum("asks for a second chance" in card for card in server.public_cards) == 1
    assert sum("Continue" in card.button_labels for card in server.public_cards) == 1
    assert not any("ERROR" in bot.output for bot in bots)


async def test_obsolete_button_keeps_edit_of_other_process(loopback, sqlite_url):
    _, alice, _ = await create_table_with_mira(loopback, sqlite_url)
    old_bot, new_bot = await asyncio.gather(*(loopback.start_bot(sqlite_url) for _ in range(2)))
    alice = alice.copy_for_bots(old_bot)
    card = await alice.run_command("/track", resource="hp", change="-4")
    await alice.click_button(card, "Undo")
    execute_sql(sqlite_url, "DELETE FROM card_states")

    # A second click carries a copy of the card from before the first click's edit.
    identity = {"id": str(loopback.generate_id()), "token": "second-click"}
    exchange = loopback.start_exchange(alice.last_exchange.payload | identity, card, [new_bot])
    await exchange.wait_for_response(loopback.response_timeout_seconds)
    await loopback.wait_until_idle()

    assert "Undone" in card
    assert not card.disabled_button_labels


async def test_shards_share_postgres_and_handle_only_their_servers(loopback, postgres_url):
    servers = [loopback.add_server(name) for name in ("First", "Second", "Third", "Fourth")]
    first_bot, second_bot = await asyncio.gather(
        *(loopback.start_bot(postgres_url, shard_count=2, shard_ids=[shard]) for shard in (0, 1))
    )
    players = [server.add_member("Alice") for server in servers]
    for number in (1, 2):
        cards = await asyncio.gather(
            *(player.run_command("/roll", dice="d20") for player in players)
        )
        assert all(f"Roll {number} ·" in card for card in cards)
    assert [player.last_exchange.recipient_tokens for player in players[:2]] == [
        {first_bot.token},
        {second_bot.token},
    ]

    def get_removal_flags():
        rows = execute_sql(postgres_url, "SELECT removed_at FROM servers ORDER BY id")
        return [removed_at is not None for (removed_at,) in rows]

    await loopback.wait_until(lambda: get_removal_flags() == [False] * 4, "initial cleanup")
    await first_bot.kill_process()
    assert "Roll 3 ·" in await players[1].run_command("/roll", dice="d20")
    servers[2].remove_bot()
    await first_bot.start_process()
    await loopback.wait_until(
        lambda: get_removal_flags() == [False, False, True, False], "the removal"
    )


async def test_server_removal_is_recorded_but_outage_is_not(loopback, sqlite_url):
    retained_server, removed_server = loopback.add_server(), loopback.add_server()
    bot = await loopback.start_bot(sqlite_url)
    alice = removed_server.add_member("Alice")
    await alice.run_command("/roll", dice="d20")

    def get_removal_flags():
        rows = execute_sql(sqlite_url, "SELECT removed_at FROM servers ORDER BY id")
        return [removed_at is not None for (removed_at,) in rows]

    await loopback.wait_until(lambda: get_removal_flags() == [False, False], "initial cleanup")
    retained_server.payload["unavailable"] = True
    removed_server.remove_bot()
    await bot.restart_process()  # The server list is polled at start and hourly.
    await loopback.wait_until(lambda: get_removal_flags() == [False, True], "the removal")
    removed_server.add_bot()
    assert "Roll 2 ·" in await alice.run_command("/roll", dice="d20")
    await loopback.wait_until(lambda: get_removal_flags() == [False, False], "the rejoin")

    await bot.kill_process()
    removed_server.remove_bot()
    execute_sql(sqlite_url, f"UPDATE servers SET removed_at = {EXPIRED_TIMESTAMP}")
    execute_sql(sqlite_url, "DELETE FROM interactions")
    await bot.start_process()
    await loopback.wait_until(
        lambda: f"Erased the data of server {removed_server.id}" in bot.output, "erasure"
    )
    assert execute_sql(sqlite_url, "SELECT * FROM servers") == [(retained_server.id, None)]
    assert not execute_sql(sqlite_url, "SELECT * FROM rolls")
