"""Scheduled deletion of expired rows and of servers that removed the bot."""

from datetime import timedelta

import pytest

from bot.application import cleanup
from storage import schema
from storage.queries import cleanup as cleanup_queries
from tests.support.characters import post_eightfold
from tests.support.roll_history import insert_rolls
from tests.support.sql import dump_database, execute_sql, open_connection


@pytest.fixture
def cleanup_runner(environment):
    """A function that runs cleanup `day` days from now, as a bot that is a member of `servers`."""
    start_time = environment.simcord_env.now()

    def run_on_day(*servers, day=0, is_own_shard=lambda _: True):
        guild_ids, now = {server.id for server in servers}, start_time + timedelta(days=day)
        return cleanup.clean_up_database(environment.bot.app.store, guild_ids, is_own_shard, now)

    return run_on_day


async def test_removal_deletes_only_that_server_after_30_days(environment, alice, cleanup_runner):
    other_server = environment.add_server()
    await post_eightfold(environment, alice.copy_for_channel(other_server.channel), "Tam")
    await cleanup_runner(other_server, day=2)
    expected_rows = dump_database(environment.database_url)

    await post_eightfold(environment, alice)
    insert_rolls(environment.database_url, environment.id, 1500)
    await cleanup_runner(environment, other_server, day=2)
    await cleanup_runner(other_server, day=3)
    assert await cleanup_runner(other_server, day=32.9) == []
    assert "Mira" in await alice.run_command("/sheet")
    assert await cleanup_runner(other_server, day=33) == [environment.id]
    assert dump_database(environment.database_url) == expected_rows


async def test_rejoining_cancels_deletion_even_after_30_days(environment, alice, cleanup_runner):
    await post_eightfold(environment, alice)
    await cleanup_runner(environment)
    await cleanup_runner(day=1)
    await cleanup_runner(environment, day=40)
    await cleanup_runner(day=41)
    await cleanup_runner(day=70)
    assert "Mira" in await alice.run_command("/sheet")


async def test_cleanup_skips_servers_of_other_shards(environment, alice, cleanup_runner):
    await post_eightfold(environment, alice)
    await cleanup_runner(environment)
    await cleanup_runner(day=1, is_own_shard=lambda _: False)
    await cleanup_runner(day=40)
    await cleanup_runner(day=80, is_own_shard=lambda _: False)
    assert "Mira" in await alice.run_command("/sheet")


async def test_active_server_with_commands_only_install_is_not_deleted(
    environment, alice, cleanup_runner
):
    await cleanup_runner(environment, day=-2)
    await cleanup_runner(day=-1)
    await post_eightfold(environment, alice)
    for day in (0, 40, 80):
        await cleanup_runner(day=day)
    assert "Mira" in await alice.run_command("/sheet")


async def test_only_expired_rows_are_pruned(environment, alice, cleanup_runner):
    await post_eightfold(environment, alice)
    await alice.run_command("/initiative")
    track_card = await alice.run_command("/track", resource="hp", change="-4")
    url, row_ids = environment.database_url, range(2 * cleanup_queries.DELETE_BATCH_SIZE + 1)
    rows_before = dump_database(url)
    with open_connection(url) as connection:
        table_columns = {"table_id": environment.id}
        submission_rows = [
            table_columns | {"kind": "form", "id": row_id, "expires_at": row_id, "body": "{}"}
            for row_id in row_ids
        ]
        connection.execute(schema.card_states.insert(), submission_rows)
        connection.execute(
            schema.interactions.insert(),
            [table_columns | {"id": row_id, "at": row_id} for row_id in row_ids],
        )

    await cleanup_runner(day=0.9)
    assert dump_database(url) == rows_before
    await cleanup_runner(day=8)
    assert execute_sql(url, "SELECT kind FROM card_states ORDER BY kind") == [("fight",), ("undo",)]
    assert not execute_sql(url, "SELECT * FROM interactions")
    await cleanup_runner(day=31)
    assert "too old to undo" in await alice.click_button(track_card, "Undo")
    assert "12/16" in await alice.run_command("/sheet")
