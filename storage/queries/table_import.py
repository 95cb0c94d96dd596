"""Stage an archive's rows in an empty table, then commit or roll them back in small transactions.

The table's own rows survive a rollback: its events have negative numbers during the import, and
staged card states have a prefix on their kind.
"""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from rules.rolls.hash_chain import Period
from storage import codecs, schema
from storage.queries import systems
from storage.records import RECORD_TABLES
from storage.transaction import Transaction

_STAGED_KIND_PREFIX = "staged:"
_DELETE_BATCH_SIZE = 500

_events, _states = schema.events, schema.card_states
_IS_STAGED_STATE = _states.c.kind.startswith(_STAGED_KIND_PREFIX)
_STAGED_ROW_CONDITIONS = {_events: _events.c.number > 0, _states: _IS_STAGED_STATE}


async def has_characters(tx: Transaction, table_id: int) -> bool:
    query = sa.select(schema.characters.c.id).where(schema.characters.c.table_id == table_id)
    return bool(await tx.fetch_scalars(query.limit(1)))


def begin_staging(tx: Transaction, table_id: int) -> None:
    update = _events.update().where(_events.c.table_id == table_id)
    tx.defer_statement(update.values(number=-_events.c.number))


def stage_rows(tx: Transaction, sql_table: sa.Table, rows: Iterable[dict[str, Any]]) -> None:
    for row in rows:
        kind = {"kind": _STAGED_KIND_PREFIX + row["kind"]} if sql_table is _states else {}
        tx.save_row(sql_table, row | kind)


def commit_staging(
    tx: Transaction, table_id: int, imported_event_count: int, ended_periods: list[Period]
) -> None:
    """Publish the staged rows. The table's own events follow the imported ones."""
    _restore_own_events(tx, table_id, imported_event_count)
    own_states, staged = _states.c.table_id == table_id, _states.alias()
    is_superseded = sa.exists().where(
        staged.c.table_id == table_id,
        staged.c.kind == _STAGED_KIND_PREFIX + _states.c.kind,
        staged.c.id == _states.c.id,
    )
    tx.defer_statement(_states.delete().where(own_states, is_superseded))
    kind = sa.func.substr(_states.c.kind, len(_STAGED_KIND_PREFIX) + 1)
    tx.defer_statement(_states.update().where(own_states, _IS_STAGED_STATE).values(kind=kind))
    periods = schema.revealed_periods
    tx.defer_statement(periods.delete().where(periods.c.table_id == table_id))
    if ended_periods:
        rows = [codecs.encode_period(period) | {"table_id": table_id} for period in ended_periods]
        tx.defer_statement(periods.insert().values(rows))
    systems.delete_unused_systems(tx, table_id)


async def roll_back_incrementally(tx: Transaction, table_id: int) -> bool:
    """Delete one batch of staged rows. Return True once the table is as it was."""
    for sql_table in reversed(RECORD_TABLES):
        if sql_table in (schema.revealed_periods, schema.systems):
            continue
        conditions = (
            sql_table.c.table_id == table_id,
            _STAGED_ROW_CONDITIONS.get(sql_table, sa.true()),
        )
        key_columns = [column for column in sql_table.primary_key if column.name != "table_id"]
        key_query = sa.select(*key_columns).where(*conditions).order_by(*key_columns)
        if keys := await tx.fetch_rows(key_query.limit(_DELETE_BATCH_SIZE)):
            last_key = [sa.literal(keys[-1][column.name], column.type) for column in key_columns]
            is_in_batch = sa.tuple_(*key_columns) <= sa.tuple_(*last_key)
            tx.defer_statement(sql_table.delete().where(*conditions, is_in_batch))
            return False
    _restore_own_events(tx, table_id, 0)
    systems.delete_unused_systems(tx, table_id)
    return True


async def delete_state_batch(tx: Transaction, table_id: int, kind: str, batch_size: int) -> bool:
    """Delete up to `batch_size` card states of `kind`. Return True if none remain."""
    conditions = (_states.c.table_id == table_id, _states.c.kind == kind)
    state_ids = await tx.fetch_scalars(sa.select(_states.c.id).where(*conditions).limit(batch_size))
    tx.defer_statement(_states.delete().where(*conditions, _states.c.id.in_(state_ids)))
    return len(state_ids) < batch_size


def _restore_own_events(tx: Transaction, table_id: int, offset: int) -> None:
    update = _events.update().where(_events.c.table_id == table_id, _events.c.number < 0)
    tx.defer_statement(update.values(number=offset - _events.c.number))
