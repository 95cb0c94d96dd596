"""Tests of connection poolers, database ownership, and copies of the database."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
import sqlalchemy as sa

from tests.support.loopback.payloads import APPLICATION_ID
from tests.support.loopback.process import PROJECT_ROOT
from tests.support.sql import dump_database, execute_sql, load_fixture


@pytest.fixture
async def pgbouncer_url(loopback, postgres_url, tmp_path):
    """The URL of a PgBouncer in transaction mode, with two server connections for all clients."""
    executable = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
    if executable is None:
        pytest.skip("pgbouncer is not installed")
    url, log_path = sa.make_url(postgres_url), tmp_path / "pgbouncer.log"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    password_option = f"password={url.password}" if url.password else ""
    (tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\n{url.database} = host={url.host} port={url.port or 5432}"
        f" user={url.username} {password_option}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
        + ("user = nobody\n" if os.geteuid() == 0 else "")
    )
    with log_path.open("wb") as log_file:
        process = await asyncio.create_subprocess_exec(
            executable, tmp_path / "pgbouncer.ini", stderr=log_file
        )
    try:
        await loopback.wait_until(lambda: "process up" in log_path.read_text(), "PgBouncer")
        yield url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
    finally:
        process.kill()
        await process.wait()


async def test_commands_work_through_transaction_pooler(loopback, pgbouncer_url, postgres_url):
    players = [loopback.add_server(f"Server {index}").add_member("Alice") for index in range(3)]
    bot = await loopback.start_bot(pgbouncer_url)

    async def roll_and_read_log(player):
        for number in range(1, 13):
            assert f"Roll {number} ·" in await player.run_command("/roll", dice="d20")
            assert "d20" in await player.run_command("/dice log")

    await asyncio.gather(*map(roll_and_read_log, players))
    assert execute_sql(postgres_url, "SELECT count(*) FROM rolls") == [(36,)]
    assert "ERROR" not in bot.output


@pytest.mark.parametrize(
    ("statement", "expected_cause"),
    [
        ("UPDATE installation SET application_id = 42", "belongs to application 42"),
        ("DELETE FROM installation", "in none of this database's servers"),
    ],
)
async def test_other_application_changes_nothing(loopback, sqlite_url, statement, expected_cause):
    bot = await loopback.start_bot(sqlite_url)
    await bot.terminate_process()
    execute_sql(sqlite_url, statement)
    execute_sql(sqlite_url, "INSERT INTO servers VALUES (7, NULL)")
    expected_rows = dump_database(sqlite_url)
    loopback.rest.commands = []

    bot = loopback.create_bot(sqlite_url)
    bot.spawn_process()
    assert await bot.wait_for_exit() == 1
    [line] = bot.output.splitlines()
    assert expected_cause in line
    assert f"NEW_APPLICATION_ID={APPLICATION_ID}" in line
    assert dump_database(sqlite_url) == expected_rows
    assert loopback.rest.commands == []

    await loopback.start_bot(sqlite_url, env={"NEW_APPLICATION_ID": APPLICATION_ID})
    assert execute_sql(sqlite_url, "SELECT * FROM installation") == [(1, int(APPLICATION_ID))]


async def test_only_expired_migration_backups_are_deleted(loopback, sqlite_url, tmp_path):
    load_fixture("0.1.0", tmp_path / "statwright.db")
    expired_paths = [tmp_path / "statwright.db.schema-0000.bak", tmp_path / "statwright.db.bak"]
    for path in expired_paths:
        path.touch()
        os.utime(path, (time.time() - 15 * 24 * 3600,) * 2)
    await loopback.start_bot(sqlite_url, env={"NEW_APPLICATION_ID": APPLICATION_ID})
    await loopback.wait_until(lambda: not expired_paths[0].exists(), "the deletion")
    assert {path.name for path in tmp_path.glob("*.bak")} == {
        "statwright.db.bak",
        "statwright.db.schema-0001.bak",
    }


@pytest.mark.parametrize("subcommand", ["backup", "restore"])
async def test_killed_command_leaves_no_copy(loopback, sqlite_url, tmp_path, subcommand):
    scratch_parent = tmp_path / "scratch"
    scratch_parent.mkdir()
    file_path = scratch_parent / "new.db" if subcommand == "backup" else tmp_path / "old.db"
    load_fixture("0.1.0", tmp_path / "statwright.db")
    load_fixture("0.1.0", tmp_path / "old.db")
    env = {"DATABASE_URL": sqlite_url, "TMPDIR": scratch_parent, "PYTHONPATH": PROJECT_ROOT}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from bot.cli import main; main()", subcommand, file_path),
        env=os.environ | env,
        stderr=subprocess.DEVNULL,
    )
    await loopback.wait_until(lambda: list(scratch_parent.glob("*/copy.db")), "the copy", 60)
    process.kill()
    assert await process.wait() == -9
    await loopback.wait_until(lambda: not list(scratch_parent.glob(".*")), "the cleanup")
