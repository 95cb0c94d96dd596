"""One database transaction, shared by several jobs that run sequentially."""

from collections import defaultdict
from collections.abc import Collection, Mapping, MutableMapping, Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from rules.character.model import Character, CharacterStatus
from rules.game_system.loader import load_system
from rules.game_system.system import GameSystem
from rules.table.model import Table
from storage import codecs, schema
from storage.change_set import ChangeSet
from storage.connections.base import BatchConnection
from storage.id_lists import build_id_filter
from storage.scope_queries import ScopeQuery

_table_columns, _character_columns = schema.tables.c, schema.characters.c
_HANDLED_INTERACTIONS_QUERY = sa.select(schema.interactions.c.id).where(
    build_id_filter(schema.interactions.c.id, "interactions")
)
_IS_PRELOADED = sa.and_(
    _character_columns.table_id == _table_columns.id,
    build_id_filter(_character_columns.player_id, "players"),
    _character_columns.active | (_character_columns.status == CharacterStatus.DRAFT),
)
_JOB_KINDS_QUERY = (
    sa.select(sa.func.aggregate_strings(schema.jobs.c.kind, " "))
    .where(schema.jobs.c.table_id == _table_columns.id)
    .scalar_subquery()
)
# A single statement, because each one costs more than the rest of a roll.
_PRELOAD_QUERY = (
    sa.select(
        schema.tables, schema.characters, _JOB_KINDS_QUERY, _HANDLED_INTERACTIONS_QUERY.exists()
    )
    .outerjoin(schema.characters, _IS_PRELOADED)
    .where(build_id_filter(_table_columns.scope_id, "scopes"))
)
_TABLE_COLUMN_NAMES = _table_columns.keys()
_SYSTEM_SOURCE_QUERY = sa.select(schema.systems.c.source).where(
    schema.systems.c.table_id == sa.bindparam("table"),
    schema.systems.c.digest == sa.bindparam("digest"),
)
_CHARACTERS_BY_ID_QUERY = sa.select(schema.characters).where(
    build_id_filter(_character_columns.id, "ids")
)
_PRELOADED_TABLES = (schema.jobs, schema.characters)
_WRITE_ORDER = schema.metadata.sorted_tables


class JobScope(NamedTuple):
    """The table scope (`Table.scope_id`), user and interaction for which a job runs."""

    scope_id: int
    user_id: int = 0
    interaction_id: int = 0


GLOBAL_SCOPE = JobScope(scope_id=1)
"""For a job that belongs to no table scope."""


