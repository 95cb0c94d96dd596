"""Batch operations on SQLite. Each takes one round trip to the connection's thread."""

import sqlite3
from collections.abc import Callable, Collection, Mapping
from functools import cache
from operator import itemgetter
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from storage.connections.base import (
    BatchConnection,
    RowsByTable,
    add_conflict_clause,
    compile_statement,
)
from storage.sqlite_driver import Connection

_NAMED_DIALECT = sqlite.dialect(paramstyle="named")


class SqliteConnection(BatchConnection):
    OPERATIONAL_ERRORS = (sqlite3.OperationalError, sqlite3.InterfaceError)
    _driver_connection: Connection

    async def lock_scopes(self, scope_ids: Collection[int]) -> set[int]:
        """Lock all of `scope_ids`, since SQLite has one write lock."""
        await self._driver_connection.execute_fetchall("BEGIN IMMEDIATE")
        return set(scope_ids)

    async def fetch_rows(
        self, query: sa.ClauseElement, **id_lists: Collection[int]
    ) -> list[tuple[Any, ...]]:
        sql, constants = compile_statement(query, _NAMED_DIALECT)
        parameters = {name: str(list(ids)) for name, ids in id_lists.items()}
        return await self._driver_connection.execute_fetchall(sql, {**constants, **parameters})  # type: ignore[return-value]

    async def write_rows(self, rows_by_table: RowsByTable, *, commit: bool) -> None:
        statements = []
        for table, rows in rows_by_table.items():
            sql, get_values = _compile_insert(table)
            statements.append((sql, list(map(get_values, rows))))

        def execute_statements(cursor: sqlite3.Cursor) -> None:
            for sql, values in statements:
                cursor.executemany(sql, values)
            if commit:
                cursor.connection.commit()

        await self._driver_connection.run_with_cursor(execute_statements)


@cache
def _compile_insert(table: sa.Table) -> tuple[str, Callable[[Mapping[str, Any]], Any]]:
    """Return the SQL that writes a row of `table`, and a function from a row to its parameters."""
    sql = str(add_conflict_clause(sqlite.insert(table)).compile(dialect=sqlite.dialect()))
    return sql, itemgetter(*table.c.keys())
