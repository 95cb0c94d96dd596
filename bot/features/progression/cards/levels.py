"""The card that announces a level-up."""

from discord import ButtonStyle

from bot.features.characters.sheets import routes as sheet_routes
from bot.features.characters.undo.cards import build_undo_button
from bot.features.progression import routes
from bot.features.progression.cards.point_buttons import build_point_buttons
from bot.features.progression.service.levels import LevelUpViewModel
from bot.features.progression.service.sheet_changes import SheetChange
from bot.ui.components import (
    AccentColor,
    Card,
    Component,
    build_button,
    build_button_rows,
    build_card,
    format_subtext,
)
from bot.ui.text import format_mention, get_utf16_length
from bot.ui.widgets.lists import (
    MAX_LIST_ENTRIES,
    escape_and_truncate,
    format_entries,
    join_complete_changes,
)
from bot.ui.widgets.roll_summary import format_roll_reference
from rules.character.model import Character
from rules.common.text import format_list
from rules.sheet import diff, point_allocation
from rules.sheet.features import list_new_features
from rules.sheet.level_choices import list_level_choices, list_open_picks


def build_level_up_card(view: LevelUpViewModel) -> Card:
    characters = [sheet_change.after for sheet_change in view.sheet_changes[:MAX_LIST_ENTRIES]]
    characters_with_points = [
        character
        for character in characters
        if point_allocation.list_allocatable_point_types(character.evaluator)
    ]
    characters_with_choices = [
        character for character in characters if list_level_choices(character.evaluator)
    ]
    characters_with_picks = [
        character for character in characters_with_choices if list_open_picks(character.evaluator)
    ]
    skipped_names = [character.name for character in view.skipped_characters]
    return build_card(
        "## Level up",
        *format_entries(view.sheet_changes, _format_level_entry, max_length=3100),
        format_subtext(
            f"No higher level for {escape_and_truncate(format_list(skipped_names), 200)}."
        )
        if skipped_names
        else "",
        _format_reminder("Points to place", characters_with_points),
        _format_reminder("Choices to make", characters_with_picks),
        format_subtext(format_roll_reference(view.roll)) if view.roll else "",
        build_button_rows(
            _build_choices_button(
                characters_with_choices, has_open_picks=bool(characters_with_picks)
            ),
            *build_point_buttons(characters_with_points),
            build_undo_button(view.undo_id),
        ),
        accent=AccentColor.SUCCESS,
        pings=[character.player_id for character in characters],
    )


def _format_reminder(label: str, characters: list[Character]) -> str:
    names = ", ".join(character.name for character in characters)
    return f"**{label}:** {escape_and_truncate(names, 100)}" if characters else ""


def _build_choices_button(characters: list[Character], *, has_open_picks: bool) -> Component | None:
    if not characters:
        return None
    return build_button(
        "Make choices" if has_open_picks else "Multiclass",
        routes.OPEN_OWN_LEVEL_CHOICES()
        if characters[1:]
        else sheet_routes.OPEN_LEVEL_CHOICES(characters[0].id),
        style=ButtonStyle.primary if has_open_picks else ButtonStyle.secondary,
    )


def _format_level_entry(sheet_change: SheetChange, max_length: int) -> str:
    """Format one character's changes.

    Traits are left to /gm history, because one stat can change many.
    """
    before, after = sheet_change.before.evaluator, sheet_change.after.evaluator
    suffix = f"** · level {after.sheet.level} · {format_mention(sheet_change.after.player_id)}"
    max_name_length = min(max_length // 3, max_length - get_utf16_length(suffix) - len("**"))
    heading = f"**{escape_and_truncate(sheet_change.after.name, max_name_length)}{suffix}"
    changes = diff.diff_values(before, after, excluded_names=after.traits)
    changes += [f"New: {name}" for name in list_new_features(before, after)]
    changes_text = join_complete_changes(changes, max_length - get_utf16_length(heading) - 2)
    return f"{heading}\n{changes_text}\n" if changes_text.strip("…") else heading
