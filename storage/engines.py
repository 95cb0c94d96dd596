"""Create SQLite and PostgreSQL engines, and isolate the differences between the dialects."""

from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.pool import ConnectionPoolEntry

from rules.common.errors import UserError
lazy from storage.sqlite_driver import Connection

SQLITE_DRIVER = "sqlite+aiosqlite"
_DRIVERS = {
    "sqlite": SQLITE_DRIVER,
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}
DATABASE_TIMEOUT_SECONDS = 10
_SQLITE_PRAGMAS = (
    "PRAGMA synchronous = FULL",
    "PRAGMA foreign_keys = ON",
    "PRAGMA secure_delete = ON",
)
_POSTGRES_CONNECTION_OPTIONS = {
    "connect_timeout": DATABASE_TIMEOUT_SECONDS,
    # Without these, detecting an unreachable database server takes many minutes.
    "keepalives_idle": DATABASE_TIMEOUT_SECONDS,
    "keepalives_interval": 2,
    "tcp_user_timeout": 1000 * DATABASE_TIMEOUT_SECONDS,
}


def parse_database_url(text: str) -> sa.URL:
    """Validate the database URL `text` and set its async driver. Raise UserError if invalid."""
    error_message = (
        "DATABASE_URL must look like sqlite:///statwright.db or postgresql://user@host/name."
    )
    try:
        url = sa.make_url(text.strip())
    except sa.exc.ArgumentError, ValueError:
        raise UserError(error_message) from None
    driver = _DRIVERS.get(url.get_backend_name().lower())
    if driver is None or (driver == SQLITE_DRIVER and url.database in (None, "", ":memory:")):
        raise UserError(error_message)
    if "@" in (url.host or ""):
        # The rest of the password would be parsed as the host and appear in error messages.
        raise UserError("The password in DATABASE_URL has an @ in it. Write that as %40.")
    if driver == SQLITE_DRIVER:
        url = url.set(database=str(Path(url.database or "").expanduser().absolute()))
    return url.set(drivername=driver)


def get_sqlite_path(url: sa.URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def describe_database(url: sa.URL) -> str:
    """Return the database's location for messages, without its password."""
    return str(get_sqlite_path(url) or f"the PostgreSQL database {url.database}")


def format_driver_error(error: Exception) -> str:
    """Return the first line of the driver's message for `error`."""
    return str(getattr(error, "orig", error)).splitlines()[0]


def create_engine(url: sa.URL, **options: Any) -> AsyncEngine:  # noqa: ANN401
    # Parameters contain seeds and player input, which must not appear in error messages.
    options["hide_parameters"] = True
    # Queues keep their connections, so a checkout is rare and its ping costs little.
    options["pool_pre_ping"] = True
    if get_sqlite_path(url):
        connect_args = {"timeout": DATABASE_TIMEOUT_SECONDS, "async_creator_fn": Connection}
        engine = create_async_engine(url, connect_args=connect_args, **options)
        sa.event.listen(engine.sync_engine, "connect", _set_sqlite_pragmas)
    else:
        engine = create_async_engine(url, connect_args=_POSTGRES_CONNECTION_OPTIONS, **options)
        sa.event.listen(engine.sync_engine, "connect", _disable_prepared_statements_if_pooled)
    return engine


def _set_sqlite_pragmas(connection: DBAPIConnection, _record: object) -> None:
    cursor = connection.cursor()
    for statement in _SQLITE_PRAGMAS:
        cursor.execute(statement)
    cursor.close()
    connection.commit()


def _disable_prepared_statements_if_pooled(
    connection: DBAPIConnection, record: ConnectionPoolEntry
) -> None:
    """Disable prepared statements behind a pooler, where each transaction may get a new session.

    A pooler reports its own process id in the handshake, instead of the backend's.
    """
    driver_connection: Any = record.driver_connection
    cursor = connection.cursor()
    cursor.execute("SELECT pg_backend_pid()")
    if cursor.fetchall()[0][0] != driver_connection.info.backend_pid:
        driver_connection.prepare_threshold = None
    cursor.close()
    connection.rollback()
