"""Joins and removals are detected without gateway events."""

from tests.support.sql import execute_sql


def get_memberships(database_url):
    rows = execute_sql(database_url, "SELECT id, removed_at FROM servers")
    return {guild_id: removed_at is None for guild_id, removed_at in rows}


async def test_server_that_joins_and_leaves_between_polls_is_marked_removed(loopback, sqlite_url):
    servers = [loopback.add_server() for _ in range(250)]  # More than one page.
    expected_memberships = {server.id: True for server in servers}
    bot = await loopback.start_bot(sqlite_url)
    await loopback.wait_until(lambda: get_memberships(sqlite_url) == expected_memberships)

    new_server = loopback.add_server()
    await new_server.add_member("Alice").run_command("/roll", dice="d20")
    await loopback.wait_until(lambda: new_server.id in get_memberships(sqlite_url))
    for server in (new_server, servers[0]):
        server.remove_bot()
        expected_memberships[server.id] = False
    await bot.restart_process()
    await loopback.wait_until(lambda: get_memberships(sqlite_url) == expected_memberships)
    assert "WARNING" not in bot.output


async def test_failed_poll_marks_no_server_removed(loopback, sqlite_url):
    server = loopback.add_server()
    bot = await loopback.start_bot(sqlite_url)
    await loopback.wait_until(lambda: get_memberships(sqlite_url))
    loopback.inject_error("GET", "/users/@me/guilds", 403, times=None)
    await bot.restart_process()
    await loopback.wait_until(lambda: "Discord rejected a request" in bot.output)
    await loopback.wait_until_idle()
    assert get_memberships(sqlite_url) == {server.id: True}
    assert "Traceback" not in bot.output
