"""Handler that sends the roll log as files."""

from functools import partial

from bot.features.fairness import routes
from bot.features.fairness.cards.roll_export import build_log_file_card
from bot.features.fairness.service import roll_export as roll_export_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from bot.ui.widgets.downloads import send_parts
from rules.common.errors import UserError


@handle_component(routes.EXPORT_LOG)
async def export_roll_log(context: InteractionContext, table_id: int, period: int) -> None:
    """Send the rolls of `period`, or the whole log if `period` is 0."""
    export_range = await roll_export_service.get_export_range(
        context.caller, table_id, period, is_channel_scoped=True
    )
    if not export_range.roll_numbers:
        raise UserError("There are no rolls to export. Make one with /roll.")
    files = roll_export_service.generate_log_files(
        context.caller, export_range, context.interaction.filesize_limit
    )
    await send_parts(context, files, partial(build_log_file_card, export_range))
