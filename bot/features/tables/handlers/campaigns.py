"""Handlers for creating and listing tables, and for linking and unlinking channels."""

import discord

from bot.application.caller import Caller
from bot.features.tables import routes
from bot.features.tables.cards.campaigns import (
    build_move_characters_prompt,
    build_table_created_card,
    build_table_list_card,
)
from bot.features.tables.service import creation as creation_service
from bot.features.tables.service import links as links_service
from bot.ui.channels import fetch_parent_channel, find_deleted_channel_ids
from bot.ui.components import AccentColor, build_card, build_message_card, format_subtext
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component
from rules.common.errors import UserError
from rules.table.model import Table
from rules.table.settings_changes import MAX_TABLE_NAME_LENGTH, NamedId


async def handle_create_command(context: InteractionContext, name: str | None) -> None:
    channel = await _fetch_current_channel(context)
    name = (name or "").strip() or channel.name[:MAX_TABLE_NAME_LENGTH]
    channel_characters = await creation_service.get_channel_characters(
        context.caller, name, channel
    )
    if channel_characters:
        pending_table = await creation_service.save_pending_table(context.caller, name, channel)
        prompt = build_move_characters_prompt(pending_table, channel_characters)
        await context.update_or_send_ephemeral(prompt)
    else:
        table = await creation_service.create_empty_table(context.caller, name, channel)
        await _announce_table(context, table)


@handle_component(routes.CREATE_TABLE)
async def confirm_table_creation(
    context: InteractionContext, pending_table_id: int, move_characters: bool
) -> None:
    table = await creation_service.create_pending_table(
        context.caller, pending_table_id, move_characters=move_characters
    )
    status_text = (
        "The characters made here came with it." if move_characters else "It starts empty."
    )
    await context.update_or_send_ephemeral(
        build_message_card(f"The table is ready. {status_text}", accent=AccentColor.SUCCESS)
    )
    await _announce_table(context, table)


async def handle_link_command(
    context: InteractionContext, requested_table_name: str | None, target_channel: NamedId | None
) -> None:
    target_channel = target_channel or await _fetch_current_channel(context)
    deleted_channel_ids = await find_deleted_channel_ids(
        context.interaction.client,
        await links_service.list_links_at_limit(context.caller, requested_table_name),
    )
    table_name = await links_service.link_channel(
        context.caller, requested_table_name, target_channel, deleted_channel_ids
    )
    characters_note = format_subtext("Characters stay at the table where they are.")
    await context.update_or_send_ephemeral(
        build_card(
            t"<#{target_channel.id}> now belongs to **{table_name}**.",
            characters_note,
            accent=AccentColor.SUCCESS,
        )
    )


async def handle_unlink_command(context: InteractionContext, channel: NamedId | None) -> None:
    channel = channel or await _fetch_current_channel(context)
    table = await links_service.unlink_channel(context.caller, channel)
    has_no_channel = not (table.channels or table.is_default)
    no_channel_note = "It has no channel now, but keeps everything. `/table link` gives it one."
    status_text = t"<#{channel.id}> is no longer linked to **{table.name}**."
    await context.update_or_send_ephemeral(
        build_card(status_text, no_channel_note * has_no_channel, accent=AccentColor.SUCCESS)
    )


async def show_table_list(context: InteractionContext, page_index: int = 0) -> None:
    summaries = await links_service.list_tables(context.caller)
    await context.update_or_send_ephemeral(build_table_list_card(summaries, page_index))


@handle_component(routes.SHOW_TABLE_LIST)
async def show_table_list_page(context: InteractionContext, page_index: int) -> None:
    await show_table_list(context, page_index)


async def get_table_choices(caller: Caller) -> list[tuple[str, str]]:
    return [(table.name, table.name) for table in await links_service.list_tables(caller)]


async def _announce_table(context: InteractionContext, table: Table) -> None:
    await context.send_public(
        build_table_created_card(table), failure_advice="/table list shows the new table."
    )


async def _fetch_current_channel(context: InteractionContext) -> NamedId:
    """Return the interaction's channel, or its parent for a thread, which cannot be linked."""
    channel: object = context.interaction.channel
    if isinstance(channel, discord.Thread):
        channel = await fetch_parent_channel(context.interaction.client, channel.parent_id)
    if not isinstance(channel, discord.abc.GuildChannel):
        raise UserError("I can't tell which channel this is in. Run that in the channel itself.")
    return NamedId(channel.id, channel.name)
