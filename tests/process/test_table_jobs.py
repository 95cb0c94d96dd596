"""Tests that a deletion or an erasure is invisible at once, and resumes after SIGKILL."""

import asyncio
from contextlib import suppress

from tests.support.loopback.exchange import NoResponseError
from tests.support.roll_history import insert_rolls
from tests.support.sql import dump_database, execute_sql
from tests.support.tables import set_house_rule


def count_rows(database_url, source):
    [(row_count,)] = execute_sql(database_url, f"SELECT count(*) FROM {source}")
    return row_count


async def kill_during_action(loopback, bot, action, has_started):
    task = asyncio.create_task(action)
    await loopback.wait_until(has_started, "the job to start", 60)
    await bot.kill_process()
    with suppress(NoResponseError):
        await task


async def test_killed_deletion_resumes_at_startup(loopback, database_url):
    server = loopback.add_server()
    gm = server.add_member("GM", can_manage=True)
    bot = await loopback.start_bot(database_url)
    await gm.run_command("/roll", dice="d20")
    insert_rolls(database_url, server.id, 30_000)
    modal = await gm.click_button(await gm.run_command("/table delete"), "Delete")

    await kill_during_action(
        loopback,
        bot,
        gm.submit_modal(modal, {"name": "Main table"}),
        lambda: count_rows(database_url, "jobs"),
    )
    assert count_rows(database_url, "rolls")

    await bot.start_process()
    await loopback.wait_until(lambda: not count_rows(database_url, "tables"), "the deletion", 60)
    assert count_rows(database_url, "rolls") == 0
    assert "Roll 1 ·" in await gm.run_command("/roll", dice="d20")


async def test_killed_erasure_resumes_in_every_server(loopback, database_url):
    servers = [loopback.add_server(name) for name in ("First", "Second")]
    alice = servers[0].add_member("Alice")
    bot = await loopback.start_bot(database_url)
    for server in servers:
        await server.add_member("Bob").run_command("/roll", dice="d20")
        insert_rolls(database_url, server.id, 1500, player_id=alice.id)
    await alice.run_command("/roll-stats", system="eightfold", method="roll")
    question = await alice.click_button(await alice.run_command("/privacy"), "Erase my data")
    user_rolls = f"rolls WHERE player_id = {alice.id}"

    await kill_during_action(
        loopback,
        bot,
        alice.click_button(question, "Erase"),
        lambda: count_rows(database_url, user_rolls) < 3000,
    )
    assert count_rows(database_url, "jobs") == 2

    await bot.start_process()
    await loopback.wait_until(lambda: not count_rows(database_url, "jobs"), "the erasure", 60)
    assert count_rows(database_url, user_rolls) == count_rows(database_url, "characters") == 0
    assert count_rows(database_url, "rolls") == 3003


async def test_killed_import_is_rolled_back_at_startup(loopback, database_url):
    source, target = loopback.add_server("Source"), loopback.add_server("Target")
    source_gm, gm = (server.add_member("GM", can_manage=True) for server in (source, target))
    bot = await loopback.start_bot(database_url)
    await source_gm.run_command("/roll-stats", system="eightfold", method="roll")
    insert_rolls(database_url, source.id, 3000)
    [archive_file] = (await source_gm.run_command("/table export")).files.items()
    await set_house_rule(gm, "Swaps per grant", 7)
    preview = await gm.run_command("/table import", file=archive_file)
    ignored_rows = {"interactions": []}
    expected_rows = dump_database(database_url) | ignored_rows
    target_rolls = f"rolls WHERE table_id = {target.id}"

    await kill_during_action(
        loopback,
        bot,
        gm.click_button(preview, "Import"),
        lambda: count_rows(database_url, target_rolls),
    )
    assert count_rows(database_url, "jobs") == 1

    await bot.start_process()
    await loopback.wait_until(lambda: not count_rows(database_url, "jobs"), "the rollback", 60)
    assert dump_database(database_url) | ignored_rows == expected_rows
    await gm.click_button(preview, "Import")
    assert count_rows(database_url, target_rolls) == 3001
