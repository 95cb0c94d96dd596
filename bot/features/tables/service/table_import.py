"""Preview a table archive, and import it completely or not at all.

An import job locks the table while rows are staged. A job that does not commit is rolled back.
"""

import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from copy import replace
from functools import partial

from bot.application.caller import Caller
from bot.application.table_context import TableContext
from bot.application.table_factory import generate_seed
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.fairness.state import PendingReveal
from bot.features.tables.service import archive_upload
from bot.features.tables.service.archive_reader import ArchiveReader
from bot.features.tables.state import ImportSummary, PendingImport
from bot.workers.archive_reading import parse_manifest
from rules.common.errors import UserError
from rules.common.text import format_count, normalize_name
from rules.formats.archive_layout import MANIFEST_PATH, Manifest
from rules.rolls.hash_chain import Period
from rules.table.model import Event, Table
from storage.batch import JobScope
from storage.errors import DatabaseUnavailableError
from storage.queries import card_states, events, jobs, table_import
from storage.queries.jobs import TableJob
from storage.schema import JobKind
from storage.store import Store
from storage.transaction import Transaction


async def add_archive_part(caller: Caller, data: bytes, part_number: int | None) -> PendingImport:
    """Store one part. Once none is missing, validate the archive and set `summary`."""
    pending = await archive_upload.add_part(caller, data, part_number)
    if pending.summary or pending.version is None:
        return pending
    try:
        return await _validate_if_complete(caller, pending)
    except UserError:
        await archive_upload.discard_upload(caller, pending.id, pending.revision)
        raise


async def _validate_if_complete(caller: Caller, pending: PendingImport) -> PendingImport:
    if pending.version == 1:
        if (upgraded := await archive_upload.upgrade_released_archive(caller, pending)) is None:
            return pending
        pending = upgraded
    if MANIFEST_PATH not in pending.file_sizes:
        return pending
    manifest = await _read_manifest(caller, pending.id)
    for name in manifest.page_counts:
        if not pending.file_sizes.keys() >= set(manifest.list_page_paths(name)):
            return pending
    reader = ArchiveReader(caller, await _get_table(caller), manifest)
    async for _ in reader.iter_pages():
        pass
    return await archive_upload.save_summary(caller, pending, reader.summary)


async def import_table(caller: Caller, table_id: int, revision: int) -> tuple[Table, ImportSummary]:
    store, scope = caller.app.store, JobScope(caller.scope_id)
    table, job = await _begin_import(caller, table_id, revision)
    try:
        reader = ArchiveReader(caller, table, await _read_manifest(caller, table.id))
        async with aclosing(reader.iter_pages()) as pages:
            async for sql_table, rows in pages:
                stage_page = partial(table_import.stage_rows, sql_table=sql_table, rows=rows)
                await store.run_write_job(scope, partial(_advance_job, job, stage_page))
        imported_table = await store.run_write_job(
            scope, partial(_commit_import, caller, job, reader)
        )
    except Exception:
        caller.change_number = 0
        with suppress(DatabaseUnavailableError):  # The scheduler rolls back instead.
            await roll_back_import(store, caller.scope_id, job)
        raise
    await archive_upload.delete_orphaned_files(caller, table.id)
    return imported_table, reader.summary


async def roll_back_import(store: Store, scope_id: int, job: TableJob) -> None:
    """Cancel `job`, which another process may still be running, and delete its staged rows."""

    async def roll_back_batch(tx: Transaction) -> bool:
        if await jobs.get_job(tx, job.table_id, job.kind, job.subject_id) is None:
            return True
        jobs.save_job(tx, replace(job, is_cancelled=True))
        if is_done := await table_import.roll_back_incrementally(tx, job.table_id):
            jobs.delete_job(tx, job)
        return is_done

    await store.write_until_done(JobScope(scope_id), roll_back_batch)


@read_transaction
async def _get_table(context: TableContext) -> Table:
    return context.table


async def _read_manifest(caller: Caller, table_id: int) -> Manifest:
    app = caller.app
    file = await archive_upload.read_file(app.store, caller.scope_id, table_id, MANIFEST_PATH)
    return await app.workers.run_job(parse_manifest, file)


@deduplicated_write
async def _begin_import(
    context: TableContext, table_id: int, revision: int
) -> tuple[Table, TableJob]:
    context.select_table(table_id, "upload")
    await archive_upload.load_pending_import(context, revision)
    job = TableJob(table_id, JobKind.IMPORT, context.caller.interaction_id, int(time.time()))
    jobs.save_job(context.tx, job)
    table_import.begin_staging(context.tx, table_id)
    return context.table, job


async def _require_running_job(tx: Transaction, job: TableJob) -> None:
    stored_job = await jobs.get_job(tx, job.table_id, job.kind, job.subject_id)
    if stored_job is None or stored_job.is_cancelled:
        raise UserError("The import was interrupted, so nothing was imported. Press Import again.")


async def _advance_job(
    job: TableJob, stage_page: Callable[[Transaction], None], tx: Transaction
) -> None:
    await _require_running_job(tx, job)
    stage_page(tx)
    jobs.save_job(tx, replace(job, updated_at=int(time.time())))


async def _commit_import(
    caller: Caller, job: TableJob, reader: ArchiveReader, tx: Transaction
) -> Table:
    await _require_running_job(tx, job)
    target = next(table for table in tx.tables if table.id == job.table_id)
    summary, periods = reader.summary, reader.ended_periods
    other_names = {normalize_name(table.settings.name) for table in tx.tables if table != target}
    table = replace(
        _merge_settings(
            reader.table, target, keeps_name=normalize_name(summary.name) in other_names
        ),
        period=Period.from_secret_seed(len(periods) + 1, generate_seed(), summary.roll_count + 1),
        event_count=reader.table.event_count + target.event_count + 1,
    )
    tx.save_table(table)
    text = (
        f"imported {summary.name}, with {format_count(summary.character_count, 'character')}"
        f" and {format_count(summary.roll_count, 'roll')}"
    )
    event = Event(table.id, table.event_count, None, caller.user_id, caller.created_at, text)
    events.add_event(tx, event)
    table_import.commit_staging(tx, table.id, reader.table.event_count, periods)
    card_states.delete_states_of_kinds(tx, table.id, [PendingReveal.KIND, PendingImport.KIND])
    jobs.delete_job(tx, job)
    return table


def _merge_settings(imported: Table, target: Table, *, keeps_name: bool) -> Table:
    """Return `imported` with the GMs, roles and channels of `target`."""
    own_settings = target.settings
    settings = replace(
        imported.settings,
        name=own_settings.name if keeps_name else imported.settings.name,
        channels=own_settings.channels,
        gm_users=own_settings.gm_users,
        gm_roles=own_settings.gm_roles,
        house=replace(
            imported.house_rules,
            player_role=target.house_rules.player_role,
            request_channel=target.house_rules.request_channel,
        ),
        revision=max(own_settings.revision, imported.settings.revision) + 1,
        is_imported=True,
    )
    return replace(imported, settings=settings)
