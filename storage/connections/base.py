"""The operations that every batch performs, which go straight to the database driver.

SQLAlchemy compiles their SQL once. Executing them through it too would triple a batch's fixed cost.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, cast

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.sql.compiler import SQLCompiler

from storage import schema

type RowsByTable = Mapping[sa.Table, Sequence[Mapping[str, Any]]]
"""Rows with a value for every column. A table precedes those that reference it."""

_APPEND_ONLY_TABLES = (schema.revealed_periods, schema.rolls, schema.events, schema.interactions)


class BatchConnection(ABC):
    """Methods raise the driver's exceptions, except `execute`, which raises SQLAlchemy's."""

    OPERATIONAL_ERRORS: ClassVar[tuple[type[Exception], ...]]
    """The driver's exceptions for a failure of the database, not of a statement's data."""

    def __init__(self, connection: AsyncConnection, driver_connection: Any) -> None:  # noqa: ANN401
        self._connection = connection
        self._driver_connection = driver_connection
        self.execute = connection.execute

    @property
    def is_broken(self) -> bool:
        return self._connection.invalidated

    @abstractmethod
    async def lock_scopes(self, scope_ids: Collection[int]) -> set[int]:
        """Begin a transaction, and return the `scope_ids` that it locked against other writers."""

    @abstractmethod
    async def fetch_rows(
        self, query: sa.ClauseElement, **id_lists: Collection[int]
    ) -> list[tuple[Any, ...]]:
        """Return the rows of the constant `query`, whose parameters are from `build_id_filter`.

        SQLite returns a Boolean as an integer.
        """

    @abstractmethod
    async def write_rows(self, rows_by_table: RowsByTable, *, commit: bool) -> None:
        """Insert each row, replacing any with the same key unless its table is append-only."""

    async def return_to_pool(self, *, discard: bool = False) -> None:
        """Roll back and release the connection. If `discard` or `is_broken`, also disconnect."""
        if discard or self.is_broken:
            await self._connection.invalidate()
        await self._connection.close()


@cache
def compile_statement(
    statement: sa.ClauseElement, dialect: sa.Dialect
) -> tuple[str, Mapping[str, Any]]:
    """Return the SQL of `statement`, and the values of its constant parameters."""
    compiled = cast("SQLCompiler", statement.compile(dialect=dialect))
    state = compiled.construct_expanded_state(compiled.params)
    return state.statement, state.parameters


def is_append_only(table: sa.Table) -> bool:
    return table in _APPEND_ONLY_TABLES


def add_conflict_clause(insert: Any) -> sa.Insert:  # noqa: ANN401
    """Make either dialect's `insert` replace an existing row, unless its table is append-only."""
    table = insert.table
    if not is_append_only(table):
        values = {
            column.key: insert.excluded[column.key] for column in table.c if not column.primary_key
        }
        insert = insert.on_conflict_do_update(index_elements=table.primary_key, set_=values)
    statement: sa.Insert = insert
    return statement
