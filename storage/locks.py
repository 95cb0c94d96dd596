"""Cross-process write locks, which last for one transaction.

PostgreSQL's timeouts are set per transaction, because a pooler in transaction mode would apply a
session setting to other clients and not to this one.
"""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.engines import DATABASE_TIMEOUT_SECONDS

_MIGRATION_LOCK_KEY = 0
"""Writes use a scope id as their lock key, and no scope has this id."""
_LOCK_NOT_AVAILABLE = "55P03"

# A process that hangs during a write must not hold its locks indefinitely.
_SET_IDLE_TIMEOUT = sa.func.set_config(
    "idle_in_transaction_session_timeout", f"{3 * DATABASE_TIMEOUT_SECONDS}s", sa.true()
)
_MIGRATION_TIMEOUTS_QUERY = sa.select(
    sa.func.set_config("lock_timeout", "0", sa.true()), _SET_IDLE_TIMEOUT
)
SCOPE_LOCKS_QUERY = sa.select(
    sa.text(
        "ARRAY(SELECT key FROM unnest(CAST(:keys AS bigint[])) AS key"
        " WHERE pg_try_advisory_xact_lock(key))"
    ),
    # Every scope in a batch waits for a row lock, so the wait is brief and the job is retried.
    sa.func.set_config("lock_timeout", "10ms", sa.true()),
    _SET_IDLE_TIMEOUT,
)
"""Takes the scope ids `keys`, and returns an array of those that it locked."""


async def acquire_migration_lock(connection: AsyncConnection) -> None:
    """Begin a transaction that excludes migrations and restores by other processes."""
    if connection.dialect.name == "sqlite":
        await connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        await connection.execute(_MIGRATION_TIMEOUTS_QUERY)
        await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK_KEY)))


def is_lock_timeout(error: BaseException | None) -> bool:
    """Return whether `error` is PostgreSQL's timeout on a row or table lock."""
    return getattr(getattr(error, "orig", error), "sqlstate", None) == _LOCK_NOT_AVAILABLE
