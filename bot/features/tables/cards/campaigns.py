"""Cards for creating a table and listing a server's tables."""

from string.templatelib import Template

from discord import ButtonStyle

from bot.features.characters.creation.routes import OPEN_DRAFT
from bot.features.tables import routes
from bot.features.tables.service.creation import ChannelCharacters
from bot.features.tables.service.links import TableSummary
from bot.features.tables.state import PendingTable
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_page_buttons,
    format_subtext,
)
from bot.ui.shared_routes import CANCEL
from bot.ui.text import escape_markdown, truncate_text
from rules.common.pagination import select_page
from rules.common.text import format_count, format_list
from rules.table.model import Table

_TABLES_PER_PAGE = 5
_MAX_LISTED_NAMES = 10


def build_move_characters_prompt(
    pending_table: PendingTable, channel_characters: ChannelCharacters
) -> Card:
    names = [
        truncate_text(escape_markdown(name), 80)
        for name in channel_characters.character_names[:_MAX_LISTED_NAMES]
    ]
    omitted_count = len(channel_characters.character_names) - len(names)
    items = [*names, *[f"{omitted_count} more"] * bool(omitted_count)]
    items += [format_count(channel_characters.draft_count, "draft")] * bool(
        channel_characters.draft_count
    )
    source_name = channel_characters.table_name
    return build_card(
        t"### Bring this channel's characters to {pending_table.name}?",
        f"Made here: {format_list(items or ['dice that still stand, from a deleted character'])}.",
        "**Bring them:** their history and requests come too. The GMs and house rules are copied.",
        t"-# Rolls so far stay in {source_name}'s log. End any initiative or group check first.",
        t"**Start empty:** they stay at {source_name}, in its other channels.",
        build_button_rows(
            build_button(
                "Bring them", routes.CREATE_TABLE(pending_table.id, True), style=ButtonStyle.primary
            ),
            build_button("Start empty", routes.CREATE_TABLE(pending_table.id, False)),
            build_button("Cancel", CANCEL()),
        ),
    )


def build_table_created_card(table: Table) -> Card:
    return build_card(
        t"### {table.settings.name}",
        f"{_format_channel_mentions(table.settings.channels)} and its threads now have their own"
        " table, with its own GMs, characters and log.",
        format_subtext("`/table link` adds more channels, or a category."),
        build_button_rows(
            build_button("Make a character", OPEN_DRAFT(), style=ButtonStyle.primary),
            build_button("Table settings", routes.SHOW_SETTINGS(table.id)),
        ),
        accent=AccentColor.SUCCESS,
    )


def build_table_list_card(summaries: list[TableSummary], page_index: int) -> Card:
    page_summaries, page_index, page_count = select_page(summaries, page_index, _TABLES_PER_PAGE)
    if not summaries[0].is_only_table:
        footer = (
            "Threads follow their parent. Manage Server sees every table and channel here, and can"
            " `/table link` or `/table unlink`."
        )
    else:
        footer = "With Manage Server, `/table create` gives a channel its own campaign."
    return build_card(
        "## Tables",
        *(_format_table_entry(summary) for summary in page_summaries),
        format_subtext(footer),
        build_button_rows(*build_page_buttons(page_index, page_count, routes.SHOW_TABLE_LIST)),
    )


def _format_table_entry(summary: TableSummary) -> Template:
    channels_text = _format_channel_mentions(summary.channels)
    if summary.is_default:
        channels_text = (
            "Every channel"
            if summary.is_only_table
            else f"Every other channel {channels_text}".strip()
        )
    current_marker = " · you are here" * (summary.is_current and not summary.is_only_table)
    channels_text = channels_text or "No channel: `/table link` gives it one"
    return t"**{summary.name}**{current_marker}\n{channels_text:md}"


def _format_channel_mentions(channel_ids: tuple[int, ...]) -> str:
    return " ".join(f"<#{channel_id}>" for channel_id in channel_ids)
