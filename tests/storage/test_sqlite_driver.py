"""Contract tests for the internals of aiosqlite and SQLAlchemy that `sqlite_driver` relies on."""

import subprocess
import sys
import threading

import aiosqlite
import pytest
import sqlalchemy as sa

from storage.engines import create_engine, parse_database_url
from storage.sqlite_driver import Connection

UNCLOSED_CONNECTION_SOURCE = """
import asyncio
from storage.sqlite_driver import Connection

async def open_connection():
    return await Connection(":memory:")

connection = asyncio.run(open_connection())
"""


@pytest.fixture
async def connection(sqlite_url):
    engine = create_engine(parse_database_url(sqlite_url))
    async with engine.connect() as connection:
        await connection.exec_driver_sql("CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT)")
        yield connection
    await engine.dispose()


async def test_results_have_rows_column_names_and_counts(connection):
    execute = connection.exec_driver_sql
    assert (await execute("INSERT INTO items (name) VALUES (?)", [("a",), ("b",)])).rowcount == 2
    assert (await execute("INSERT INTO items (name) VALUES (?)", ("c",))).lastrowid == 3
    result = await execute("SELECT * FROM items WHERE id > ?", (1,))
    assert result.mappings().all() == [{"id": 2, "name": "b"}, {"id": 3, "name": "c"}]


async def test_error_is_translated_and_connection_stays_usable(connection):
    with pytest.raises(sa.exc.IntegrityError):
        await connection.exec_driver_sql("INSERT INTO items (id) VALUES (1), (1)")
    assert await connection.scalar(sa.text("SELECT count(*) FROM items")) == 0


async def test_statement_takes_one_round_trip(connection, monkeypatch):
    execute_on_thread, functions = aiosqlite.Connection._execute, []

    def record_round_trip(self, function, *args, **kwargs):
        functions.append(function)
        return execute_on_thread(self, function, *args, **kwargs)

    monkeypatch.setattr(aiosqlite.Connection, "_execute", record_round_trip)
    assert await connection.scalar(sa.text("SELECT 7")) == 7
    assert len(functions) == 1


async def test_callback_runs_outside_event_loop_thread():
    threads = []
    async with Connection(":memory:") as connection:
        await connection.run_with_cursor(lambda _: threads.append(threading.current_thread()))
    [thread] = threads
    assert thread is not threading.current_thread()


def test_unclosed_connection_does_not_block_exit():
    process = subprocess.run(
        [sys.executable, "-c", UNCLOSED_CONNECTION_SOURCE], timeout=60, check=False
    )
    assert process.returncode == 0
