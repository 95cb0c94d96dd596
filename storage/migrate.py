"""Migrate a database to the current schema."""

import asyncio
import sqlite3
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

# Alembic takes 10 MB, and a current database does not need it.
lazy from alembic import command
lazy from alembic.config import Config
lazy from alembic.script import ScriptDirectory

from rules.common.errors import UserError
from storage import sqlite_files
from storage.engines import get_sqlite_path
from storage.locks import acquire_migration_lock

_VERSIONS_DIRECTORY = Path(__file__).with_name("migrations") / "versions"
_VERSION_TABLE = sa.table("alembic_version", sa.column("version_num"))


def create_alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", "storage:migrations")
    return config


def require_known_revision(revision: str, config: Config) -> None:
    scripts = ScriptDirectory.from_config(config).walk_revisions()
    if revision not in {script.revision for script in scripts}:
        raise UserError(
            "This database was written by a newer Statwright, so it was left untouched."
            " Upgrade Statwright, or restore a backup made by this version."
        )


async def migrate_database(
    engine: AsyncEngine,
    config: Config | None = None,
    target_revision: str = "head",
    *,
    back_up: bool = True,
) -> None:
    """Upgrade the database to `target_revision` atomically, then dispose of `engine`.

    If `back_up` is true, an SQLite file with an older schema is copied first.
    """
    path = get_sqlite_path(engine.url)
    try:
        if path:
            await asyncio.to_thread(sqlite_files.prepare_database, path)
        async with engine.connect() as connection:
            await _migrate_with_lock(connection, config, target_revision, back_up=back_up)
    except sqlite3.Error as error:
        raise UserError(f"The database {path} can't be opened: {error}.") from None
    finally:
        # Discard the connection, because its settings are specific to migration.
        await engine.dispose()


async def _migrate_with_lock(
    connection: AsyncConnection, config: Config | None, target_revision: str, *, back_up: bool
) -> None:
    path = get_sqlite_path(connection.engine.url)
    if path:
        # SQLite alters a table by dropping it, which foreign keys would cascade to child rows.
        await connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
    await acquire_migration_lock(connection)
    revision = await connection.run_sync(get_current_revision)
    if revision == _get_head_revision(config):
        return
    config = config or create_alembic_config()
    if revision:
        require_known_revision(revision, config)
    if path and revision and back_up:
        backup_path = sqlite_files.get_migration_backup_path(path, revision)
        await asyncio.to_thread(sqlite_files.copy_database, path, backup_path)
    await connection.run_sync(_upgrade_schema, config, target_revision)
    await connection.commit()


def get_current_revision(connection: Connection) -> str | None:
    if not sa.inspect(connection).has_table(_VERSION_TABLE.name):
        return None
    revision: str | None = connection.scalar(_VERSION_TABLE.select())
    return revision


def _get_head_revision(config: Config | None) -> str | None:
    if config:
        return ScriptDirectory.from_config(config).get_current_head()
    # Each script's name starts with its revision.
    return max(path.name for path in _VERSIONS_DIRECTORY.glob("[0-9]*.py")).partition("_")[0]


def _upgrade_schema(connection: Connection, config: Config, target_revision: str) -> None:
    config.attributes["connection"] = connection
    command.upgrade(config, target_revision)
