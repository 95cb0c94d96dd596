"""Queries for exporting and erasing one user's data."""

from collections.abc import Callable, Collection
from typing import Any

import sqlalchemy as sa

from rules.character.model import Character
from rules.rolls.model import Roll
from rules.table.model import Event
from storage.codecs import EVENT_CODEC, ROLL_CODEC
from storage.queries import systems
from storage.schema import card_states, characters, events, rolls, tables
from storage.transaction import Transaction

BATCH_SIZE = 50


async def list_scope_ids(tx: Transaction, user_id: int, shared_kind: str) -> list[int]:
    """Return the ids of the scopes that have data about `user_id`.

    This is slow, because user ids inside settings and shared card states are not indexed.
    """
    is_shared_state = (card_states.c.kind == shared_kind) & _contains_user_id(
        card_states.c.body, user_id
    )
    table_ids = sa.union(
        sa.select(characters.c.table_id).where(characters.c.player_id == user_id),
        sa.select(rolls.c.table_id).where(rolls.c.player_id == user_id),
        sa.select(events.c.table_id).where(events.c.actor_id == user_id),
        sa.select(card_states.c.table_id).where(
            (card_states.c.owner_id == user_id) | is_shared_state
        ),
    )
    has_user_data = tables.c.id.in_(table_ids) | (tables.c.scope_id == user_id)
    has_user_data |= _contains_user_id(tables.c.settings, user_id)
    query = sa.select(tables.c.scope_id).where(has_user_data).distinct().order_by(tables.c.scope_id)
    return await tx.fetch_scalars(query)


async def list_orphaned_character_ids(tx: Transaction, table_id: int, user_id: int) -> list[int]:
    """Return the ids of characters that `user_id` acted on, since moved to a deleted table."""
    character_id = events.c.character_id
    conditions = (
        events.c.actor_id == user_id,
        events.c.table_id == table_id,
        character_id.is_not(None),
    )
    is_orphaned = ~sa.exists().where(characters.c.id == character_id)
    return await tx.fetch_scalars(
        sa.select(character_id).where(*conditions, is_orphaned).distinct()
    )


async def list_characters_ruled_on_by(
    tx: Transaction, table_id: int, gm_id: int
) -> list[Character]:
    conditions = (characters.c.table_id == table_id, characters.c.player_id != gm_id)
    query = characters.select().where(*conditions, _contains_user_id(characters.c.body, gm_id))
    return await tx.batch.select_characters(query)


async def list_events_after(
    tx: Transaction, table_id: int, user_id: int, character_ids: Collection[int], number: int
) -> list[Event]:
    """Return the next page of events after `number` by `user_id` or about `character_ids`."""
    user_condition = (events.c.actor_id == user_id) | events.c.character_id.in_(character_ids)
    query = events.select().where(
        events.c.table_id == table_id, events.c.number > number, user_condition
    )
    rows = await tx.fetch_rows(query.order_by(events.c.number).limit(10 * BATCH_SIZE))
    return [EVENT_CODEC.from_row(row) for row in rows]


async def rewrite_player_rolls(
    tx: Transaction, table_id: int, user_id: int, rewrite: Callable[[Roll], Roll]
) -> bool:
    """Apply `rewrite` to up to `BATCH_SIZE` rolls by `user_id`. Return whether any matched."""
    user_condition = (rolls.c.table_id == table_id) & (rolls.c.player_id == user_id)
    return await _rewrite_rolls(tx, user_condition, rewrite)


async def rewrite_character_rolls(
    tx: Transaction, character_ids: Collection[int], rewrite: Callable[[Roll], Roll]
) -> bool:
    """Apply `rewrite` to up to `BATCH_SIZE` rolls of `character_ids`. Return whether any exist."""
    return await _rewrite_rolls(tx, rolls.c.character_id.in_(character_ids), rewrite)


async def rewrite_actor_events(
    tx: Transaction, table_id: int, user_id: int, rewrite: Callable[[Event], Event]
) -> bool:
    """Apply `rewrite` to up to `BATCH_SIZE` events by `user_id`. Return whether any matched."""
    rows = await _select_batch(
        tx, events, (events.c.table_id == table_id) & (events.c.actor_id == user_id)
    )
    return _replace_rows(
        tx, events, [EVENT_CODEC.to_row(rewrite(EVENT_CODEC.from_row(row))) for row in rows]
    )


async def delete_character_events(tx: Transaction, character_ids: Collection[int]) -> bool:
    """Delete up to `BATCH_SIZE` events about `character_ids`. Return whether any matched."""
    rows = await _select_batch(tx, events, events.c.character_id.in_(character_ids))
    if rows:
        tx.defer_statement(events.delete().where(_build_key_condition(events, rows)))
    return bool(rows)


def delete_owned_states(tx: Transaction, table_id: int, user_id: int) -> None:
    conditions = (card_states.c.owner_id == user_id, card_states.c.table_id == table_id)
    tx.defer_statement(card_states.delete().where(*conditions))


def delete_characters(tx: Transaction, table_id: int, character_ids: Collection[int]) -> None:
    """Delete `character_ids` and any system that only they used, such as an imported one."""
    if character_ids:
        tx.defer_statement(characters.delete().where(characters.c.id.in_(character_ids)))
        systems.delete_unused_systems(tx, table_id)


async def _rewrite_rolls(
    tx: Transaction, condition: sa.ColumnElement[bool], rewrite: Callable[[Roll], Roll]
) -> bool:
    rows = await _select_batch(tx, rolls, condition)
    return _replace_rows(
        tx, rolls, [ROLL_CODEC.to_row(rewrite(ROLL_CODEC.from_row(row))) for row in rows]
    )


async def _select_batch(
    tx: Transaction, log_table: sa.Table, condition: sa.ColumnElement[bool]
) -> list[sa.RowMapping]:
    return await tx.fetch_rows(log_table.select().where(condition).limit(BATCH_SIZE))


def _replace_rows(tx: Transaction, log_table: sa.Table, rows: list[dict[str, Any]]) -> bool:
    if rows:
        tx.defer_statement(log_table.delete().where(_build_key_condition(log_table, rows)))
        tx.defer_statement(log_table.insert().values(rows))
    return bool(rows)


def _build_key_condition(log_table: sa.Table, rows: Collection[Any]) -> sa.ColumnElement[bool]:
    """Match `rows` by primary key. Use OR, because a row-value IN makes SQLite scan the table."""
    conditions = (
        (log_table.c.table_id == row["table_id"]) & (log_table.c.number == row["number"])
        for row in rows
    )
    return sa.or_(*conditions)


def _contains_user_id(column: sa.ColumnElement[Any], user_id: int) -> sa.ColumnElement[bool]:
    return column.contains(str(user_id))
