"""Batch operations on PostgreSQL. Each is one statement, however many rows it has."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from operator import itemgetter
from typing import Any

import orjson
import psycopg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql

from storage.connections.base import (
    BatchConnection,
    RowsByTable,
    add_conflict_clause,
    compile_statement,
    is_append_only,
)
from storage.locks import SCOPE_LOCKS_QUERY

_DIALECT = postgresql.psycopg.dialect()  # type: ignore[no-untyped-call]


class PostgresConnection(BatchConnection):
    OPERATIONAL_ERRORS = (psycopg.OperationalError, psycopg.InterfaceError)
    _driver_connection: psycopg.AsyncConnection[tuple[Any, ...]]

    @property
    def is_broken(self) -> bool:
        return self._driver_connection.closed or super().is_broken

    async def lock_scopes(self, scope_ids: Collection[int]) -> set[int]:
        """Skip each scope that another process has locked."""
        [(locked_ids, *_)] = await self.fetch_rows(SCOPE_LOCKS_QUERY, keys=scope_ids)
        return set(locked_ids)

    async def fetch_rows(
        self, query: sa.ClauseElement, **id_lists: Collection[int]
    ) -> list[tuple[Any, ...]]:
        parameters = {name: f"{{{','.join(map(str, ids))}}}" for name, ids in id_lists.items()}
        return await (await self._execute_on_driver(query, parameters)).fetchall()

    async def write_rows(self, rows_by_table: RowsByTable, *, commit: bool) -> None:
        if rows_by_table:
            parameters = {
                table.name: _encode_rows(table, rows) for table, rows in rows_by_table.items()
            }
            await self._execute_on_driver(_build_write(*rows_by_table), parameters)
        if commit:
            await self._driver_connection.commit()

    async def _execute_on_driver(
        self, statement: sa.ClauseElement, parameters: Mapping[str, str]
    ) -> psycopg.AsyncCursor[tuple[Any, ...]]:
        sql, constants = compile_statement(statement, _DIALECT)
        return await self._driver_connection.execute(sql, {**constants, **parameters})


@cache
def _build_write(*tables: sa.Table) -> sa.Select[Any]:
    """Return a statement that takes each table's rows as a JSON parameter of the table's name."""
    inserts = []
    for table in tables:
        rows = (
            sa.func.json_to_recordset(sa.bindparam(table.name))
            .table_valued(*(sa.column(column.name, column.type) for column in table.c))
            .render_derived(with_types=True)
        )
        insert = postgresql.insert(table).from_select(table.c.keys(), sa.select(rows))
        inserts.append(add_conflict_clause(insert).cte())
    return sa.select(sa.null()).add_cte(*inserts)


def _encode_rows(table: sa.Table, rows: Iterable[Mapping[str, Any]]) -> str:
    if not is_append_only(table):
        # One statement cannot write a row twice, so only the last version is sent.
        get_key = itemgetter(*table.primary_key.columns.keys())
        rows = {get_key(row): row for row in rows}.values()
    return orjson.dumps(list(rows), default=_encode_bytes).decode()


def _encode_bytes(value: bytes) -> str:
    return rf"\x{value.hex()}"
