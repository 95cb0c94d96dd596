"""Tests for the store's isolation, durability and scheduling guarantees under batching."""

import asyncio

import pytest
import sqlalchemy as sa

from rules.common.errors import UserError
from storage import schema
from storage.batch import JobScope
from storage.errors import DatabaseUnavailableError
from tests.support.sql import execute_sql
from tests.support.store_jobs import count_tables, increment_event_count


def raise_user_error(_):
    raise UserError("No.")


def raise_unexpected_error(_):
    raise ZeroDivisionError


def violate_foreign_key(tx):
    tx.save_row(schema.interactions, {"id": 1, "table_id": 404, "at": 0})


@pytest.mark.parametrize(
    "cause_failure", [raise_user_error, raise_unexpected_error, violate_foreign_key]
)
async def test_failed_write_is_rolled_back_without_affecting_others(
    store_factory, database_url, cause_failure
):
    store = await store_factory(database_url)
    writes = (
        increment_event_count(store, 7),
        increment_event_count(store, 7, cause_failure),
        increment_event_count(store, 7),
    )
    first_count, failure, last_count = await asyncio.gather(*writes, return_exceptions=True)
    assert isinstance(failure, Exception)
    assert (first_count, last_count) == (1, 2)
    assert execute_sql(database_url, "SELECT event_count FROM tables") == [(2,)]


async def test_write_returns_only_after_commit(store_factory, database_url):
    store = await store_factory(database_url)
    for number in (1, 2, 3):
        await increment_event_count(store, 7)
        assert execute_sql(database_url, "SELECT event_count FROM tables") == [(number,)]


async def test_two_stores_on_one_database_never_lose_an_update(store_factory, database_url):
    async def increment_30_times(store):
        return [await increment_event_count(store, 7) for _ in range(30)]

    stores = [await store_factory(database_url), await store_factory(database_url)]
    results = await asyncio.gather(*map(increment_30_times, stores * 2))
    assert sorted(number for numbers in results for number in numbers) == list(range(1, 121))


async def test_read_sees_writes_of_another_store(store_factory, database_url):
    async def get_event_count(tx):
        return tx.tables[0].event_count

    reader, writer = await store_factory(database_url), await store_factory(database_url)
    for number in (1, 2):
        await increment_event_count(writer, 7)
        assert await reader.run_read_job(JobScope(7), get_event_count) == number


async def test_busy_scope_does_not_starve_another(store_factory, database_url):
    store = await store_factory(database_url)
    busy_scope_writes = [
        asyncio.ensure_future(increment_event_count(store, 7)) for _ in range(2000)
    ]
    await increment_event_count(store, 8)
    assert sum(write.done() for write in busy_scope_writes) < 500
    await asyncio.gather(*busy_scope_writes)


async def test_unbatched_read_does_not_block_other_jobs(store_factory, database_url):
    store, release_event = await store_factory(database_url), asyncio.Event()

    async def read_until_released(tx):
        await tx.fetch_rows(schema.tables.select())
        await release_event.wait()

    slow_read = asyncio.ensure_future(store.read_unbatched(JobScope(7), read_until_released))
    await increment_event_count(store, 7)
    assert await store.run_read_job(JobScope(7), count_tables) == 1
    release_event.set()
    await slow_read


@pytest.mark.parametrize("method_name", ["run_read_job", "run_write_job"])
async def test_operational_error_fails_only_its_job(store_factory, database_url, method_name):
    async def exceed_limit(tx):
        is_sqlite = database_url.startswith("sqlite")
        expression = "abs(-9223372036854775808)" if is_sqlite else "repeat('ab', 2000000000)"
        await tx.fetch_scalars(sa.text(f"SELECT {expression}"))

    submit_job = getattr(await store_factory(database_url), method_name)
    jobs = [count_tables, exceed_limit, count_tables, count_tables]
    futures = [submit_job(JobScope(7 + index % 2), job) for index, job in enumerate(jobs)]
    first, failure, *others = await asyncio.gather(*futures, return_exceptions=True)
    assert isinstance(failure, DatabaseUnavailableError)
    assert [first, *others] == [0, 0, 0]


async def test_slow_reads_of_one_scope_leave_connections_for_another(store_factory, database_url):
    store, release_event = await store_factory(database_url), asyncio.Event()
    slow_reads = [
        asyncio.create_task(store.read_unbatched(JobScope(7), lambda _: release_event.wait()))
        for _ in range(20)
    ]
    await asyncio.sleep(0.1)
    try:
        assert await store.read_unbatched(JobScope(8), count_tables) == 0
        assert await store.run_read_job(JobScope(8), count_tables) == 0
    finally:
        release_event.set()
    assert all(await asyncio.gather(*slow_reads))


async def test_last_version_of_a_row_in_one_batch_is_stored(store_factory, database_url):
    def save_source(source):
        row = {"table_id": 7, "digest": "digest", "source": source}
        return increment_event_count(store, 7, lambda tx: tx.save_row(schema.systems, row))

    store, last_source = await store_factory(database_url), "\\u0000 '\"%s {1,2} \N{GAME DIE}\n"
    await asyncio.gather(save_source("first"), save_source(last_source))
    assert execute_sql(database_url, "SELECT source FROM systems") == [(last_source,)]
