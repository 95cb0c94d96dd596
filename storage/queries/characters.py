"""Queries for characters."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa

from rules.character.model import Character, CharacterStatus, CharacterSummary
from storage.schema import characters
from storage.scope_queries import build_scope_query
from storage.transaction import Transaction

_columns = characters.c
_SUMMARIES_QUERY = sa.select(
    *(_columns[name] for name in CharacterSummary._fields), _columns.table_id
).order_by(_columns.id)
_LIVING_SUMMARIES_QUERY = build_scope_query(
    _SUMMARIES_QUERY.where(_columns.status == CharacterStatus.LIVING),
    is_outdated_by=lambda changes: changes.has_new_summaries,
)


async def get_by_id(tx: Transaction, character_id: int) -> Character | None:
    """Return the character `character_id` from any table. The caller must check its table."""
    return next(iter(await tx.batch.get_characters([character_id])), None)


async def list_by_ids(tx: Transaction, table_id: int, character_ids: list[int]) -> list[Character]:
    matches = await tx.batch.get_characters(character_ids)
    return [character for character in matches if character.table_id == table_id]


async def list_by_player(tx: Transaction, table_id: int, player_id: int) -> list[Character]:
    return await _select_characters(
        tx, _columns.table_id == table_id, _columns.player_id == player_id
    )


async def list_by_status(
    tx: Transaction, table_id: int, *statuses: CharacterStatus
) -> list[Character]:
    return await _select_characters(
        tx, _columns.table_id == table_id, _columns.status.in_(statuses)
    )


async def list_active_characters(tx: Transaction, table_id: int) -> list[Character]:
    """Return each player's active character."""
    return await _select_characters(tx, _columns.table_id == table_id, _columns.active)


async def list_with_open_request(tx: Transaction, table_id: int) -> list[Character]:
    return await _select_characters(tx, _columns.table_id == table_id, _columns.waiting)


async def list_summaries(
    tx: Transaction, table_id: int, *statuses: CharacterStatus
) -> list[CharacterSummary]:
    """Return summaries of the characters with one of `statuses`, oldest first."""
    rows: Iterable[Sequence[Any]]
    if statuses == (CharacterStatus.LIVING,) and any(table.id == table_id for table in tx.tables):
        rows = await tx.fetch_scope_rows(_LIVING_SUMMARIES_QUERY)
    else:
        conditions = (_columns.table_id == table_id, _columns.status.in_(statuses))
        rows = await tx.batch.execute_statement(_SUMMARIES_QUERY.where(*conditions))
    statuses_by_value = {status.value: status for status in statuses}
    return [
        CharacterSummary(
            character_id, player_id, player_name, name, statuses_by_value[status], bool(active)
        )
        for character_id, player_id, player_name, name, status, active, row_table_id in rows
        if row_table_id == table_id
    ]


async def count_by_status(tx: Transaction, table_id: int, *statuses: CharacterStatus) -> int:
    query = sa.select(sa.func.count()).where(
        _columns.table_id == table_id, _columns.status.in_(statuses)
    )
    return int((await tx.fetch_scalars(query))[0])


async def count_by_game(tx: Transaction, table_id: int) -> dict[str, int]:
    query = (
        sa.select(_columns.game, sa.func.count())
        .where(_columns.table_id == table_id, _columns.status != CharacterStatus.DELETED)
        .group_by(_columns.game)
    )
    return {row[0]: row[1] for row in await tx.batch.execute_statement(query)}


async def _select_characters(
    tx: Transaction, *conditions: sa.ColumnElement[bool]
) -> list[Character]:
    query = sa.select(characters).where(*conditions).order_by(_columns.id)
    return await tx.batch.select_characters(query)
