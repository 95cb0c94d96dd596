"""Read all of a table's data with keyset pagination."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from rules.character.model import Character
from rules.rolls.model import Roll
from rules.table.model import Event, Table
from storage import schema
from storage.codecs import EVENT_CODEC, ROLL_CODEC
from storage.queries.rolls import IS_HIDDEN
from storage.transaction import Transaction

CHARACTERS_PER_PAGE = 10
ROWS_PER_PAGE = 200


async def get_character_page(
    tx: Transaction, table_id: int, last_character: Character | None
) -> list[Character]:
    query = _build_page_query(
        schema.characters.c.id, table_id, last_character.id if last_character else 0
    )
    return await tx.batch.select_characters(query.limit(CHARACTERS_PER_PAGE))


async def get_event_page(tx: Transaction, table_id: int, last_event: Event | None) -> list[Event]:
    query = _build_page_query(
        schema.events.c.number, table_id, last_event.number if last_event else 0
    )
    return [EVENT_CODEC.from_row(row) for row in await tx.fetch_rows(query)]


async def get_hidden_roll_page(
    tx: Transaction, table_id: int, last_roll: Roll | None
) -> list[Roll]:
    query = _build_page_query(schema.rolls.c.number, table_id, last_roll.number if last_roll else 0)
    hidden_query = query.where(IS_HIDDEN)
    return [ROLL_CODEC.from_row(row) for row in await tx.fetch_rows(hidden_query)]


async def get_card_state_page(
    tx: Transaction,
    table_id: int,
    last_state: dict[str, Any] | None,
    *,
    excluded_kinds: Collection[str],
) -> list[dict[str, Any]]:
    """Return the kind, id and JSON body of states after `last_state`, except `excluded_kinds`."""
    columns = schema.card_states.c
    query = sa.select(columns.kind, columns.id, columns.body).where(
        columns.table_id == table_id, columns.kind.not_in(excluded_kinds)
    )
    if last_state:
        last_key = sa.tuple_(
            sa.literal(last_state["kind"]), sa.literal(last_state["id"], sa.BigInteger)
        )
        query = query.where(sa.tuple_(columns.kind, columns.id) > last_key)
    return [
        dict(row)
        for row in await tx.fetch_rows(
            query.order_by(columns.kind, columns.id).limit(ROWS_PER_PAGE)
        )
    ]


async def get_row_page(
    tx: Transaction,
    table: Table,
    sql_table: sa.Table,
    last_row: dict[str, Any] | None,
    excluded_kinds: Collection[str],
) -> list[dict[str, Any]]:
    """Return the rows of `sql_table` after `last_row`, except card states of `excluded_kinds`.

    Rolls, events and periods that are newer than `table` are omitted, so that they agree with it.
    """
    next_roll_number = table.period.next_roll_number
    conditions = {
        schema.card_states: schema.card_states.c.kind.not_in(excluded_kinds),
        schema.events: schema.events.c.number <= table.event_count,
        schema.revealed_periods: schema.revealed_periods.c.period < table.period.number,
        schema.roll_characters: schema.roll_characters.c.number < next_roll_number,
        schema.rolls: schema.rolls.c.number < next_roll_number,
    }
    key_columns = [column for column in sql_table.primary_key if column.name != "table_id"]
    query = sql_table.select().where(
        sql_table.c.table_id == table.id, conditions.get(sql_table, sa.true())
    )
    if last_row:
        last_key = [sa.literal(last_row[column.name], column.type) for column in key_columns]
        query = query.where(sa.tuple_(*key_columns) > sa.tuple_(*last_key))
    has_small_rows = sql_table in conditions
    limit = ROWS_PER_PAGE if has_small_rows else CHARACTERS_PER_PAGE
    return [dict(row) for row in await tx.fetch_rows(query.order_by(*key_columns).limit(limit))]


def _build_page_query(
    key_column: sa.Column[Any], table_id: int, last_key: int
) -> sa.Select[*tuple[Any, ...]]:
    query = sa.select(key_column.table).where(
        key_column.table.c.table_id == table_id, key_column > last_key
    )
    return query.order_by(key_column).limit(ROWS_PER_PAGE)
