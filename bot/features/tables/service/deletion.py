"""Delete a table and all of its data."""

from contextlib import suppress

from bot.application.authorization import require_gm
from bot.application.caller import Caller
from bot.application.errors import NotFoundError
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.tables.state import TableDeletionTarget
from rules.character.model import CharacterStatus
from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.table.model import Table
from storage.batch import JobScope
from storage.codecs import to_unix_seconds
from storage.errors import DatabaseUnavailableError
from storage.queries import characters, jobs, periods, tables
from storage.queries.jobs import TableJob
from storage.schema import JobKind
from storage.store import Store
from storage.transaction import Transaction


@read_transaction
async def get_deletion_summary(context: TableContext) -> tuple[Table, int]:
    """Return the current table and its character count."""
    require_gm(context, "delete the table")
    if all(table.id != context.table.id for table in context.tx.tables):
        raise UserError("This table holds nothing yet, so there is nothing to delete.")
    counted_statuses = (CharacterStatus.DRAFT, CharacterStatus.LIVING, CharacterStatus.RETIRED)
    return context.table, await characters.count_by_status(
        context.tx, context.table.id, *counted_statuses
    )


@read_transaction
async def get_target_table(context: TableContext, target: TableDeletionTarget) -> Table:
    return await _select_target_table(context, target)


async def delete_table(
    caller: Caller, target: TableDeletionTarget, confirmation_name: str
) -> Table:
    table, job = await _begin_deletion(caller, target, confirmation_name)
    with suppress(DatabaseUnavailableError):  # The scheduler resumes `job`.
        await finish_deletion(caller.app.store, caller.scope_id, job)
    return table


@deduplicated_write
async def _begin_deletion(
    context: TableContext, target: TableDeletionTarget, confirmation_name: str
) -> tuple[Table, TableJob]:
    """Hide the table and record its deletion, if `confirmation_name` matches its name."""
    table, caller = await _select_target_table(context, target), context.caller
    if normalize_name(confirmation_name) != normalize_name(table.settings.name):
        raise UserError(f"Nothing was deleted. To go ahead, type “{table.settings.name}”.")
    job = TableJob(
        table.id, JobKind.DELETION, caller.interaction_id, to_unix_seconds(caller.created_at)
    )
    jobs.save_job(context.tx, job)
    return table, job


async def finish_deletion(store: Store, scope_id: int, job: TableJob) -> None:
    """Delete the rows of the table of `job` in batches. The last batch also deletes `job`."""

    async def delete_batch(tx: Transaction) -> bool:
        # If another process finished `job`, a new default table may have the same id.
        if await jobs.get_job(tx, job.table_id, job.kind, job.subject_id) is None:
            return True
        return await tables.delete_table_incrementally(tx, job.table_id)

    await store.write_until_done(JobScope(scope_id), delete_batch)


async def _select_target_table(context: TableContext, target: TableDeletionTarget) -> Table:
    context.select_table(target.table_id, "question")
    require_gm(context, "delete the table")
    # A reveal may have ended the period since the card was rendered.
    all_periods = await periods.list_in_range(
        context.tx, context.table, 1, context.table.period.number
    )
    if all(period.fingerprint != target.fingerprint for period in all_periods):
        raise NotFoundError("question")
    return context.table
