"""Export all of a table's data that its GMs may see."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
from typing import Any

from bot.application.caller import Caller
from bot.application.table_context import TableContext
from bot.application.transactions import read_transaction, unbatched_read
from bot.features.fairness.service import roll_export as roll_export_service
from bot.features.tables.service.archive_reader import PRIVATE_STATE_KINDS
from bot.features.tables.service.record_export import authorize_export, generate_record_entries
from rules.formats import table_archive
from rules.formats.table_archive import ArchiveEntry
from rules.table.model import Table
from storage.queries import archive
from storage.transaction import Transaction

type _PageReader = Callable[[Transaction, int, Any], Awaitable[list[Any]]]

_ARCHIVE_SECTIONS: tuple[tuple[_PageReader, Callable[[list[Any]], list[ArchiveEntry]]], ...] = (
    (archive.get_character_page, table_archive.serialize_characters),
    (archive.get_event_page, table_archive.serialize_events),
    (archive.get_hidden_roll_page, table_archive.serialize_hidden_rolls),
    (
        partial(archive.get_card_state_page, excluded_kinds=PRIVATE_STATE_KINDS),
        table_archive.serialize_card_states,
    ),
)


@read_transaction
async def get_table_to_export(context: TableContext, table_id: int | None) -> Table:
    authorize_export(context, table_id or context.table.id)
    return context.table


async def generate_archive_entries(
    caller: Caller, table: Table, max_bytes: int
) -> AsyncGenerator[ArchiveEntry]:
    """Yield the archive's files.

    Rows are read in pages and serialized by a worker, so that a large table does not block other
    commands.
    """
    for entry in table_archive.serialize_table(table, caller.created_at):
        yield entry
    async for entry in generate_record_entries(caller, table):
        yield entry
    for read_page, serialize_page in _ARCHIVE_SECTIONS:
        last_row = None
        while page := await _read_section_page(caller, table.id, read_page, last_row):
            for entry in await caller.app.workers.run_job(serialize_page, page):
                yield entry
            last_row = page[-1]
    export_range = await roll_export_service.get_export_range(caller, table.id)
    if export_range.roll_numbers:
        async for file in roll_export_service.generate_log_files(caller, export_range, max_bytes):
            yield ArchiveEntry(file.name, file.data)


@unbatched_read
async def _read_section_page(
    context: TableContext, table_id: int, read_page: _PageReader, last_row: object
) -> list[Any]:
    authorize_export(context, table_id)
    return await read_page(context.tx, table_id, last_row)
