"""Erase a user's data in every server. Each step is a small, idempotent write."""

from copy import replace
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from bot.application.caller import Caller
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction
from bot.features.characters.sheets.service import erased_count
from bot.features.participants.state import Fight
from bot.features.privacy.service.request_cards import list_request_messages
from bot.features.privacy.service.shared_states import remove_user_entries
from bot.features.tables.service.deletion import finish_deletion
from rules.character.model import Character
from rules.creation.replacement import needs_restart_to_replace
from rules.privacy import anonymization
from rules.table.model import Event, Table
from storage.batch import JobScope
from storage.codecs import to_unix_seconds
from storage.queries import characters, events, jobs, personal_data, portraits
from storage.queries.jobs import TableJob
from storage.schema import JobKind
from storage.store import Store
from storage.transaction import Transaction


@dataclass(frozen=True, slots=True)
class ErasureNotice:
    """The facts of an erasure that one table's cards and GMs must reflect."""

    table: Table
    retained_characters: tuple[Character, ...]
    """Rolled or played. Their dice and player ID stay until `delete_retained_characters` runs."""
    job: TableJob
    channel_ids: list[int]

    @property
    def needs_delivery(self) -> bool:
        return bool(self.retained_characters or self.job.was_gm)


@read_transaction
async def get_current_table_id(context: TableContext) -> int:
    return context.table.id


async def list_user_tables(caller: Caller) -> list[Table]:
    """Return every table of each scope that stores data about the caller."""
    store = caller.app.store
    find_scope_ids = partial(
        personal_data.list_scope_ids, user_id=caller.user_id, shared_kind=Fight.KIND
    )
    tables: list[Table] = []
    for scope_id in await store.read_unbatched(JobScope(caller.scope_id), find_scope_ids):
        tables += await store.run_read_job(JobScope(scope_id), _get_tables)
    return tables


async def erase_user_data(caller: Caller) -> list[ErasureNotice]:
    """Record a job at each table and erase all but the logs, which reads mask from then on.

    Return a notice for each table that remains. Call `erase_user_logs` afterwards.
    """
    store, tables, notices = caller.app.store, await list_user_tables(caller), []

    async def record_jobs(tx: Transaction) -> None:
        jobs.add_erasure_jobs(tx, [table.id for table in tables], caller.user_id, caller.created_at)

    await store.run_write_job(JobScope(caller.scope_id), record_jobs)
    caller.change_number = next(caller.app.change_counter)
    for table in tables:
        notice = await _erase_records(
            store, table.scope_id, table.id, caller.user_id, caller.created_at
        )
        caller.change_number = next(caller.app.change_counter)
        if notice:
            notices.append(notice)
    return notices


async def erase_user_logs(caller: Caller) -> None:
    """Finish every erasure job of the caller."""
    store = caller.app.store
    for scope_id, job in await store.read_unbatched(JobScope(caller.scope_id), jobs.list_all_jobs):
        if (job.kind, job.subject_id) == (JobKind.ERASURE, caller.user_id):
            if job.character_ids is None:
                await resume_records_erasure(store, scope_id, job)
            await erase_table_logs(store, scope_id, job)


async def resume_records_erasure(
    store: Store, scope_id: int, job: TableJob
) -> ErasureNotice | None:
    """Erase the records of the interrupted `job` if they remain, and return its notice."""

    async def load_notice(tx: Transaction) -> ErasureNotice | None:
        table = next((table for table in tx.tables if table.id == job.table_id), None)
        user_characters = await characters.list_by_player(tx, job.table_id, job.subject_id)
        tombstones = tuple(character for character in user_characters if character.is_erased)
        return _build_notice(tx, table, job, tombstones) if table else None

    if job.character_ids is not None:
        return await store.run_read_job(JobScope(scope_id), load_notice)
    erased_at = datetime.fromtimestamp(job.updated_at, UTC)
    return await _erase_records(store, scope_id, job.table_id, job.subject_id, erased_at)


async def erase_table_logs(store: Store, scope_id: int, job: TableJob) -> None:
    """Anonymize the log entries of `job`, and then delete it."""
    await store.write_until_done(
        JobScope(scope_id), partial(_erase_log_batch, job.table_id, job.subject_id)
    )


async def delete_retained_characters(store: Store, notice: ErasureNotice) -> None:
    """Delete what was retained until `notice` was delivered, so that it is not sent again."""
    table_id = notice.table.id

    async def delete_characters(tx: Transaction) -> None:
        job = await jobs.get_job(tx, table_id, JobKind.ERASURE, notice.job.subject_id)
        if job and job.was_gm:
            jobs.save_job(tx, replace(job, was_gm=False))
        personal_data.delete_characters(
            tx, table_id, [character.id for character in notice.retained_characters]
        )

    await store.run_write_job(JobScope(notice.table.scope_id), delete_characters)


