"""Export a table's stored rows as the `records/` files that an import reads."""

from collections import Counter
from collections.abc import AsyncGenerator
from copy import replace
from typing import Any

import sqlalchemy as sa

from bot.application.authorization import require_gm
from bot.application.caller import Caller
from bot.application.table_context import TableContext
from bot.application.transactions import unbatched_read
from bot.features.tables.service.archive_reader import PRIVATE_STATE_KINDS
from bot.workers.archive_reading import select_table_fields
from bot.workers.archive_writing import serialize_manifest, serialize_rows
from rules.common.errors import UserError
from rules.formats import archive_layout as layout
from rules.formats.table_archive import ArchiveEntry
from rules.table.model import Table
from storage import codecs, schema
from storage.queries import archive
from storage.records import RECORD_TABLES, encode_record

type _Row = dict[str, Any]


def authorize_export(context: TableContext, table_id: int) -> None:
    context.select_table(table_id, "export")
    require_gm(context, "export the table")
    if schema.JobKind.ERASURE in context.tx.get_job_kinds(table_id):
        raise UserError("A member's data is being erased from this table. Try again in a minute.")


async def generate_record_entries(caller: Caller, table: Table) -> AsyncGenerator[ArchiveEntry]:
    """Yield the record files, without the rolls and events that are newer than `table`."""
    export_id, character_ids = caller.interaction_id, []
    page_counts: Counter[str] = Counter()
    # In reverse dependency order, so that a row added meanwhile never refers to a missing one.
    for sql_table in reversed(RECORD_TABLES):
        name = str(sql_table.name)
        async for rows in _generate_row_pages(caller, table, sql_table):
            if sql_table is schema.characters:
                character_ids += [row["id"] for row in rows]
            for page in await caller.app.workers.run_job(serialize_rows, name, export_id, rows):
                yield ArchiveEntry(layout.format_page_path(name, page_counts[name]), page)
                page_counts[name] += 1
    manifest = layout.Manifest.model_construct(
        export_id=export_id,
        table_id=table.id,
        table=select_table_fields(encode_record(codecs.encode_table(table))),
        character_ids=character_ids,
        page_counts=dict(page_counts),
    )
    yield ArchiveEntry(layout.MANIFEST_PATH, serialize_manifest(manifest))


async def _generate_row_pages(
    caller: Caller, table: Table, sql_table: sa.Table
) -> AsyncGenerator[list[_Row]]:
    last_row = None
    while rows := await _read_row_page(caller, table, sql_table, last_row):
        yield rows
        last_row = rows[-1]
    if sql_table is schema.revealed_periods and table.period.roll_count:
        # The open period's seeds would predict this table's next rolls.
        period = table.period
        unproven_period = replace(
            period, seed=b"", secret_seed=None, unproven_fingerprint=period.fingerprint
        )
        yield [codecs.encode_period(unproven_period)]


@unbatched_read
async def _read_row_page(
    context: TableContext, table: Table, sql_table: sa.Table, last_row: _Row | None
) -> list[_Row]:
    authorize_export(context, table.id)
    return await archive.get_row_page(context.tx, table, sql_table, last_row, PRIVATE_STATE_KINDS)
