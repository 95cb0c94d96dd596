"""Tests of bot startup, shutdown and gateway reconnection."""

import asyncio
import stat

from tests.support.loopback.exchange import INITIAL_RESPONSE_TIMEOUT_SECONDS
from tests.support.sql import execute_sql, open_connection


def count_command_syncs(loopback):
    return sum(method == "PUT" for method, _, _ in loopback.rest.requests)


async def get_startup_error(bot):
    """Start `bot`, assert that it exits with code 1, and return its only line of output."""
    bot.spawn_process()
    assert await bot.wait_for_exit() == 1
    [line] = bot.output.splitlines()
    return line


async def test_first_start_requires_only_token(loopback, tmp_path):
    alice = loopback.add_server().add_member("Alice")
    bot = await loopback.start_bot("", env={"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)})
    assert "Roll 1 ·" in await alice.run_command("/roll", dice="d20")
    assert "oauth2/authorize?client_id=900000000000000001" in bot.output
    file_modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.rglob("*.db*")}
    assert file_modes == {f"statwright.db{suffix}": 0o600 for suffix in ("", "-wal", "-shm")}


async def test_rejected_token_prints_one_error_without_retry(loopback, sqlite_url):
    line = await get_startup_error(
        loopback.create_bot(sqlite_url, env={"DISCORD_TOKEN": "old.token"})
    )
    assert "Discord rejected DISCORD_TOKEN. Open https://discord.com/developers" in line
    assert "old.token" not in line
    assert len(loopback.rest.requests) == 1


async def test_token_reset_while_running_exits_without_traceback(loopback, sqlite_url):
    bot = await loopback.start_bot(sqlite_url)
    await loopback.gateway.close_connections(code=4004)
    assert await bot.wait_for_exit() == 1
    assert "Discord rejected DISCORD_TOKEN" in bot.output
    assert "Traceback" not in bot.output
    assert loopback.gateway.identify_count == 1


async def test_database_connection_error_omits_password(loopback, postgres_url):
    url = f"{postgres_url}_missing".replace("@", ":hunter2@")
    line = await get_startup_error(loopback.create_bot(url))
    assert "The database can't be opened" in line
    assert "hunter2" not in line


async def test_commands_are_synced_only_when_they_changed(loopback, sqlite_url):
    bot = await loopback.start_bot(sqlite_url)
    # Discord adds fields, omits default values and does not preserve order.
    for command in loopback.rest.commands:
        command["name_localizations"] = None
        command["options"] = command["options"] or None
        for option in command["options"] or ():
            if not option.get("required"):
                option.pop("required", None)
    loopback.rest.commands.reverse()
    await bot.restart_process()
    assert count_command_syncs(loopback) == 1

    roll_command = next(command for command in loopback.rest.commands if command["name"] == "roll")
    roll_command["options"][0]["min_length"] = 0
    await bot.restart_process()
    assert count_command_syncs(loopback) == 2


async def test_crash_loop_backs_off_before_exhausting_login_limit(loopback, sqlite_url):
    loopback.rest.session_start_limit |= {"remaining": 99, "reset_after": 10 * 3600 * 1000}
    bot = loopback.create_bot(sqlite_url)
    bot.spawn_process()
    await loopback.wait_until(
        lambda: "99 logins are left today. Waiting 360 s" in bot.output, timeout_seconds=60
    )
    assert await bot.terminate_process() == 0
    assert loopback.gateway.identify_count == 0


async def test_sigterm_completes_pending_interactions(loopback, sqlite_url):
    alice = loopback.add_server().add_member("Alice")
    bot = await loopback.start_bot(sqlite_url)
    with open_connection(sqlite_url) as lock_connection:
        lock_connection.exec_driver_sql("BEGIN IMMEDIATE")
        roll_task = asyncio.create_task(alice.run_command("/roll", dice="d20"))
        await loopback.wait_until(
            lambda: alice.last_exchange and alice.last_exchange.initial_response_seconds,
            "the deferral",
        )
        terminate_task = asyncio.create_task(bot.terminate_process())
        await loopback.wait_until(
            lambda: not loopback.gateway.sessions[0].connection, "the disconnect"
        )
    assert "Roll 1 ·" in await roll_task
    assert alice.last_exchange.initial_response_seconds < INITIAL_RESPONSE_TIMEOUT_SECONDS
    assert await terminate_task == 0
    assert execute_sql(sqlite_url, "SELECT number FROM rolls") == [(1,)]
    assert "Traceback" not in bot.output


async def test_gateway_disconnect_loses_no_interactions(loopback, sqlite_url):
    alice = loopback.add_server().add_member("Alice")
    bot = await loopback.start_bot(sqlite_url)
    await alice.run_command("/roll", dice="d20")
    await loopback.gateway.close_connections()
    assert "Roll 2 ·" in await alice.run_command("/roll", dice="d20")
    assert (loopback.gateway.identify_count, loopback.gateway.resume_count) == (1, 1)

    await loopback.gateway.close_connections(resumable=False)
    await loopback.wait_until(lambda: loopback.gateway.sessions, "a new session")
    assert "Roll 3 ·" in await alice.run_command("/roll", dice="d20")
    assert bot.is_running
