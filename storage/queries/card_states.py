"""Queries for card state, such as an initiative order or a rejected modal submission."""

from collections.abc import Callable, Collection
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, ClassVar, Protocol

import sqlalchemy as sa

from storage.codecs import Codec, to_unix_seconds
from storage.schema import card_states
from storage.scope_queries import ScopeQuery, build_scope_query
from storage.transaction import Transaction

_columns = card_states.c
_KEY_NAMES = ("table_id", "kind", "id")
_STATE_QUERY = sa.select(card_states).where(
    *(_columns[name] == sa.bindparam(name) for name in _KEY_NAMES)
)


class CardState(Protocol):
    """A frozen dataclass. `KIND` is stored in the database and must never change.

    A kind that most commands read, and of which a table has few, sets `IS_BATCH_LOADED = True`. A
    batch then loads it for all its jobs in one query.
    """

    KIND: ClassVar[str]

    @property
    def id(self) -> int: ...


def save_state(
    tx: Transaction,
    table_id: int,
    state: CardState,
    *,
    owner_id: int | None = None,
    expires_at: datetime | None = None,
) -> None:
    """Insert or update `state`. Erasing the data of the user `owner_id` deletes it."""
    columns = {
        "table_id": table_id,
        "kind": state.KIND,
        "owner_id": owner_id,
        "expires_at": to_unix_seconds(expires_at) if expires_at else None,
    }
    tx.save_row(card_states, _get_codec(type(state)).to_row(state) | columns)


async def get_state[S: CardState](
    tx: Transaction, table_id: int, state_type: type[S], state_id: int
) -> S | None:
    """Return the state, including a change that this job has saved."""
    key = (table_id, state_type.KIND, state_id)
    for table, row in reversed(tx.changes.rows):
        if table is card_states and (row["table_id"], row["kind"], row["id"]) == key:
            state: S = _get_codec(state_type).from_row(row)
            return state
    if _is_batch_loaded(tx, table_id, state_type):
        return next(iter(await list_states(tx, table_id, state_type, [state_id])), None)
    result = await tx.batch.execute_statement(_STATE_QUERY, dict(zip(_KEY_NAMES, key, strict=True)))
    return next(map(_get_codec(state_type).from_row, result.mappings()), None)


async def list_states[S: CardState](
    tx: Transaction, table_id: int, state_type: type[S], state_ids: Collection[int] | None = None
) -> list[S]:
    """Return the table's states of `state_type`, or only those among `state_ids`."""
    if _is_batch_loaded(tx, table_id, state_type):
        rows = await tx.fetch_scope_rows(_build_kind_query(state_type.KIND))
        return [
            _decode_state(state_type, state_id, body)
            for row_table_id, state_id, body in rows
            if row_table_id == table_id and (state_ids is None or state_id in state_ids)
        ]
    conditions = [] if state_ids is None else [_columns.id.in_(state_ids)]
    return await _fetch_states(tx, table_id, state_type, *conditions)


async def list_owned_states[S: CardState](
    tx: Transaction, table_id: int, state_type: type[S], owner_id: int
) -> list[S]:
    return await _fetch_states(tx, table_id, state_type, _columns.owner_id == owner_id)


async def list_states_expiring_after[S: CardState](
    tx: Transaction, table_id: int, state_type: type[S], min_expires_at: datetime
) -> list[S]:
    expires_later = _columns.expires_at > to_unix_seconds(min_expires_at)
    return await _fetch_states(tx, table_id, state_type, expires_later)


async def rewrite_states[S: CardState](
    tx: Transaction,
    table_id: int,
    referenced_ids: Collection[int],
    state_type: type[S],
    rewrite: Callable[[S], S | None],
) -> None:
    """Apply `rewrite` to each state that contains one of `referenced_ids`. None deletes it."""
    codec = _get_codec(state_type)
    query = sa.select(card_states).where(
        _columns.table_id == table_id, _columns.kind == state_type.KIND
    )
    # One query per id, because SQLite limits the depth of an OR expression.
    rows_by_id = {
        row["id"]: row
        for referenced_id in referenced_ids
        for row in await tx.fetch_rows(query.where(_columns.body.contains(str(referenced_id))))
    }
    for state in map(codec.from_row, rows_by_id.values()):
        if (new_state := rewrite(state)) is None:
            delete_state(tx, table_id, state)
        else:
            update = card_states.update().values(body=codec.to_row(new_state)["body"])
            tx.defer_statement(update.where(*_build_key_conditions(table_id, state_type, state.id)))


def delete_state(tx: Transaction, table_id: int, state: CardState) -> None:
    tx.defer_statement(
        card_states.delete().where(*_build_key_conditions(table_id, type(state), state.id))
    )


def delete_states_of_kinds(tx: Transaction, table_id: int, kinds: Collection[str]) -> None:
    conditions = (_columns.table_id == table_id, _columns.kind.in_(kinds))
    tx.defer_statement(card_states.delete().where(*conditions))


async def _fetch_states[S: CardState](
    tx: Transaction, table_id: int, state_type: type[S], *conditions: sa.ColumnElement[bool]
) -> list[S]:
    query = sa.select(card_states).where(
        _columns.table_id == table_id, _columns.kind == state_type.KIND, *conditions
    )
    return list(map(_get_codec(state_type).from_row, await tx.fetch_rows(query)))


def _build_key_conditions(
    table_id: int, state_type: type[CardState], state_id: int
) -> list[sa.ColumnElement[bool]]:
    return [
        _columns.table_id == table_id,
        _columns.kind == state_type.KIND,
        _columns.id == state_id,
    ]


def _is_batch_loaded(tx: Transaction, table_id: int, state_type: type[CardState]) -> bool:
    return getattr(state_type, "IS_BATCH_LOADED", False) and any(
        table.id == table_id for table in tx.tables
    )


@cache
def _build_kind_query(kind: str) -> ScopeQuery:
    return build_scope_query(
        sa.select(_columns.table_id, _columns.id, _columns.body).where(_columns.kind == kind),
        is_outdated_by=lambda changes: any(
            table is card_states and row["kind"] == kind for table, row in changes.rows
        ),
    )


@lru_cache(maxsize=64)
def _decode_state(state_type: type, state_id: int, body: str) -> Any:  # noqa: ANN401
    """Decode `body`. An unchanged state returns the cached object."""
    return _get_codec(state_type).from_row({"id": state_id, "body": body})


@cache
def _get_codec(state_type: type) -> Codec[Any]:
    return Codec(state_type, card_states)
