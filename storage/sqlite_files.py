"""Manage SQLite files. They contain every table's seed, so only their owner may read them."""

import glob
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

_PRIVATE_FILE_MODE = 0o600
_MAX_WAL_ATTEMPTS = 100
_MIGRATION_BACKUP_RETENTION_SECONDS = 14 * 24 * 3600


def prepare_database(path: Path) -> None:
    """Create the database at `path` if it is missing, and enable WAL for concurrent reads."""
    create_private_file(path)
    for remaining_attempts in reversed(range(_MAX_WAL_ATTEMPTS)):
        try:
            with closing(sqlite3.connect(path)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # Of two processes that enable WAL concurrently, one gets SQLITE_BUSY without waiting.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not remaining_attempts:
                raise
            time.sleep(0.05)
        else:
            return


def create_private_file(path: Path) -> None:
    """Create `path` if it is missing, and restrict it and its WAL files to their owner.

    SQLite creates new WAL files with the mode of the database file.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a directory")
    if not path.exists():
        path.touch(_PRIVATE_FILE_MODE)
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            path.with_name(path.name + suffix).chmod(_PRIVATE_FILE_MODE)


def copy_database(source: Path, target: Path) -> None:
    """Copy `source` to `target` consistently, even while another process writes."""
    create_private_file(target)
    with (
        closing(sqlite3.connect(source)) as source_connection,
        closing(sqlite3.connect(target)) as target_connection,
    ):
        source_connection.backup(target_connection)


def get_migration_backup_path(path: Path, revision: str) -> Path:
    return path.with_name(f"{path.name}.schema-{revision}.bak")


def delete_expired_migration_backups(path: Path) -> None:
    """Delete old copies of the database at `path`, because they retain data erased since."""
    for suffix in ("", "-journal", "-wal", "-shm"):
        for backup_path in path.parent.glob(f"{glob.escape(path.name)}.schema-*.bak{suffix}"):
            with suppress(FileNotFoundError):
                if time.time() - backup_path.stat().st_mtime > _MIGRATION_BACKUP_RETENTION_SECONDS:
                    backup_path.unlink()
