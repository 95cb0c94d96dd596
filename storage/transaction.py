"""One job's view of the database."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from rules.character.model import Character
from rules.game_system.system import GameSystem
from rules.table.model import Table
from storage import codecs, schema
from storage.batch import Batch, JobScope
from storage.change_set import ChangeSet
from storage.scope_queries import ScopeQuery

type JobFunction[T] = Callable[[Transaction], Awaitable[T]]


class Transaction:
    """Buffers a job's changes until it returns, so that a job that raises writes nothing.

    A job's queries therefore never see its own changes: load first, then save.
    """

    def __init__(self, batch: Batch, scope: JobScope) -> None:
        self.batch = batch
        self.changes = ChangeSet()
        self._scope = scope

    @property
    def tables(self) -> list[Table]:
        """The tables of the job's scope, except those that are being deleted."""
        return list(self.batch.tables_by_scope[self._scope.scope_id].values())

    @property
    def preloaded_characters(self) -> list[Character]:
        """The user's cached characters, including at least their drafts and active characters."""
        return list(self.batch.characters_by_player[self._scope.user_id].values())

    @property
    def is_duplicate(self) -> bool:
        return self._scope.interaction_id in self.batch.handled_interaction_ids

    def get_job_kinds(self, table_id: int) -> Collection[str]:
        """Return the `JobKind` of each unfinished table job of `table_id`, which is in scope."""
        return self.batch.job_kinds_by_table.get(table_id, ())

    def mark_interaction_handled(self, table_id: int, handled_at: datetime) -> None:
        row = {
            "id": self._scope.interaction_id,
            "table_id": table_id,
            "at": codecs.to_unix_seconds(handled_at),
        }
        self.save_row(schema.interactions, row)

    def save_table(self, table: Table) -> None:
        self.changes.tables[table.id] = table

    def save_character(self, character: Character) -> None:
        self.changes.characters[character.id] = character
        previous = self.batch.find_cached_character(character.id)
        self.changes.has_new_summaries |= previous is None or previous.summary != character.summary

    def save_system(self, table_id: int, system: GameSystem) -> None:
        """Store the source of `system`. Characters and uploads reference only stored systems."""
        row = {"table_id": table_id, "digest": system.digest, "source": system.source}
        self.save_row(schema.systems, row)

    def save_row(self, table: sa.Table, row: dict[str, Any]) -> None:
        self.changes.rows.append((table, row))

    def defer_statement(self, statement: sa.Executable) -> None:
        """Schedule `statement` to execute after this job's other changes."""
        self.changes.statements.append(statement)

    async def fetch_rows(self, statement: sa.Executable) -> list[sa.RowMapping]:
        return list((await self.batch.execute_statement(statement)).mappings())

    async def fetch_scope_rows(self, query: ScopeQuery) -> list[Sequence[Any]]:
        """Return the rows of `query` for all tables of the job's scope."""
        return await self.batch.fetch_scope_rows(query, self._scope.scope_id)

    async def fetch_scalars(self, statement: sa.Executable) -> list[Any]:
        return list((await self.batch.execute_statement(statement)).scalars())
