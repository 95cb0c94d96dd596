"""Handlers for downloading and erasing the caller's data."""

from contextlib import suppress

import discord

from bot.application.caller import App
from bot.application.zip_archives import build_zip_parts
from bot.features.characters.requests.cards.request import ERASED_REQUEST_CARD
from bot.features.combat.handlers.fights import refresh_fight_cards
from bot.features.privacy import cards, routes
from bot.features.privacy.service import data_export as data_export_service
from bot.features.privacy.service import erasure as erasure_service
from bot.features.privacy.service.erasure import ErasureNotice
from bot.features.privacy.service.request_cards import list_personal_request_messages
from bot.ui.channels import find_deleted_channel_ids
from bot.ui.dispatcher import create_table_publisher
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from bot.ui.widgets.downloads import get_max_part_bytes, send_parts
from rules.common.errors import UserError


async def show_overview(context: InteractionContext) -> None:
    await context.update_or_send_ephemeral(cards.build_overview_card())


@handle_component(routes.DOWNLOAD_DATA)
async def download_user_data(context: InteractionContext) -> None:
    parts = build_zip_parts(
        data_export_service.generate_user_files(context.caller), get_max_part_bytes(context)
    )
    await send_parts(context, parts, cards.build_download_card)


@handle_component(routes.REQUEST_ERASURE)
async def show_erasure_confirmation(context: InteractionContext) -> None:
    await context.update_or_send_ephemeral(cards.build_erasure_confirmation_card())


@handle_component(routes.CONFIRM_ERASURE)
async def confirm_erasure(context: InteractionContext) -> None:
    caller, client, undelivered_notices = context.caller, context.interaction.client, []
    with caller.app.workers.reserve_user_slot(caller.user_id):
        personal_messages = await list_personal_request_messages(caller)
        notices = await erasure_service.erase_user_data(caller)
        for reference in personal_messages:
            await context.try_edit_message(reference, ERASED_REQUEST_CARD)
        for notice in notices:
            if notice.needs_delivery:
                if await _post_notice(client, notice) or await _send_notice_here(context, notice):
                    await erasure_service.delete_retained_characters(caller.app.store, notice)
                elif notice.retained_characters:
                    undelivered_notices.append(notice)
            await _update_table_cards(client, notice)
        await erasure_service.erase_user_logs(caller)
    await context.update_or_send_ephemeral(cards.build_erasure_result_card(undelivered_notices))


async def publish_resumed_erasure(client: discord.Client, app: App, notice: ErasureNotice) -> None:
    """Post `notice` if it is still due, and update the table's cards.

    No user can be asked to retry an undelivered notice, so its characters are deleted regardless.
    The history and the erased character count still inform the GMs.
    """
    if notice.needs_delivery:
        await _post_notice(client, notice)
        await erasure_service.delete_retained_characters(app.store, notice)
    await _update_table_cards(client, notice)


async def _update_table_cards(client: discord.Client, notice: ErasureNotice) -> None:
    if notice.table.is_personal:
        return
    publisher = create_table_publisher(client, notice.table)
    for reference in notice.job.request_messages:
        await publisher.edit_message(reference, ERASED_REQUEST_CARD)
    with suppress(UserError):  # The table is being deleted or imported.
        await refresh_fight_cards(publisher, notice.table.id, None)


async def _post_notice(client: discord.Client, notice: ErasureNotice) -> bool:
    """Send `notice` to the table's GMs. Return whether it was delivered or needs no delivery."""
    table, job = notice.table, notice.job
    if table.is_personal:  # Another user imported the character. There is no channel.
        return True
    publisher, card = create_table_publisher(client, table), cards.build_notice_card(notice)
    # A resumed job derives the same nonce, in case the notice arrived just before the crash.
    nonce = abs(hash((table.id, job.subject_id, job.updated_at)))
    for channel_id in notice.channel_ids:
        if await publisher.send_public(card, channel_id, nonce=nonce):
            return True
    linked_ids = set(table.settings.channels)
    # A table with no channel cannot be used, and the event is in its log.
    return not (table.is_default or linked_ids - await find_deleted_channel_ids(client, linked_ids))


async def _send_notice_here(context: InteractionContext, notice: ErasureNotice) -> bool:
    """Send `notice` as a response, which needs no permission, unless it is another table's."""
    if notice.table.id != await erasure_service.get_current_table_id(context.caller):
        return False
    card, advice = cards.build_notice_card(notice), "Try again in another channel."
    return await context.send_public(card, failure_advice=advice) is not None