async def _get_tables(tx: Transaction) -> list[Table]:
    return tx.tables


async def _erase_log_batch(table_id: int, user_id: int, tx: Transaction) -> bool:
    """Anonymize one batch of log entries. Return True if the job cannot advance any further."""
    job = await jobs.get_job(tx, table_id, JobKind.ERASURE, user_id)
    if job is None or job.character_ids is None:
        return True
    if (
        await personal_data.rewrite_player_rolls(
            tx, table_id, user_id, anonymization.anonymize_roll
        )
        or await personal_data.rewrite_character_rolls(
            tx, job.character_ids, anonymization.anonymize_roll_character
        )
        or await personal_data.delete_character_events(tx, job.character_ids)
        or await personal_data.rewrite_actor_events(
            tx, table_id, user_id, anonymization.anonymize_event
        )
    ):
        return False
    jobs.delete_job(tx, job)
    return True


async def _erase_records(
    store: Store, scope_id: int, table_id: int, user_id: int, erased_at: datetime
) -> ErasureNotice | None:
    if scope_id == user_id:
        await _delete_personal_table(store, user_id, erased_at)
        return None
    scope = JobScope(scope_id)
    orphaned_ids = await store.read_unbatched(
        scope,
        partial(personal_data.list_orphaned_character_ids, table_id=table_id, user_id=user_id),
    )
    return await store.run_write_job(
        scope, partial(_erase_table_records, table_id, user_id, erased_at, orphaned_ids)
    )


async def _delete_personal_table(store: Store, user_id: int, erased_at: datetime) -> None:
    job = TableJob(user_id, JobKind.DELETION, user_id, to_unix_seconds(erased_at))

    async def record_job(tx: Transaction) -> None:
        if await jobs.get_job(tx, user_id, JobKind.ERASURE, user_id):
            jobs.save_job(tx, job)

    await store.run_write_job(JobScope(user_id), record_job)
    await finish_deletion(store, user_id, job)


async def _erase_table_records(
    table_id: int, user_id: int, erased_at: datetime, orphaned_ids: list[int], tx: Transaction
) -> ErasureNotice | None:
    """Erase everything but the log entries, and store the character IDs that locate those.

    Return None if the table no longer exists, or if an import must end first.
    """
    table = next((table for table in tx.tables if table.id == table_id), None)
    job = await jobs.get_job(tx, table_id, JobKind.ERASURE, user_id)
    if table is None or job is None or JobKind.IMPORT in tx.get_job_kinds(table_id):
        return None
    user_characters = await characters.list_by_player(tx, table_id, user_id)
    character_ids = {character.id for character in user_characters}.union(
        orphaned_ids, job.character_ids or ()
    )
    was_gm = user_id in table.settings.gm_users
    job = replace(
        job,
        character_ids=tuple(character_ids),
        was_gm=was_gm or job.was_gm,
        request_messages=(*job.request_messages, *list_request_messages(user_characters)),
    )
    jobs.save_job(tx, job)
    for character in await personal_data.list_characters_ruled_on_by(tx, table_id, user_id):
        tx.save_character(anonymization.anonymize_gm_rulings(character, user_id))
    personal_data.delete_owned_states(tx, table_id, user_id)
    await remove_user_entries(tx, table_id, user_id, character_ids)
    retained_characters = tuple(filter(needs_restart_to_replace, user_characters))
    other_ids = [other.id for other in user_characters if other not in retained_characters]
    personal_data.delete_characters(tx, table_id, other_ids)
    for character in retained_characters:
        tx.save_character(anonymization.build_tombstone(character))
        portraits.delete_portrait(tx, character.id)
    if newly_erased := [character for character in retained_characters if not character.is_erased]:
        await erased_count.increment_erased_count(tx, table_id, newly_erased, erased_at)
        adjective = anonymization.describe_erased_characters(newly_erased)
        table = _record_anonymous_event(
            tx, erased_at, table, f"erased their data, and a {adjective} character went with it"
        )
    if was_gm:
        table = replace(
            table, settings=anonymization.remove_gm_from_settings(table.settings, user_id)
        )
        table = _record_anonymous_event(
            tx, erased_at, table, "erased their data, and is no longer a named GM"
        )
    return _build_notice(tx, table, job, retained_characters)


def _build_notice(
    tx: Transaction, table: Table, job: TableJob, retained_characters: tuple[Character, ...]
) -> ErasureNotice:
    channel_ids = anonymization.list_notice_channels(table, tx.tables, retained_characters)
    return ErasureNotice(table, retained_characters, job, channel_ids)


def _record_anonymous_event(tx: Transaction, erased_at: datetime, table: Table, text: str) -> Table:
    """Record an event with no actor. `record_event` would store the caller's ID."""
    table = replace(table, event_count=table.event_count + 1)
    events.add_event(tx, Event(table.id, table.event_count, None, None, erased_at, text))
    tx.save_table(table)
    return table
