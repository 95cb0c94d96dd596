"""Cards that show a game system as text or as a file."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.features.systems import routes
from bot.features.systems.service.display import SystemViewModel
from bot.ui.components import (
    Card,
    Component,
    File,
    build_button,
    build_button_rows,
    build_card,
    build_file_component,
    build_option,
    build_select,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_markdown
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.pagination import paginate_lines
from rules.common.text import format_count, normalize_whitespace
from rules.game_system.redaction import get_public_source
from rules.game_system.summary import format_house_values, summarize_system
from rules.game_system.system import GameSystem

_LINE_WRAP_LENGTH = 600
_MAX_INLINE_ITEM_LENGTH = 30


def build_system_card(view: SystemViewModel, page_index: int) -> Card:
    table, system = view.table, view.system
    is_upload = system == table.upload
    body, page_buttons = paginate_lines(
        format_system_lines(system), page_index, routes.SHOW_SYSTEM_PAGE, table.id, system.id
    )
    game_options = [
        build_option(game.name, key, selected=game is system)
        for key, game in table.available_systems.items()
    ]
    availability_note = "" if system.id in table.allowed_games else "not this table's game"
    return build_card(
        t"## {system.name}",
        format_subtext(
            join_with_dots(
                escape_markdown(system.file.summary),
                "uploaded" if is_upload else "bundled",
                availability_note,
            )
        ),
        build_separator(),
        body,
        build_separator(),
        build_select("Another game", game_options, routes.SELECT_SYSTEM(table.id)),
        build_button_rows(
            *page_buttons,
            build_button("Download the file", routes.DOWNLOAD_SYSTEM(table.id, system.id)),
            build_review_button(table.id, view.migratable_count),
            build_button("Remove upload", routes.REMOVE_UPLOAD(table.id), style=ButtonStyle.danger)
            if is_upload and view.viewer_is_gm
            else None,
        ),
    )


def build_system_file_card(view: SystemViewModel) -> Card:
    system = view.system
    source = system.source if view.viewer_is_gm else get_public_source(system)
    file = File(f"{system.id}.toml", source.encode())
    upload_phrase = "send it" if view.viewer_is_gm else "a GM can send it"
    return build_card(
        t"### {system.name}",
        build_file_component(file),
        f"Edit it in any text editor, and {upload_phrase} back with `/system upload`.",
        format_subtext("Its creatures and comments are left out. A GM's download has them.")
        if source != system.source
        else "",
        format_subtext("Nothing changes until the differences are confirmed."),
        files=[file],
    )


def build_review_button(table_id: int, migratable_count: int) -> Component | None:
    """Build the button that starts the migration review, or None if `migratable_count` is 0."""
    label = f"Review {format_count(migratable_count, 'sheet')}"
    return (
        build_button(label, routes.SHOW_NEXT_MIGRATION(table_id, 0, 0), style=ButtonStyle.primary)
        if migratable_count
        else None
    )


def format_system_lines(system: GameSystem) -> Iterator[str]:
    for heading, items in summarize_system(system):
        needs_bullets = items[1:] and max(map(len, items)) > _MAX_INLINE_ITEM_LENGTH
        first_line, *other_lines = (
            map(format_bullet, items) if needs_bullets else _join_into_lines(items)
        )
        yield from (format_markdown(t"\n**{heading}**\n{first_line:md}"), *other_lines)
    if house_values := format_house_values(system):
        yield "### House values\n" + format_subtext("This file's own choices, not official rules.")
        yield from map(format_bullet, house_values)
    if system.file.credit:
        yield "\n" + format_subtext(escape_markdown(normalize_whitespace(system.file.credit)))


def format_bullet(line: str) -> str:
    return format_markdown(t"- {line}")


def _join_into_lines(items: list[str]) -> list[str]:
    """Join `items` into lines that are short enough to paginate."""
    lines = [""]
    for item in map(escape_markdown, items):
        if len(lines[-1]) > _LINE_WRAP_LENGTH:
            lines.append("")
        lines[-1] = join_with_dots(lines[-1], item)
    return lines
