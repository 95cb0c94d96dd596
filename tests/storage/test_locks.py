"""On PostgreSQL, a lock that another connection holds affects only its own scope."""

import asyncio

import pytest

from storage import batch_runner
from storage import store as store_module
from storage.batch import JobScope
from storage.errors import DatabaseUnavailableError
from tests.support.sql import open_connection
from tests.support.store_jobs import count_tables, increment_event_count

for_each_lock = pytest.mark.parametrize(
    "lock_statement",
    ["SELECT pg_advisory_xact_lock(7)", "SELECT * FROM tables WHERE id = 7 FOR UPDATE"],
    ids=["scope", "row"],
)


@for_each_lock
async def test_other_scopes_commit_while_one_is_locked(store_factory, postgres_url, lock_statement):
    store = await store_factory(postgres_url)
    await increment_event_count(store, 7)
    with open_connection(postgres_url) as lock_connection:
        lock_connection.exec_driver_sql(lock_statement)
        blocked_writes = [increment_event_count(store, 7) for _ in range(3)]
        assert await increment_event_count(store, 8) == 1
        blocked_writes += [increment_event_count(store, 7) for _ in range(100)]
        assert await increment_event_count(store, 8) == 2
        assert not any(write.done() for write in blocked_writes)
    assert await asyncio.gather(*blocked_writes) == list(range(2, 105))


@for_each_lock
async def test_blocked_write_times_out(store_factory, postgres_url, lock_statement, monkeypatch):
    monkeypatch.setattr(batch_runner, "DATABASE_TIMEOUT_SECONDS", 0.2)
    store = await store_factory(postgres_url)
    await increment_event_count(store, 7)
    with open_connection(postgres_url) as lock_connection:
        lock_connection.exec_driver_sql(lock_statement)
        with pytest.raises(DatabaseUnavailableError):
            await increment_event_count(store, 7)
    assert await increment_event_count(store, 7) == 2


async def test_blocked_read_times_out(store_factory, postgres_url, monkeypatch):
    monkeypatch.setattr(store_module, "DATABASE_TIMEOUT_SECONDS", 2)
    store = await store_factory(postgres_url)
    with open_connection(postgres_url) as lock_connection:
        lock_connection.exec_driver_sql("LOCK TABLE tables")
        with pytest.raises(DatabaseUnavailableError):
            await store.run_read_job(JobScope(7), count_tables)
    assert await store.run_read_job(JobScope(7), count_tables) == 0
