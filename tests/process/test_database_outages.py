"""Tests of the bot's responses to database outages, and of its recovery."""

import asyncio
import os
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.support.sql import execute_sql

UNAVAILABLE_MESSAGE = "I can't use my database just now, so that is not confirmed"


@contextmanager
def simulate_full_disk(bot):
    """Limit the file size of `bot` to 8 KiB, which blocks database writes but not its log."""
    process = psutil.Process(bot.pid)
    original_limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (8192, original_limits[1]))
    yield
    process.rlimit(psutil.RLIMIT_FSIZE, original_limits)


def terminate_connections(server_url, database_name):
    connection_filter = f"datname = '{database_name}' AND pid <> pg_backend_pid()"
    execute_sql(
        server_url,
        f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {connection_filter}",
    )


@contextmanager
def simulate_postgres_outage(url):
    server_url, database_name = os.environ["TEST_POSTGRES_URL"], url.rpartition("/")[2]
    execute_sql(server_url, f"ALTER DATABASE {database_name} ALLOW_CONNECTIONS false")
    terminate_connections(server_url, database_name)
    yield
    execute_sql(server_url, f"ALTER DATABASE {database_name} ALLOW_CONNECTIONS true")


async def assert_recovers_from_outage(loopback, url, simulate_outage):
    server = loopback.add_server()
    players = [server.add_member(f"Player {index}") for index in range(5)]
    bot = await loopback.start_bot(url)
    await players[0].run_command("/roll", dice="d20")
    with simulate_outage(bot):
        cards = await asyncio.gather(
            *(player.run_command("/roll", dice="d20") for player in players)
        )
        await loopback.wait_until_idle()
    assert all(card.is_ephemeral and UNAVAILABLE_MESSAGE in card for card in cards)
    assert len(server.public_cards) == 1
    assert "Roll 2 ·" in await players[0].run_command("/roll", dice="d20")

    [(seed,)] = execute_sql(url, "SELECT seed FROM tables")
    assert "The database is unavailable" in bot.output
    for secret in (
        bot.token,
        players[0].last_exchange.payload["token"],
        seed.hex(),
        str(seed)[2:20],
    ):
        assert secret not in bot.output


@pytest.mark.skipif(sys.platform != "linux", reason="Requires Linux prlimit")
async def test_full_disk_fails_writes_and_recovers_without_restart(loopback, sqlite_url):
    await assert_recovers_from_outage(loopback, sqlite_url, simulate_full_disk)


async def test_postgres_outage_fails_writes_and_recovers_without_restart(loopback, postgres_url):
    await assert_recovers_from_outage(
        loopback, postgres_url, lambda _: simulate_postgres_outage(postgres_url)
    )


async def test_terminated_idle_connection_causes_no_error(loopback, postgres_url):
    alice = loopback.add_server().add_member("Alice")
    await loopback.start_bot(postgres_url)
    await alice.run_command("/roll", dice="d20")
    await alice.run_command("/party")
    terminate_connections(postgres_url, postgres_url.rpartition("/")[2])
    assert "Roll 2 ·" in await alice.run_command("/roll", dice="d20")
    assert UNAVAILABLE_MESSAGE not in await alice.run_command("/party")


async def test_connection_terminated_during_write_saves_roll_at_most_once(loopback, postgres_url):
    alice = loopback.add_server().add_member("Alice")
    await loopback.start_bot(postgres_url)
    await alice.run_command("/roll", dice="d20")
    execute_sql(
        postgres_url,
        "CREATE FUNCTION delay_insert() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN PERFORM pg_sleep(1); RETURN NULL; END';"
        " CREATE TRIGGER delay_insert AFTER INSERT ON rolls EXECUTE FUNCTION delay_insert()",
    )
    roll_task = asyncio.create_task(alice.run_command("/roll", dice="d20"))
    terminate_query = (
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
        " WHERE wait_event = 'PgSleep' AND datname = current_database()"
    )
    await loopback.wait_until(lambda: execute_sql(postgres_url, terminate_query), "the write")
    card = await roll_task
    expected_count = 1 if UNAVAILABLE_MESSAGE in card else 2
    assert execute_sql(postgres_url, "SELECT count(*) FROM rolls") == [(expected_count,)]
    assert f"Roll {expected_count + 1} ·" in await alice.run_command("/roll", dice="d20")
