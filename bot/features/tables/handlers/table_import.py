"""Handlers for uploading a table archive and confirming its import."""

import re

import discord

from bot.features.tables import routes
from bot.features.tables.cards import table_import as cards
from bot.features.tables.service import archive_upload, table_import
from bot.ui.attachments import download_attachment
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from rules.formats.archive_layout import MAX_PART_FILE_BYTES

_PART_NUMBER_PATTERN = re.compile(r"part-(\d{3})")


async def handle_import_command(context: InteractionContext, file: discord.Attachment) -> None:
    caller, match = context.caller, _PART_NUMBER_PATTERN.search(file.filename)
    await archive_upload.get_pending_import(caller)  # Authorizes before the download.
    with caller.app.workers.reserve_user_slot(caller.user_id):
        data = await download_attachment(file, MAX_PART_FILE_BYTES, "one part of a table")
        pending = await table_import.add_archive_part(
            caller, data, int(match[1]) if match else None
        )
    await context.update_or_send_ephemeral(
        cards.build_import_preview_card(pending, pending.summary)
        if pending.summary
        else cards.build_incomplete_upload_card(pending)
    )


@handle_component(routes.CONFIRM_IMPORT)
async def confirm_import(context: InteractionContext, table_id: int, revision: int) -> None:
    caller = context.caller
    with caller.app.workers.reserve_user_slot(caller.user_id):
        table, summary = await table_import.import_table(caller, table_id, revision)
    caller.table_name = ""
    await context.update_or_send_ephemeral(
        build_message_card("The table is imported. Check its GMs and roles in /table settings.")
    )
    await context.send_public(
        cards.build_import_announcement(caller.user_id, table, summary),
        failure_advice="Please tell the players yourself.",
    )


@handle_component(routes.CANCEL_IMPORT)
async def cancel_import(context: InteractionContext, table_id: int, revision: int) -> None:
    await archive_upload.discard_upload(context.caller, table_id, revision)
    await context.update_or_send_ephemeral(build_message_card("Cancelled. Nothing was imported."))
