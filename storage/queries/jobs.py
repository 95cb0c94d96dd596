"""Queries for table jobs: changes that span several transactions and must survive a restart."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from rules.character.request import MessageReference
from rules.privacy import anonymization
from rules.rolls.model import Roll
from rules.table.model import Event
from storage.codecs import EVENT_CODEC, Codec, to_unix_seconds
from storage.schema import JobKind, events, jobs, tables
from storage.transaction import Transaction

_columns = jobs.c


@dataclass(frozen=True, slots=True)
class TableJob:
    table_id: int
    kind: JobKind
    subject_id: int
    """The user of an erasure, or the id of the interaction that started any other job."""
    updated_at: int
    """Unix seconds. A job that stops updating this value is resumed by the scheduler."""
    character_ids: tuple[int, ...] | None = None
    """The erased characters, which log entries still reference. None until they are erased."""
    is_cancelled: bool = False
    """Whether an import is being rolled back."""
    was_gm: bool = False
    """Whether the erased user was a named GM, until the notice that says so is delivered."""
    request_messages: tuple[MessageReference, ...] = ()
    """The request cards and ruling notifications of the erased characters."""


_CODEC = Codec(TableJob, jobs)


def save_job(tx: Transaction, job: TableJob) -> None:
    tx.save_row(jobs, _CODEC.to_row(job))


def delete_job(tx: Transaction, job: TableJob) -> None:
    tx.defer_statement(
        jobs.delete().where(*_build_key_conditions(job.table_id, job.kind, job.subject_id))
    )


async def get_job(
    tx: Transaction, table_id: int, kind: JobKind, subject_id: int
) -> TableJob | None:
    query = jobs.select().where(*_build_key_conditions(table_id, kind, subject_id))
    return next(map(_CODEC.from_row, await tx.fetch_rows(query)), None)


def add_erasure_jobs(
    tx: Transaction, table_ids: Collection[int], user_id: int, now: datetime
) -> None:
    """Record an erasure of `user_id` at each of `table_ids`, which may be in any scope."""
    row = _CODEC.to_row(TableJob(0, JobKind.ERASURE, user_id, to_unix_seconds(now)))
    values = [
        tables.c.id if column.name == "table_id" else sa.literal(row[column.name], column.type)
        for column in _columns
    ]
    is_recorded = sa.exists().where(*_build_key_conditions(tables.c.id, JobKind.ERASURE, user_id))
    query = sa.select(*values).where(tables.c.id.in_(table_ids), ~is_recorded)
    tx.defer_statement(jobs.insert().from_select(_columns.keys(), query))


async def list_erasures(tx: Transaction, table_id: int) -> list[TableJob]:
    """Return the table's unfinished erasures. This runs no query if there are none."""
    if JobKind.ERASURE not in tx.get_job_kinds(table_id):
        return []
    query = jobs.select().where(_columns.table_id == table_id, _columns.kind == JobKind.ERASURE)
    return [_CODEC.from_row(row) for row in await tx.fetch_rows(query)]


def mask_roll(roll: Roll, erasures: Iterable[TableJob]) -> Roll:
    """Return `roll` as it will be stored once `erasures` have finished."""
    for job in erasures:
        if roll.player_id == job.subject_id:
            roll = anonymization.anonymize_roll(roll)
        elif roll.character_id in (job.character_ids or ()):
            roll = anonymization.anonymize_roll_character(roll)
    return roll


async def fetch_masked_events(
    tx: Transaction, table_id: int, query: sa.Select[*tuple[Any, ...]]
) -> list[Event]:
    """Return the events of `query` as they will be stored once pending erasures have finished."""
    erasures = await list_erasures(tx, table_id)
    user_ids = {job.subject_id for job in erasures}
    if erased_ids := [erased_id for job in erasures for erased_id in job.character_ids or ()]:
        character_id = events.c.character_id
        query = query.where(character_id.is_(None) | character_id.not_in(erased_ids))
    return [
        anonymization.anonymize_event(event) if event.actor_id in user_ids else event
        for event in map(EVENT_CODEC.from_row, await tx.fetch_rows(query))
    ]


async def list_all_jobs(tx: Transaction) -> list[tuple[int, TableJob]]:
    """Return the scope id and the job for each job in the database, with erasures last."""
    query = sa.select(tables.c.scope_id, jobs).join_from(jobs, tables)
    rows = await tx.fetch_rows(query.order_by(_columns.kind == JobKind.ERASURE))
    return [(row["scope_id"], _CODEC.from_row(row)) for row in rows]


def _build_key_conditions(
    table_id: int | sa.ColumnElement[int], kind: JobKind, subject_id: int
) -> list[sa.ColumnElement[bool]]:
    return [_columns.table_id == table_id, _columns.kind == kind, _columns.subject_id == subject_id]
