"""Tests for schema migrations on SQLite and PostgreSQL."""

import asyncio
import shutil
import stat
from importlib.resources import files

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from rules.common.errors import UserError
from storage import schema
from storage.engines import create_engine, parse_database_url
from storage.migrate import create_alembic_config, migrate_database
from storage.store import Store
from tests.support.sql import execute_sql, open_connection

HEAD_REVISION = ScriptDirectory.from_config(create_alembic_config()).get_current_head()
NEXT_MIGRATION_SOURCE = f"""
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{HEAD_REVISION}"

def upgrade():
    with op.batch_alter_table("tables") as tables:
        tables.alter_column("digest", nullable=True)
        tables.add_column(sa.Column("motto", sa.Text))
"""


async def upgrade_database(url, config=None):
    await migrate_database(
        create_engine(parse_database_url(url)), config or create_alembic_config()
    )


def create_next_release_config(directory, extra_source=""):
    script_directory = shutil.copytree(files("storage") / "migrations", directory / "migrations")
    (script_directory / "versions" / "next.py").write_text(NEXT_MIGRATION_SOURCE + extra_source)
    config = create_alembic_config()
    config.set_main_option("script_location", str(script_directory))
    return config


async def create_database_with_event(url):
    await upgrade_database(url)
    period = {"period": 1, "seed": b"seed", "first_roll": 1, "roll_count": 0, "digest": ""}
    with open_connection(url) as connection:
        table = {"id": 1, "scope_id": 1, "settings": "{}", "event_count": 1}
        connection.execute(schema.tables.insert(), table | period)
        connection.execute(schema.events.insert(), {"table_id": 1, "number": 1, "body": "kept"})


def get_revisions(url):
    return [revision for (revision,) in execute_sql(url, "SELECT * FROM alembic_version")]


def get_tables_column_names(url):
    with open_connection(url) as connection:
        return [column["name"] for column in sa.inspect(connection).get_columns("tables")]


def inspect_keys_and_indexes(connection):
    """Return primary keys and index conditions, which Alembic's comparison omits."""
    inspector = sa.inspect(connection)
    return {
        name: (
            inspector.get_pk_constraint(name)["constrained_columns"],
            {
                index["name"]: [str(value) for value in index["dialect_options"].values()]
                for index in inspector.get_indexes(name)
            },
        )
        for name in schema.metadata.tables
    }


async def test_migrated_schema_matches_metadata(database_url):
    await upgrade_database(database_url)
    with open_connection(database_url) as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        migrated_schema = inspect_keys_and_indexes(connection)
        schema.metadata.drop_all(connection)
        schema.metadata.create_all(connection)
        assert inspect_keys_and_indexes(connection) == migrated_schema


async def test_concurrent_processes_migrate_once(database_url):
    await asyncio.gather(*(upgrade_database(database_url) for _ in range(6)))
    assert get_revisions(database_url) == [HEAD_REVISION]


async def test_table_rebuild_preserves_child_rows(database_url, tmp_path):
    await create_database_with_event(database_url)
    await upgrade_database(database_url, create_next_release_config(tmp_path))
    assert "motto" in get_tables_column_names(database_url)
    assert execute_sql(database_url, "SELECT body FROM events") == [("kept",)]


async def test_failed_migration_is_rolled_back(database_url, tmp_path):
    await create_database_with_event(database_url)
    with pytest.raises(ZeroDivisionError):
        await upgrade_database(database_url, create_next_release_config(tmp_path, "    1 / 0\n"))
    assert "motto" not in get_tables_column_names(database_url)
    assert get_revisions(database_url) == [HEAD_REVISION]


async def test_sqlite_is_backed_up_before_migration(sqlite_url, tmp_path):
    await create_database_with_event(sqlite_url)
    await upgrade_database(sqlite_url)
    assert not list(tmp_path.glob("*.bak"))
    await upgrade_database(sqlite_url, create_next_release_config(tmp_path))
    [backup_path] = tmp_path.glob("*.bak")
    assert stat.S_IMODE(backup_path.stat().st_mode) == 0o600
    assert get_revisions(f"sqlite:///{backup_path}") == [HEAD_REVISION]
    assert execute_sql(f"sqlite:///{backup_path}", "SELECT body FROM events") == [("kept",)]


async def test_newer_database_is_rejected_unmodified(database_url, tmp_path):
    await upgrade_database(database_url, create_next_release_config(tmp_path))
    original_files = {file: file.read_bytes() for file in tmp_path.glob("statwright.db*")}
    with pytest.raises(UserError, match="newer Statwright"):
        await upgrade_database(database_url)
    assert {file: file.read_bytes() for file in tmp_path.glob("statwright.db*")} == original_files
    assert get_revisions(database_url) == ["next"]


async def test_non_database_file_is_rejected_unmodified(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("The duke did it. " * 20)
    with pytest.raises(UserError, match="not a database"):
        await Store(f"sqlite:///{notes}").open_database()
    assert notes.read_text() == "The duke did it. " * 20


async def test_sqlite_uses_wal_and_foreign_keys_after_migration(sqlite_url):
    engine = create_engine(parse_database_url(sqlite_url))
    await migrate_database(engine, create_alembic_config())
    async with engine.connect() as connection:
        pragmas = ("journal_mode", "foreign_keys", "synchronous")
        pragma_values = [await connection.scalar(sa.text(f"PRAGMA {name}")) for name in pragmas]
    await engine.dispose()
    assert pragma_values == ["wal", 1, 2]
