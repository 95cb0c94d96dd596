"""Queries that operate on an entire game table."""

import sqlalchemy as sa

from storage import schema
from storage.transaction import Transaction

DELETE_BATCH_SIZE = 1000

_LOG_TABLES = (
    (schema.interactions, schema.interactions.c.id),
    (schema.events, schema.events.c.number),
    (schema.rolls, schema.rolls.c.number),
)


async def delete_table_incrementally(tx: Transaction, table_id: int) -> bool:
    """Delete one batch of the table's rows, and return True once the table is deleted.

    Call this in successive writes. Large logs are deleted in batches, so that other scopes' writes
    can interleave.
    """
    for log_table, key_column in _LOG_TABLES:
        table_condition = log_table.c.table_id == table_id
        key_query = sa.select(key_column).where(table_condition)
        if await tx.fetch_scalars(key_query.offset(DELETE_BATCH_SIZE).limit(1)):
            batch_keys = key_query.limit(DELETE_BATCH_SIZE).correlate(None)
            tx.defer_statement(
                log_table.delete().where(table_condition, key_column.in_(batch_keys))
            )
            return False
    tx.defer_statement(schema.tables.delete().where(schema.tables.c.id == table_id))
    return True


def copy_character_events(
    tx: Transaction, source_id: int, target_id: int, character_ids: list[int]
) -> None:
    """Copy the events of `character_ids` from `source_id` to `target_id`, keeping their numbers."""
    events = schema.events
    target = sa.literal(target_id, sa.BigInteger)
    columns = [target if column is events.c.table_id else column for column in events.c]
    conditions = (events.c.character_id.in_(character_ids), events.c.table_id == source_id)
    tx.defer_statement(
        events.insert().from_select(events.c.keys(), sa.select(*columns).where(*conditions))
    )
