"""List a server's tables, and link channels to them."""

from collections.abc import Collection
from copy import replace
from dataclasses import dataclass

from bot.application.table_context import TableContext
from bot.application.transactions import (
    deduplicated_write,
    read_transaction,
)
from bot.features.tables.service.table_settings import apply_settings_change
from rules.common.errors import UserError
from rules.common.text import index_spellings, resolve_name
from rules.table import channel_links
from rules.table.model import Table
from rules.table.settings_changes import NamedId


@dataclass(frozen=True, slots=True)
class TableSummary:
    """The only data about a table that is visible from other tables."""

    name: str
    channels: tuple[int, ...]
    is_default: bool
    is_current: bool
    is_only_table: bool


@read_transaction
async def list_links_at_limit(context: TableContext, table_name: str | None) -> tuple[int, ...]:
    """Return the channel ids of the table to link to if it has `MAX_CHANNELS`, otherwise none."""
    require_manager(context)
    channel_ids = _resolve_table(context, table_name).settings.channels
    return channel_ids if len(channel_ids) >= channel_links.MAX_CHANNELS else ()


@deduplicated_write
async def link_channel(
    context: TableContext,
    table_name: str | None,
    channel: NamedId,
    deleted_channel_ids: Collection[int],
) -> str:
    """Link `channel` to `table_name` or the current table, and return that table's name."""
    require_manager(context)
    current_table = context.table
    linked_table = channel_links.find_linked_table(context.tables, channel.id)
    target_table = _resolve_table(context, table_name)
    if len(context.tables) == 1:
        raise UserError(
            "This server has one table, which has every channel. /table create adds one."
        )
    if linked_table and linked_table.id == target_table.id:
        raise UserError(
            f"#{channel.name} already belongs to {target_table.settings.name}."
            " Name another channel or another table."
        )
    if (
        target_table is current_table
        and channel.id in context.caller.channel_hierarchy_ids
        and current_table.is_default
    ):
        raise UserError("Name the table that this should belong to. /table list shows them.")
    if linked_table:
        _unlink_from_table(context, linked_table, channel)
    context.table = target_table
    apply_settings_change(
        context, channel_links.add_channel_link(target_table, channel, deleted_channel_ids)
    )
    return target_table.settings.name


@deduplicated_write
async def unlink_channel(context: TableContext, channel: NamedId) -> TableSummary:
    """Unlink `channel`, and return a summary of the table that it was linked to."""
    require_manager(context)
    linked_table = channel_links.find_linked_table(context.tables, channel.id)
    if linked_table is None:
        raise UserError(f"#{channel.name} isn't linked to a table. /table list shows what is.")
    _unlink_from_table(context, linked_table, channel)
    return _summarize_table(context, context.table)


@read_transaction
async def list_tables(context: TableContext) -> list[TableSummary]:
    """Return every table to a manager, and otherwise the default table and the current one.

    A table is often named after its channel, which the caller may be unable to see.
    """
    sorted_tables = sorted(context.tables, key=lambda table: (not table.is_default, table.id))
    summaries = [_summarize_table(context, table) for table in sorted_tables]
    if context.caller.can_manage_guild:
        return summaries
    visible_ids = context.caller.channel_hierarchy_ids
    return [
        replace(summary, channels=tuple(filter(visible_ids.__contains__, summary.channels)))
        for summary in summaries
        if summary.is_default or summary.is_current
    ]


def _unlink_from_table(context: TableContext, table: Table, channel: NamedId) -> None:
    context.table = table
    apply_settings_change(context, channel_links.remove_channel_link(table, channel))


def _resolve_table(context: TableContext, name: str | None) -> Table:
    """Return the table called `name`, or the current table if `name` is blank."""
    if not (name and name.strip()):
        return context.table
    resolved_name = resolve_name(
        name, index_spellings(candidate.settings.name for candidate in context.tables), "table"
    )
    return next(table for table in context.tables if table.settings.name == resolved_name)


def _summarize_table(context: TableContext, table: Table) -> TableSummary:
    settings = table.settings
    return TableSummary(
        settings.name,
        settings.channels,
        table.is_default,
        table.id == context.table.id,
        len(context.tables) == 1,
    )


def require_manager(context: TableContext) -> None:
    if not context.caller.can_manage_guild:
        raise UserError("Only someone with Manage Server can make or link tables. Ask one of them.")