class Batch:
    """Preloads commonly used data once for all its jobs, and writes their changes together."""

    def __init__(
        self,
        connection: BatchConnection,
        scopes: Sequence[JobScope],
        system_cache: MutableMapping[str, GameSystem],
    ) -> None:
        self._connection = connection
        self._scopes = scopes
        self._system_cache = system_cache
        self._pending_changes = ChangeSet()
        self.tables_by_scope: defaultdict[int, dict[int, Table]] = defaultdict(dict)
        self.characters_by_player: defaultdict[int, dict[int, Character]] = defaultdict(dict)
        """Contains at least the draft and active character of each user in `scopes`."""
        self.handled_interaction_ids: set[int] = set()
        self.job_kinds_by_table: dict[int, list[str]] = {}
        self._characters_by_id: dict[int, Character] = {}
        """Contains every character with a pending change."""
        self._rows_by_query: dict[ScopeQuery, dict[int, list[Sequence[Any]]]] = {}

    async def preload_data(self) -> None:
        self._characters_by_id.clear()
        self._rows_by_query.clear()
        self.tables_by_scope.clear()
        self.characters_by_player.clear()
        self.job_kinds_by_table.clear()
        scope_ids, player_ids, interaction_ids = map(set, zip(*self._scopes, strict=True))
        await self.flush_changes()
        rows = await self._connection.fetch_rows(
            _PRELOAD_QUERY, scopes=scope_ids, players=player_ids, interactions=interaction_ids
        )
        for row in rows:
            if row[-2]:
                self.job_kinds_by_table[row[0]] = row[-2].split()
                if schema.JobKind.DELETION in self.job_kinds_by_table[row[0]]:
                    continue
            await self._cache_table(dict(zip(_TABLE_COLUMN_NAMES, row, strict=False)))
            if (character_values := row[len(_TABLE_COLUMN_NAMES) : -2])[0] is not None:
                character = await self._decode_character(codecs.CharacterRow(*character_values))
                self._cache_character(character)
        if rows and rows[0][-1]:
            rows = await self._connection.fetch_rows(
                _HANDLED_INTERACTIONS_QUERY, interactions=interaction_ids
            )
            self.handled_interaction_ids.update(row[0] for row in rows)

    async def execute_statement(
        self, statement: sa.Executable, parameters: Mapping[str, Any] | None = None
    ) -> sa.CursorResult[*tuple[Any, ...]]:
        """Flush the changes of earlier jobs, then execute `statement`."""
        await self.flush_changes()
        return await self._connection.execute(statement, parameters)

    async def select_characters(self, statement: sa.Executable) -> list[Character]:
        rows = await self.execute_statement(statement)
        return [await self._decode_character(codecs.CharacterRow(*row)) for row in rows]

    async def get_characters(self, character_ids: Collection[int]) -> list[Character]:
        """Return the existing characters among `character_ids`, oldest first, from any table."""
        cache = self._characters_by_id
        if missing_ids := [key for key in character_ids if key not in cache]:
            # No pending change affects these rows, so none is flushed.
            for row in await self._connection.fetch_rows(_CHARACTERS_BY_ID_QUERY, ids=missing_ids):
                character = await self._decode_character(codecs.CharacterRow(*row))
                cache[character.id] = character
        return [cache[key] for key in sorted(set(character_ids)) if key in cache]

    def find_cached_character(self, character_id: int) -> Character | None:
        return self._characters_by_id.get(character_id)

    async def fetch_scope_rows(self, query: ScopeQuery, scope_id: int) -> list[Sequence[Any]]:
        """Return the rows of `query` for `scope_id`, loading those of the other scopes too."""
        rows_by_scope = self._rows_by_query.setdefault(query, {})
        if scope_id not in rows_by_scope:
            scope_ids = {scope.scope_id for scope in self._scopes} - rows_by_scope.keys()
            if query.is_outdated_by(self._pending_changes):
                await self.flush_changes()
            rows = await self._connection.fetch_rows(query.statement, scopes=scope_ids)
            rows_by_scope |= {key: [] for key in scope_ids}
            for row in rows:
                rows_by_scope[row[-1]].append(row[:-1])
        return rows_by_scope[scope_id]

    async def apply_changes(self, changes: ChangeSet, scope_id: int) -> None:
        for table in changes.tables.values():
            self.tables_by_scope[table.scope_id][table.id] = table
        for character in changes.characters.values():
            if character.was_transferred:
                for player_characters in self.characters_by_player.values():
                    player_characters.pop(character.id, None)
            self._cache_character(character)
        for query, rows_by_scope in self._rows_by_query.items():
            if query.is_outdated_by(changes):
                rows_by_scope.pop(scope_id, None)
        self._pending_changes.tables |= changes.tables
        self._pending_changes.characters |= changes.characters
        self._pending_changes.rows += changes.rows
        self._pending_changes.has_new_summaries |= changes.has_new_summaries
        self.handled_interaction_ids.update(
            row["id"] for table, row in changes.rows if table is schema.interactions
        )
        if changes.statements or any(table in _PRELOADED_TABLES for table, _ in changes.rows):
            for statement in changes.statements:
                await self.execute_statement(statement)
            # A deferred statement may have modified any preloaded row, and a job may hide one.
            await self.preload_data()

    async def flush_changes(self, *, commit: bool = False) -> None:
        if not (commit or self._pending_changes):
            return
        changes, self._pending_changes = self._pending_changes, ChangeSet()
        rows: defaultdict[sa.Table, list[dict[str, Any]]] = defaultdict(list)
        rows[schema.tables] = list(map(codecs.encode_table, changes.tables.values()))
        rows[schema.characters] = list(map(codecs.encode_character, changes.characters.values()))
        for table, row in changes.rows:
            rows[table].append(row)
        await self._connection.write_rows(
            {table: rows[table] for table in _WRITE_ORDER if rows.get(table)}, commit=commit
        )

    def _cache_character(self, character: Character) -> None:
        self.characters_by_player[character.player_id][character.id] = character
        self._characters_by_id[character.id] = character

    async def _cache_table(self, row: dict[str, Any]) -> None:
        scope_tables = self.tables_by_scope[row["scope_id"]]
        if row["id"] not in scope_tables:
            uploaded_system = (
                await self._load_system(row["id"], row["upload"]) if row["upload"] else None
            )
            scope_tables[row["id"]] = codecs.decode_table(row, uploaded_system)

    async def _decode_character(self, row: Any) -> Character:  # noqa: ANN401
        return codecs.decode_character(
            row, await self._load_system(row.table_id, row.system_digest)
        )

    async def _load_system(self, table_id: int, digest: str) -> GameSystem:
        if digest not in self._system_cache:
            source = await self.execute_statement(
                _SYSTEM_SOURCE_QUERY, {"table": table_id, "digest": digest}
            )
            self._system_cache[digest] = load_system(source.scalar_one())
        return self._system_cache[digest]
