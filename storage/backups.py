"""Back up SQLite or PostgreSQL to an SQLite file, and restore such a file into either."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from rules.common.errors import UserError
from storage import codecs, schema, sqlite_files
from storage.engines import (
    SQLITE_DRIVER,
    create_engine,
    describe_database,
    format_driver_error,
    get_sqlite_path,
)
from storage.locks import acquire_migration_lock
from storage.migrate import (
    create_alembic_config,
    get_current_revision,
    migrate_database,
    require_known_revision,
)
from storage.scratch_directories import open_scratch_directory

type SeedGenerator = Callable[[], bytes]
_COPY_BATCH_SIZE = 2000


async def create_backup(
    source_url: sa.URL, backup_path: Path, generate_seed: SeedGenerator
) -> None:
    """Back up the database at `source_url`, creating `backup_path` atomically."""
    with _translate_errors("The backup failed"):
        _validate_backup_path(backup_path)
        with open_scratch_directory(backup_path.parent) as directory:
            snapshot_path = await _create_snapshot(source_url, directory)
            await _rotate_seeds(snapshot_path, generate_seed)
            # Without WAL, the backup is a single file that opens on a read-only file system.
            with closing(sqlite3.connect(snapshot_path)) as connection:
                connection.execute("PRAGMA journal_mode = DELETE")
            snapshot_path.rename(backup_path)


async def restore_backup(
    backup_path: Path, target_url: sa.URL, generate_seed: SeedGenerator | None
) -> None:
    """Restore `backup_path` into the empty database at `target_url`.

    If `generate_seed` is None, the backup's open periods continue with their seeds.
    """
    with _translate_errors("Nothing was restored"), open_scratch_directory() as directory:
        snapshot_path = await _create_snapshot(_build_sqlite_url(backup_path), directory)
        if generate_seed:
            await _rotate_seeds(snapshot_path, generate_seed)
        async with _open_connection(_build_sqlite_url(snapshot_path)) as snapshot:
            await _load_snapshot(snapshot, target_url)


def _validate_backup_path(backup_path: Path) -> None:
    if backup_path.exists():
        raise UserError(f"{backup_path} already exists. Choose another name.")
    if not backup_path.parent.is_dir():
        raise UserError(f"There is no directory {backup_path.parent}. Create it or choose another.")


async def _create_snapshot(url: sa.URL, directory: Path) -> Path:
    """Copy the database at `url` consistently into `directory`, in the current schema."""
    snapshot_path, path = directory / "copy.db", get_sqlite_path(url)
    snapshot_url, config = _build_sqlite_url(snapshot_path), create_alembic_config()
    if path and not path.is_file():
        raise UserError(f"There is no database at {path}.")
    async with _open_connection(url) as source:
        if not path:
            await source.execution_options(isolation_level="REPEATABLE READ")
            await source.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        revision = await source.run_sync(get_current_revision)
        if revision is None:
            raise UserError(f"Statwright has no data in {describe_database(url)}.")
        require_known_revision(revision, config)
        if path:
            await asyncio.to_thread(sqlite_files.copy_database, path, snapshot_path)
        else:
            await migrate_database(create_engine(snapshot_url), config, revision)
            await _copy_into_snapshot(source, snapshot_url)
    await migrate_database(create_engine(snapshot_url), config, back_up=False)
    return snapshot_path


async def _copy_into_snapshot(source: AsyncConnection, snapshot_url: sa.URL) -> None:
    """Copy every table of the snapshot's schema, which may be older than `storage.schema`."""
    metadata = sa.MetaData()
    async with _open_connection(snapshot_url) as snapshot:
        await snapshot.run_sync(metadata.reflect, only=lambda name, _: name != "alembic_version")
        for table in metadata.sorted_tables:
            await _copy_rows(table, source, snapshot)
        await snapshot.commit()


async def _load_snapshot(snapshot: AsyncConnection, target_url: sa.URL) -> None:
    await migrate_database(create_engine(target_url), create_alembic_config())
    async with _open_connection(target_url) as target:
        await acquire_migration_lock(target)
        if await target.scalar(sa.select(schema.tables.c.id).limit(1)):
            raise UserError(
                f"There is already data in {describe_database(target_url)}, so nothing was"
                " restored. Move it aside, or set DATABASE_URL to an empty database."
            )
        await target.execute(schema.servers.delete())
        await target.execute(schema.installation.delete())
        for table in schema.metadata.sorted_tables:
            await _copy_rows(table, snapshot, target)
        await target.commit()


async def _copy_rows(table: sa.Table, source: AsyncConnection, target: AsyncConnection) -> None:
    key_columns = table.primary_key.columns
    query = base_query = table.select().order_by(*key_columns).limit(_COPY_BATCH_SIZE)
    while rows := [dict(row) for row in (await source.execute(query)).mappings()]:
        await target.execute(table.insert(), rows)
        query = base_query.where(
            sa.tuple_(*key_columns) > tuple(rows[-1][column.name] for column in key_columns)
        )


async def _rotate_seeds(database_path: Path, generate_seed: SeedGenerator) -> None:
    """Start a new period for every table: the old seeds may be public when a copy is used."""
    tables = schema.tables
    async with _open_connection(_build_sqlite_url(database_path)) as connection:
        for row in (await connection.execute(tables.select())).mappings().all():
            ended_period = codecs.decode_period(row)
            revealed_row = codecs.encode_period(ended_period) | {"table_id": row["id"]}
            await connection.execute(schema.revealed_periods.insert(), revealed_row)
            next_period_row = codecs.encode_period(ended_period.create_successor(generate_seed()))
            await connection.execute(
                tables.update().where(tables.c.id == row["id"]), next_period_row
            )
        await connection.commit()


def _build_sqlite_url(path: Path) -> sa.URL:
    return sa.URL.create(SQLITE_DRIVER, database=str(path))


@asynccontextmanager
async def _open_connection(url: sa.URL) -> AsyncIterator[AsyncConnection]:
    async with create_engine(url, poolclass=sa.NullPool).connect() as connection:
        yield connection


@contextmanager
def _translate_errors(message_prefix: str) -> Iterator[None]:
    try:
        yield
    except (sa.exc.DBAPIError, sqlite3.Error, OSError) as error:
        cause = format_driver_error(error)
        raise UserError(f"{message_prefix}: {cause}.") from None
