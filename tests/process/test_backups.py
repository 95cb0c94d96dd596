"""Tests of `statwright backup` and `statwright restore`."""

import asyncio
import stat

import pytest
from click.testing import CliRunner

from bot.cli import main
from rules.fairness.verification import verify_log
from storage.engines import create_engine, parse_database_url
from storage.migrate import create_alembic_config, migrate_database
from tests.support.roll_history import insert_rolls, read_exported_lines
from tests.support.sql import dump_database, execute_sql, load_fixture


def run_cli(*arguments, url):
    env = {"DATABASE_URL": url}
    return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)


def migrate_to_current_schema(url):
    asyncio.run(
        migrate_database(
            create_engine(parse_database_url(url)), create_alembic_config(), back_up=False
        )
    )


def get_seeds(url):
    return {seed for (seed,) in execute_sql(url, "SELECT seed FROM tables")}


async def test_backup_during_writes_restores_and_verifies(loopback, database_url, tmp_path):
    server = loopback.add_server()
    alice, bob = server.add_member("Alice"), server.add_member("Bob")
    bot = await loopback.start_bot(database_url)
    draft = await alice.run_command("/roll-stats", system="eightfold", method="roll")
    backup_path = tmp_path / "backup.db"
    backup_task = asyncio.create_task(
        asyncio.to_thread(run_cli, "backup", backup_path, url=database_url)
    )
    while not backup_task.done():
        await bob.run_command("/roll", dice="d20")
    assert backup_task.result().exit_code == 0
    await bot.kill_process()
    assert stat.S_IMODE(backup_path.stat().st_mode) == 0o600
    assert not get_seeds(f"sqlite:///{backup_path}") & get_seeds(database_url)
    assert execute_sql(database_url, "SELECT period FROM tables") == [(1,)]

    restored_url = f"sqlite:///{tmp_path / 'restored.db'}"
    assert (
        await asyncio.to_thread(run_cli, "restore", backup_path, url=restored_url)
    ).exit_code == 0
    assert not get_seeds(restored_url) & get_seeds(f"sqlite:///{backup_path}")
    await loopback.start_bot(restored_url)
    assert (await alice.run_command("/roll-stats")).text == draft.text
    [(roll_count,)] = execute_sql(restored_url, "SELECT count(*) FROM rolls")
    assert f"Roll {roll_count + 1} ·" in await bob.run_command("/roll", dice="d20")
    report = verify_log(read_exported_lines(await bob.send_component(f"dice.export:{server.id}:0")))
    assert [period.roll_count for period in report.periods] == [roll_count, 0, 1]
    assert not any(period.is_revealed for period in report.periods)
    assert report.periods[-1].uses_fixed_seed

    await server.add_member("Gwen", can_manage=True).run_command("/dice reveal", period=1)
    report = verify_log(read_exported_lines(await bob.send_component(f"dice.export:{server.id}:1")))
    assert report.periods[0].is_revealed


def test_move_to_postgres_copies_every_row(sqlite_url, postgres_url, tmp_path):
    load_fixture("0.1.0", tmp_path / "statwright.db")
    migrate_to_current_schema(sqlite_url)
    [(table_id,), _] = execute_sql(sqlite_url, "SELECT id FROM tables")
    insert_rolls(sqlite_url, table_id, 2500)
    result = run_cli("restore", "--move", tmp_path / "statwright.db", url=postgres_url)
    assert result.exit_code == 0
    assert dump_database(postgres_url) == dump_database(sqlite_url)


def test_backup_and_restore_never_overwrite_data(sqlite_url, tmp_path):
    database_path, backup_path = tmp_path / "statwright.db", tmp_path / "backup.db"
    load_fixture("0.1.0", database_path)
    migrate_to_current_schema(sqlite_url)
    original_rows = dump_database(sqlite_url)
    assert "already exists" in run_cli("backup", database_path, url=sqlite_url).output
    assert run_cli("backup", backup_path, url=sqlite_url).exit_code == 0
    assert "already data in" in run_cli("restore", backup_path, url=sqlite_url).output
    assert dump_database(sqlite_url) == original_rows
    assert sorted(tmp_path.iterdir()) == [backup_path, database_path]


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        (None, "There is no database at"),
        (b"", "Statwright has no data in"),
        (b"Not a database. " * 20, "not a database"),
    ],
)
def test_invalid_file_prints_one_error_line(content, expected_error, sqlite_url, tmp_path):
    invalid_path = tmp_path / "wrong.db"
    if content is not None:
        invalid_path.write_bytes(content)
    for result in (
        run_cli("restore", invalid_path, url=sqlite_url),
        run_cli("backup", tmp_path / "backup.db", url=f"sqlite:///{invalid_path}"),
    ):
        [line] = result.output.splitlines()
        assert result.exit_code == 1
        assert expected_error in line
    assert set(tmp_path.iterdir()) <= {invalid_path}


def test_truncated_backup_is_rejected(tmp_path, sqlite_url):
    backup_path = tmp_path / "backup.db"
    load_fixture("0.1.0", backup_path)
    backup_path.write_bytes(backup_path.read_bytes()[: backup_path.stat().st_size // 2])
    assert "Nothing was restored" in run_cli("restore", backup_path, url=sqlite_url).output
