"""Cards that preview and announce a sheet's migration to the table's system."""

from discord import ButtonStyle

from bot.features.characters.sheets.routes import SHOW_SHEET_PAGE
from bot.features.characters.state import get_character_revision
from bot.features.systems import routes
from bot.features.systems.cards.display import format_bullet
from bot.features.systems.service.migrations import MigrationViewModel
from bot.ui.components import (
    AccentColor,
    Card,
    build_button,
    build_button_rows,
    build_card,
    build_separator,
    format_subtext,
)
from bot.ui.text import escape_markdown, format_mention
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import join_complete_changes
from bot.ui.widgets.pagination import paginate_lines

_MAX_CHANGES_LENGTH = 1000


def build_migration_card(
    view: MigrationViewModel | None, page_index: int = 0, notice: str = ""
) -> Card:
    if view is None:
        return build_card(
            escape_markdown(notice), "No more sheets to review.", accent=AccentColor.MUTED
        )
    character = view.character
    lines = [*map(format_bullet, view.changes)] or ["Nothing on the sheet changes."]
    body, page_buttons = paginate_lines(
        lines, page_index, routes.SHOW_NEXT_MIGRATION, character.table_id, character.id
    )
    remaining_text = f"{view.remaining_count} more to review" if view.remaining_count else ""
    revision = get_character_revision(character)
    apply_id = routes.APPLY_MIGRATION(character.table_id, revision, view.digest_prefix)
    skip_id = routes.SHOW_NEXT_MIGRATION(character.table_id, character.id + 1, 0)
    return build_card(
        escape_markdown(notice),
        t"### Move {character.name} to the table's {view.system.name}?",
        format_subtext(join_with_dots(format_mention(character.player_id), remaining_text)),
        body,
        build_separator(),
        format_subtext("Any dice above are rolled as it moves."),
        build_button_rows(
            build_button("Move", apply_id, style=ButtonStyle.success),
            build_button("Leave as it is", skip_id),
            *page_buttons,
        ),
        accent=AccentColor.PENDING,
    )


def build_migration_announcement(gm_id: int, view: MigrationViewModel) -> Card:
    name, game = view.character.name, view.system.name
    return build_card(
        t"{format_mention(gm_id):md} moved **{name}** to the table's rules for {game}.",
        join_complete_changes(view.changes, _MAX_CHANGES_LENGTH),
        build_button_rows(build_button("Open sheet", SHOW_SHEET_PAGE(view.character.id, 0))),
    )
