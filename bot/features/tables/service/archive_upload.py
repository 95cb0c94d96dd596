"""Collect the parts of an uploaded table archive as card states, until a GM confirms the import."""

from collections.abc import Iterable
from contextlib import suppress
from copy import replace
from hashlib import sha256

from bot.application.authorization import require_gm
from bot.application.caller import Caller
from bot.application.card_state import ONE_DAY, save_card_state
from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import idempotent_write, read_transaction
from bot.features.tables.state import ArchiveFile, ImportSummary, PendingImport
from bot.workers.archive_writing import upgrade_archive
from rules.common.errors import UserError
from rules.formats import archive_unpacking
from rules.formats.archive_unpacking import ArchiveHeader, PackedFile
from storage.batch import JobScope
from storage.errors import DatabaseUnavailableError
from storage.queries import card_states, table_import
from storage.store import Store
from storage.transaction import Transaction

JOB_TIMEOUT_SECONDS = 120
_MAX_WRITE_BYTES = 300_000
_DELETE_BATCH_SIZE = 10
_MAX_UPGRADE_BYTES = 100_000_000
"""A version 1 archive is converted in one job, within a worker's memory limit."""


async def require_empty_table(context: TableContext) -> None:
    require_gm(context, "import a table")
    table = context.table
    if table.period.next_roll_number > 1 or await table_import.has_characters(context.tx, table.id):
        raise UserError(
            "This table already has characters or rolls, and an import needs an empty one."
            " Make one with /table create in another channel, or empty this one with /table delete."
        )


async def load_pending_import(context: TableContext, revision: int | None = None) -> PendingImport:
    """Return the table's upload, which must be at `revision` if that is given."""
    await require_empty_table(context)
    table_id = context.table.id
    pending = await card_states.get_state(context.tx, table_id, PendingImport, table_id)
    if revision is not None and (pending is None or pending.revision != revision):
        raise NotFoundError("upload")
    return pending or PendingImport(table_id)


get_pending_import = read_transaction(load_pending_import)


async def add_part(caller: Caller, data: bytes, part_number: int | None) -> PendingImport:
    """Store the files of the ZIP `data`. The first part of another export restarts the upload."""
    known_version = (await get_pending_import(caller)).version
    header, files = await caller.app.workers.run_job_with_timeout(
        JOB_TIMEOUT_SECONDS, archive_unpacking.unpack_part, data, known_version
    )
    pending = await _register_part(caller, header, part_number)
    return await _save_files(caller, pending, files)


async def upgrade_released_archive(caller: Caller, pending: PendingImport) -> PendingImport | None:
    """Add the record files of a version 1 archive. Return None if it lacks a part."""
    if set(pending.part_numbers) != set(range(1, len(pending.part_numbers) + 1)):
        return None
    files, total_bytes = [], 0
    for path in pending.file_sizes:
        if not path.startswith("records/"):
            files.append(await read_file(caller.app.store, caller.scope_id, pending.id, path))
            total_bytes += len(files[-1].content)
            if total_bytes > _MAX_UPGRADE_BYTES:
                raise UserError("That version 1 archive is too large. Upgrade its host and export.")
    upgraded = await caller.app.workers.run_job_with_timeout(
        JOB_TIMEOUT_SECONDS, upgrade_archive, files
    )
    if upgraded is None:
        return None
    return replace(await _save_files(caller, pending, upgraded.files), notes=tuple(upgraded.notes))


async def read_file(store: Store, scope_id: int, table_id: int, path: str) -> PackedFile:
    state = await store.run_read_job(
        JobScope(scope_id),
        lambda tx: card_states.get_state(tx, table_id, ArchiveFile, _get_file_id(path)),
    )
    if state is None:
        raise UserError("That upload has expired or was replaced. Send its files again.")
    return PackedFile(path, state.size_bytes, state.content)


@idempotent_write
async def save_summary(
    context: TableContext, pending: PendingImport, summary: ImportSummary
) -> PendingImport:
    await load_pending_import(context, pending.revision)
    return _save_pending_import(context, replace(pending, summary=summary))


async def discard_upload(caller: Caller, table_id: int, revision: int) -> None:
    """Delete the upload at `table_id`, unless a later one has replaced `revision`."""
    await _delete_pending_import(caller, table_id, revision)
    await delete_orphaned_files(caller, table_id)


async def delete_orphaned_files(caller: Caller, table_id: int) -> None:
    """Delete the files of an upload that has ended. If this is interrupted, they expire."""

    async def delete_batch(tx: Transaction) -> bool:
        if await card_states.get_state(tx, table_id, PendingImport, table_id):
            return True
        return await table_import.delete_state_batch(
            tx, table_id, ArchiveFile.KIND, _DELETE_BATCH_SIZE
        )

    with suppress(DatabaseUnavailableError):
        await caller.app.store.write_until_done(JobScope(caller.scope_id), delete_batch)


@idempotent_write
async def _delete_pending_import(context: TableContext, table_id: int, revision: int) -> None:
    context.select_table(table_id, "upload")
    require_gm(context, "import a table")
    pending = await card_states.get_state(context.tx, table_id, PendingImport, table_id)
    if pending and pending.revision == revision:
        card_states.delete_state(context.tx, table_id, pending)


async def _register_part(
    caller: Caller, header: ArchiveHeader | None, part_number: int | None
) -> PendingImport:
    pending = await get_pending_import(caller)
    if header and pending.header_digest not in (None, header.digest):
        await discard_upload(caller, pending.id, pending.revision)
    return await _start_revision(caller, header, part_number)


@idempotent_write
async def _start_revision(
    context: TableContext, header: ArchiveHeader | None, part_number: int | None
) -> PendingImport:
    pending = replace(await load_pending_import(context), revision=context.caller.interaction_id)
    if header:
        pending = replace(pending, version=header.version, header_digest=header.digest)
    if part_number:
        pending = replace(pending, part_numbers=tuple(sorted({*pending.part_numbers, part_number})))
    return _save_pending_import(context, pending)


async def _save_files(
    caller: Caller, pending: PendingImport, files: list[PackedFile]
) -> PendingImport:
    file_sizes = pending.file_sizes | {file.path: file.size_bytes for file in files}
    archive_unpacking.require_unpacked_size_within_limit(sum(file_sizes.values()), len(file_sizes))
    batch: list[PackedFile] = []
    for file in files:
        batch.append(file)
        if sum(len(batch_file.content) for batch_file in batch) > _MAX_WRITE_BYTES:
            await _save_file_batch(caller, pending, batch)
            batch = []
    if files:
        pending = replace(pending, file_sizes=file_sizes, summary=None)
        await _save_file_batch(caller, pending, batch)
    return pending


@idempotent_write
async def _save_file_batch(
    context: TableContext, pending: PendingImport, files: Iterable[PackedFile]
) -> None:
    await load_pending_import(context, pending.revision)
    for file in files:
        state = ArchiveFile(_get_file_id(file.path), file.size_bytes, file.content)
        save_card_state(context, state, context.user_id, ONE_DAY)
    _save_pending_import(context, replace(pending, summary=None))


def _save_pending_import(context: TableContext, pending: PendingImport) -> PendingImport:
    save_card_state(context, pending, context.user_id, ONE_DAY)
    return pending


def _get_file_id(path: str) -> int:
    return int.from_bytes(sha256(path.encode()).digest()[:7])
