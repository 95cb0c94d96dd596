"""An interaction that the user saw fail changes nothing, whatever the host's clock says."""

import asyncio
import os
import signal

import pytest

from tests.support.loopback import NoResponseError
from tests.support.sql import execute_sql


@pytest.mark.parametrize("clock_offset_seconds", [0, -3600, 3600])
async def test_replayed_expired_command_is_dropped(loopback, sqlite_url, clock_offset_seconds):
    loopback.generate_id.clock_offset_seconds = clock_offset_seconds
    server = loopback.add_server()
    alice = server.add_member("Alice")
    await loopback.start_bot(sqlite_url)
    loopback.gateway.resume_delay_seconds = 3.2
    await loopback.gateway.close_connections()
    with pytest.raises(NoResponseError):
        await alice.run_command("/roll", dice="d20")
    await loopback.wait_until(lambda: alice.last_exchange.error_codes, "the replay")
    await loopback.wait_until_idle()

    assert not server.public_cards
    assert "Roll 1 ·" in await alice.run_command("/roll", dice="d20")
    assert execute_sql(sqlite_url, "SELECT number FROM rolls") == [(1,)]


async def test_command_that_expired_during_process_stall_is_dropped(loopback, sqlite_url):
    loopback.generate_id.clock_offset_seconds = 3600
    alice = loopback.add_server().add_member("Alice")
    bot = await loopback.start_bot(sqlite_url)
    await alice.run_command("/roll", dice="d20")
    await loopback.wait_until_idle()
    os.kill(bot.pid, signal.SIGSTOP)
    with pytest.raises(NoResponseError):
        await alice.run_command("/roll", dice="d20")
    await asyncio.sleep(0.1)
    os.kill(bot.pid, signal.SIGCONT)
    assert "Roll 2 ·" in await alice.run_command("/roll", dice="d20")


async def test_fast_host_clock_defers_only_first_command(loopback, sqlite_url):
    loopback.generate_id.clock_offset_seconds = -3600
    alice = loopback.add_server().add_member("Alice")
    await loopback.start_bot(sqlite_url)
    for number in (1, 2, 3):
        assert f"Roll {number} ·" in await alice.run_command("/roll", dice="d20")
    assert loopback.rest.response_types == [5, 4, 4]
