"""Handlers for exporting and importing characters."""

import discord

from bot.features.characters.handlers import show_character
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.editing import build_edit_card
from bot.features.characters.sheets.cards.provenance import format_provenance
from bot.features.characters.sheets.cards.transfer import build_export_card
from bot.features.characters.sheets.service import roster as roster_service
from bot.features.characters.sheets.service import transfer as transfer_service
from bot.features.characters.sheets.state import ExportFormat
from bot.ui.attachments import download_attachment
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from rules.character.model import Character
from rules.formats.importers.reading import IMPORT_DESCRIPTION, MAX_IMPORT_BYTES


async def export_character(
    context: InteractionContext, character_name: str | None, export_format: ExportFormat
) -> None:
    view_model = await roster_service.find_controlled_character(context.caller, character_name)
    await _send_export(context, view_model.character, export_format)


@handle_component(routes.EXPORT_CHARACTER)
async def export_in_format(
    context: InteractionContext, character_id: int, export_format: ExportFormat
) -> None:
    character = await transfer_service.get_exportable_character(context.caller, character_id)
    await _send_export(context, character, export_format)


async def import_character(context: InteractionContext, attachment: discord.Attachment) -> None:
    await transfer_service.require_import_allowed(context.caller)
    data = await download_attachment(attachment, MAX_IMPORT_BYTES, IMPORT_DESCRIPTION)
    view_model = await transfer_service.import_file(context.caller, data)
    is_update = view_model.character.imported_update is not None
    await show_character(context, view_model, build_edit_card(view_model) if is_update else None)


async def _send_export(
    context: InteractionContext, character: Character, export_format: ExportFormat
) -> None:
    provenance = format_provenance(character, format_user=lambda _: "a GM", escape=str)
    data, warning = await transfer_service.render_export(
        context.caller, character, export_format, provenance
    )
    await context.send_ephemeral(build_export_card(character, export_format, data, warning))
