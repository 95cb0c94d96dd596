"""Handlers for uploading and removing a table's system file."""

import asyncio

import discord

from bot.features.systems import routes
from bot.features.systems.cards.uploads import (
    build_upload_announcement,
    build_upload_applied_card,
    build_upload_preview_card,
)
from bot.features.systems.service import uploads as uploads_service
from bot.features.systems.service.uploads import UploadViewModel
from bot.ui.attachments import download_attachment
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_stale_state
from rules.validation.validator import MAX_SYSTEM_FILE_BYTES, SYSTEM_FILE_DESCRIPTION

ANNOUNCEMENT_FAILURE_HINT = "Tell the players yourself."


async def handle_upload_command(context: InteractionContext, file: discord.Attachment) -> None:
    await uploads_service.require_upload_permission(context.caller)
    data = await download_attachment(file, MAX_SYSTEM_FILE_BYTES, SYSTEM_FILE_DESCRIPTION)
    system = await uploads_service.validate_upload(context.caller, data)
    view = await uploads_service.propose_upload(context.caller, system)
    await _show_preview(context, view)


@handle_component(routes.REMOVE_UPLOAD)
async def show_removal_preview(context: InteractionContext, table_id: int) -> None:
    view = await uploads_service.propose_removal(context.caller, table_id)
    await _show_preview(context, view)


@handle_component(routes.SHOW_UPLOAD_PAGE)
async def show_upload_preview_page(
    context: InteractionContext, pending_upload_id: int, page_index: int
) -> None:
    view = await uploads_service.get_pending_upload(context.caller, pending_upload_id)
    await _show_preview(context, view, page_index)


@handle_stale_state(UploadViewModel)
async def show_current_upload_preview(
    context: InteractionContext, view: UploadViewModel, notice: str
) -> None:
    await _show_preview(context, view, notice=notice)


@handle_component(routes.APPLY_UPLOAD)
async def handle_apply_button(
    context: InteractionContext, pending_upload_id: int, revision: int
) -> None:
    table, description, migratable_count = await uploads_service.confirm_upload(
        context.caller, pending_upload_id, revision
    )
    await context.update_or_send_ephemeral(build_upload_applied_card(table, migratable_count))
    await context.send_public(
        build_upload_announcement(context.caller.user_id, description),
        failure_advice=ANNOUNCEMENT_FAILURE_HINT,
    )


@handle_component(routes.CANCEL_UPLOAD)
async def handle_cancel_button(context: InteractionContext, pending_upload_id: int) -> None:
    await uploads_service.cancel_upload(context.caller, pending_upload_id)
    await context.update_or_send_ephemeral(
        build_message_card("Cancelled. The rules are as they were.")
    )


async def _show_preview(
    context: InteractionContext, view: UploadViewModel, page_index: int = 0, notice: str = ""
) -> None:
    # Comparing the largest systems on the event loop would delay every other command.
    card = await asyncio.to_thread(build_upload_preview_card, view, page_index, notice=notice)
    await context.update_or_send_ephemeral(card)
