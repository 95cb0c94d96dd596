"""The rest card: recovered resources, and the characters that still need a rest type."""

from bot.features.characters.undo.cards import build_undo_button
from bot.features.resources import routes
from bot.features.resources.cards.rest_spending import build_spending_controls
from bot.features.resources.service.rest import RestViewModel
from bot.features.resources.state import RestResult
from bot.ui.components import (
    MAX_SELECT_OPTIONS,
    AccentColor,
    Card,
    Component,
    build_button_rows,
    build_card,
    build_option,
    build_select,
    format_subtext,
)
from bot.ui.text import get_utf16_length
from bot.ui.widgets.inline_lists import join_with_dots
from bot.ui.widgets.lists import escape_and_truncate, format_entries, join_complete_changes
from bot.ui.widgets.roll_summary import format_roll_reference
from rules.common.text import format_list, normalize_name

_MAX_TITLE_LENGTH = 100
_MAX_NAMES_LENGTH = 200


def build_rest_card(view: RestViewModel) -> Card:
    rest, pending_characters = view.rest, view.pending_characters
    results = [result for result in rest.results if result.character_id in view.characters]
    rest_types_text = join_with_dots(*dict.fromkeys(result.rest_type for result in results))
    title = (
        rest_types_text
        if "rest" in normalize_name(rest_types_text)
        else join_with_dots("Rest", rest_types_text)
    )

    def format_entry(result: RestResult, max_length: int) -> str:
        name = escape_and_truncate(view.characters[result.character_id].name, max_length // 3)
        prefix = f"**{name}** · "
        changes_text = join_complete_changes(
            result.descriptions, max_length - get_utf16_length(prefix)
        )
        return prefix + (changes_text or "no change")

    pending_text = ""
    if pending_characters:
        names = format_list(character.name for character in pending_characters)
        label = "Still to rest" if results else "Resting"
        pending_text = f"{label}: {escape_and_truncate(names, _MAX_NAMES_LENGTH)}"
    can_undo = any(result.descriptions for result in results)
    accent = AccentColor.PENDING if pending_characters else AccentColor.SUCCESS
    return build_card(
        f"## {escape_and_truncate(title, _MAX_TITLE_LENGTH)}",
        *format_entries(results, format_entry),
        format_subtext(format_roll_reference(view.roll)) if view.roll else "",
        pending_text,
        _build_rest_type_select(view) if pending_characters else None,
        build_spending_controls(
            rest.id,
            [(view.characters[result.character_id], result.rest_type) for result in results],
        ),
        build_button_rows(build_undo_button(rest.id)) if can_undo else None,
        accent=accent,
    )


def _build_rest_type_select(view: RestViewModel) -> Component:
    systems = list(dict.fromkeys(character.system for character in view.pending_characters))
    options = [
        build_option(
            rest_type,
            description=join_with_dots(
                *(
                    system.name
                    for system in systems
                    if normalize_name(rest_type) in map(normalize_name, system.file.rests)
                )
            ),
        )
        for rest_type in view.pending_rest_types[:MAX_SELECT_OPTIONS]
    ]
    return build_select("GM: choose the rest", options, routes.SELECT_REST_TYPE(view.rest.id))
