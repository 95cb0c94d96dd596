"""Handlers for exporting a table as ZIP files."""

from functools import partial

from bot.application.errors import NotFoundError
from bot.application.zip_archives import build_zip_parts
from bot.features.fairness.handlers.reveal import handle_reveal_command
from bot.features.tables import routes
from bot.features.tables.cards.table_export import build_archive_part_card
from bot.features.tables.service import table_export as table_export_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from bot.ui.widgets.downloads import get_max_part_bytes, send_parts


async def export_table(context: InteractionContext, table_id: int | None = None) -> None:
    caller, max_part_bytes = context.caller, get_max_part_bytes(context)
    table = await table_export_service.get_table_to_export(caller, table_id)
    parts = build_zip_parts(
        table_export_service.generate_archive_entries(caller, table, max_part_bytes // 2),
        max_part_bytes,
    )
    await send_parts(context, parts, partial(build_archive_part_card, table))


@handle_component(routes.EXPORT_TABLE)
async def handle_export_button(context: InteractionContext, table_id: int) -> None:
    await export_table(context, table_id)


@handle_component(routes.REVEAL_AND_EXPORT)
async def reveal_and_export(context: InteractionContext, table_id: int, period_number: int) -> None:
    table = await table_export_service.get_table_to_export(context.caller, None)
    if table.id != table_id:
        raise NotFoundError("export")
    if table.period.number == period_number:
        await handle_reveal_command(context, None, is_secret=False)
    await export_table(context, table_id)
