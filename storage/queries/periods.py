"""Queries for ended periods. The open period is stored in the table's row."""

import sqlalchemy as sa

from rules.rolls.hash_chain import Period
from rules.table.model import Table
from storage.codecs import decode_period, encode_period
from storage.schema import revealed_periods
from storage.transaction import Transaction

_columns = revealed_periods.c


def add_ended_period(tx: Transaction, table_id: int, period: Period) -> None:
    tx.save_row(revealed_periods, encode_period(period) | {"table_id": table_id})


def update_disclosure(tx: Transaction, table_id: int, period: Period) -> None:
    conditions = (_columns.table_id == table_id, _columns.period == period.number)
    update = revealed_periods.update().where(*conditions)
    tx.defer_statement(update.values(disclosure=period.disclosure.value))


async def list_in_range(
    tx: Transaction, table: Table, first_number: int, last_number: int
) -> list[Period]:
    """Return periods `first_number` to `last_number` in order, including the open period."""
    open_period = table.period
    # `table` may predate a concurrent reveal, whose period must be excluded.
    is_ended = _columns.period.between(first_number, min(last_number, open_period.number - 1))
    query = (
        sa.select(revealed_periods)
        .where(_columns.table_id == table.id, is_ended)
        .order_by(_columns.period)
    )
    ended_periods = [decode_period(row) for row in await tx.fetch_rows(query)]
    return (
        [*ended_periods, open_period]
        if first_number <= open_period.number <= last_number
        else ended_periods
    )
