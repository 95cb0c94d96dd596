"""Queries for the event log of requests, rulings and changes."""

import sqlalchemy as sa

from rules.table.model import Event
from storage.codecs import EVENT_CODEC
from storage.queries import jobs
from storage.schema import events
from storage.transaction import Transaction

_columns = events.c


def add_event(tx: Transaction, event: Event) -> None:
    tx.save_row(events, EVENT_CODEC.to_row(event))


async def get_event_page(
    tx: Transaction,
    table_id: int,
    character_id: int | None,
    number: int,
    *,
    newer: bool,
    limit: int,
) -> list[Event]:
    """Return up to `limit` events before `number`, or after it if `newer`, nearest first.

    If `character_id` is not None, return only that character's events.
    """
    query = sa.select(events).where(
        _columns.table_id == table_id,
        _columns.number > number if newer else _columns.number < number,
    )
    if character_id is not None:
        query = query.where(_columns.character_id == character_id)
    query = query.order_by(_columns.number if newer else _columns.number.desc()).limit(limit)
    return await jobs.fetch_masked_events(tx, table_id, query)
