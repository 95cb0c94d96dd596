"""An aiosqlite connection that makes one round trip to its thread per statement.

SQLAlchemy otherwise makes up to four: open a cursor, execute, fetch and close. On a busy event
loop, each round trip costs more than the statement.

This is the only use of aiosqlite's internals (`_thread`, `_conn` and `_execute`), and
`tests/storage/test_sqlite_driver.py` is its contract test.
"""

import sqlite3
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import aiosqlite

type _CursorCallback = Callable[[sqlite3.Cursor], object]


class Connection(aiosqlite.Connection):
    def __init__(self, path: str, **options: Any) -> None:  # noqa: ANN401
        super().__init__(partial(sqlite3.connect, path, **options), iter_chunk_size=64)
        # As in SQLAlchemy: an open connection must not block exit.
        self._thread.daemon = True

    def cursor(self) -> _BufferedCursor:  # type: ignore[override]
        return _BufferedCursor(self)

    async def run_with_cursor(self, callback: _CursorCallback) -> None:
        def run_callback() -> None:
            cursor = self._conn.cursor()
            try:
                callback(cursor)
            finally:
                cursor.close()

        await self._execute(run_callback)  # type: ignore[no-untyped-call]


class _BufferedCursor:
    """Buffers a statement's entire result, so that no cursor stays open on the thread."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._rows: list[Any] = []
        self.description: Any = None
        self.rowcount = -1
        self.lastrowid: int | None = None

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        await self._connection.run_with_cursor(
            lambda cursor: self._buffer_result(cursor.execute(sql, parameters))
        )

    async def executemany(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        await self._connection.run_with_cursor(
            lambda cursor: self._buffer_result(cursor.executemany(sql, rows))
        )

    async def fetchall(self) -> list[Any]:
        return self._rows

    async def close(self) -> None:
        self._rows = []

    def _buffer_result(self, cursor: sqlite3.Cursor) -> None:
        self._rows = cursor.fetchall()
        self.description = cursor.description
        self.rowcount, self.lastrowid = cursor.rowcount, cursor.lastrowid
