"""Create a table for a channel, optionally with the characters that were created there."""

from copy import replace
from dataclasses import dataclass

from bot.application.card_state import ONE_DAY, save_card_state
from bot.application.errors import NotFoundError
from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.application.table_factory import build_table
from bot.application.transactions import (
    deduplicated_write,
    idempotent_write,
    unbatched_read,
)
from bot.features.tables.service.links import require_manager
from bot.features.tables.service.table_settings import apply_settings_change
from bot.features.tables.state import PendingTable
from rules.character.model import Character, CharacterStatus
from rules.common.text import format_count
from rules.table import channel_links
from rules.table.model import Settings, Table
from rules.table.settings_changes import NamedId, validate_table_name
from storage.queries import card_states, characters, portraits, tables


@dataclass(frozen=True, slots=True)
class ChannelCharacters:
    """The characters that were created in a channel."""

    table_name: str
    character_names: list[str]
    draft_count: int


@unbatched_read
async def get_channel_characters(
    context: TableContext, name: str, channel: NamedId
) -> ChannelCharacters | None:
    """Validate the new table, and return the characters that could move to it, or None."""
    _validate_new_table(context, name, channel)
    channel_characters = channel_links.filter_by_creation_channel(
        await _load_all_characters(context), channel.id
    )
    if not any(
        character.status is not CharacterStatus.DELETED or character.counts_toward_limit
        for character in channel_characters
    ):
        return None
    character_names = [character.name for character in channel_characters if character.posted_sheet]
    return ChannelCharacters(
        context.table.settings.name,
        character_names,
        sum(character.status is CharacterStatus.DRAFT for character in channel_characters),
    )


@idempotent_write
async def save_pending_table(context: TableContext, name: str, channel: NamedId) -> PendingTable:
    pending_table = PendingTable(
        context.caller.interaction_id, _validate_new_table(context, name, channel), channel
    )
    save_card_state(context, pending_table, context.user_id, ONE_DAY)
    return pending_table


@deduplicated_write
async def create_empty_table(context: TableContext, name: str, channel: NamedId) -> Table:
    return await _create_table(context, name, channel, move_characters=False)


@deduplicated_write
async def create_pending_table(
    context: TableContext, pending_table_id: int, *, move_characters: bool
) -> Table:
    require_manager(context)
    pending_table = await card_states.get_state(
        context.tx, context.table.id, PendingTable, pending_table_id
    )
    if (
        pending_table is None
        or pending_table.channel.id not in context.caller.channel_hierarchy_ids
    ):
        raise NotFoundError("offer")
    card_states.delete_state(context.tx, context.table.id, pending_table)
    return await _create_table(
        context, pending_table.name, pending_table.channel, move_characters=move_characters
    )


async def _create_table(
    context: TableContext, name: str, channel: NamedId, *, move_characters: bool
) -> Table:
    name = _validate_new_table(context, name, channel)
    source_table = context.table
    all_characters = await _load_all_characters(context) if move_characters else []
    moved_characters = channel_links.filter_by_creation_channel(all_characters, channel.id)
    moved_suffix = (
        f", with {format_count(len(moved_characters), 'character')}" if move_characters else ""
    )
    # `name` is omitted, because it defaults to the channel's.
    description = f"gave <#{channel.id}> its own table{moved_suffix}"
    if channel.id in source_table.settings.channels:
        apply_settings_change(context, channel_links.remove_channel_link(source_table, channel))
    table = build_table(
        context.caller.interaction_id, source_table.scope_id, Settings(name, (channel.id,))
    )
    if move_characters:
        record_event(context, description)
        table = _move_characters(context, table, moved_characters, all_characters)
    context.tables.append(table)
    context.save_table(table)
    record_event(context, description)
    return context.table


def _move_characters(
    context: TableContext,
    table: Table,
    moved_characters: list[Character],
    all_characters: list[Character],
) -> Table:
    """Move `moved_characters` to `table`, and copy the current table's GMs, rules and history.

    Rolls are not moved, because each table numbers and chains them under its own seed.
    """
    source_table, tx = context.table, context.tx
    moved_ids = {character.id for character in moved_characters}
    used_systems = {source_table.upload, *(character.system for character in moved_characters)}
    for system in filter(None, used_systems):
        tx.save_system(table.id, system)
    for character in channel_links.assign_active_characters(moved_characters):
        tx.save_character(replace(character, table_id=table.id))
    remaining_characters = [
        character for character in all_characters if character.id not in moved_ids
    ]
    for before, after in zip(
        remaining_characters,
        channel_links.assign_active_characters(remaining_characters),
        strict=True,
    ):
        if after is not before:
            tx.save_character(after)
    portraits.move_portraits(tx, table.id, sorted(moved_ids))
    tables.copy_character_events(tx, source_table.id, table.id, sorted(moved_ids))
    settings = replace(
        source_table.settings, name=table.settings.name, channels=table.settings.channels
    )
    return replace(
        table, settings=settings, upload=source_table.upload, event_count=source_table.event_count
    )


def _validate_new_table(context: TableContext, name: str, channel: NamedId) -> str:
    require_manager(context)
    channel_links.require_can_create_table(context.tables, channel)
    return validate_table_name(name, context.tables)


async def _load_all_characters(context: TableContext) -> list[Character]:
    return await characters.list_by_status(context.tx, context.table.id, *CharacterStatus)
