"""The Undo button, and the card that replaces an undone operation's."""

from bot.features.characters.undo import routes
from bot.features.characters.undo.service import UndoResult, UndoViewModel
from bot.ui.components import AccentColor, Card, Component, build_button, build_card, format_subtext
from bot.ui.text import format_mention, get_utf16_length
from bot.ui.widgets.lists import escape_and_truncate, format_entries, join_complete_changes
from rules.common.text import format_count, format_list

_MAX_DESCRIPTION_LENGTH = 300
_MAX_ENTRIES_LENGTH = 3200


def build_undo_button(undo_id: int | None) -> Component | None:
    """Build the button for the result of `record_undo`, or None if nothing changed."""
    return build_button("Undo", routes.UNDO(undo_id)) if undo_id else None


def build_undone_card(view: UndoViewModel) -> Card:
    description = escape_and_truncate(view.description, _MAX_DESCRIPTION_LENGTH)
    is_reverted = any(result.is_reverted for result in view.results)
    if len(view.results) == 1:
        (result,) = view.results
        heading = f"**{escape_and_truncate(result.name, 200)}** · {description}"
        lines = [_format_outcome(result, _MAX_ENTRIES_LENGTH)]
    else:
        heading = f"**{description}**"
        lines = format_entries(view.results, _format_entry, _MAX_ENTRIES_LENGTH)
    if view.missing_count:
        lines.append(f"Not undone: {format_count(view.missing_count, 'sheet')} no longer in play.")
    has_conflict = any(result.conflict for result in view.results)
    is_complete = is_reverted and not (has_conflict or view.missing_count)
    action = "Undone by" if is_reverted else "Undo pressed by"
    return build_card(
        f"~~{heading}~~" if is_complete else heading,
        *lines,
        format_subtext(f"{action} {format_mention(view.user_id)}"),
        accent=AccentColor.MUTED,
    )


def _format_entry(result: UndoResult, max_length: int) -> str:
    prefix = f"**{escape_and_truncate(result.name, max_length // 3)}** · "
    return prefix + _format_outcome(result, max_length - get_utf16_length(prefix))


def _format_outcome(result: UndoResult, max_length: int) -> str:
    if result.conflict:
        return escape_and_truncate(f"Not undone: {result.conflict}", max_length)
    names = result.overridden_resources
    verb, pronoun = ("stay", "them") if len(names) > 1 else ("stays", "it")
    note = f"{format_list(names)} {verb}, as a later change replaced {pronoun}." if names else ""
    if not result.is_reverted:
        return escape_and_truncate(f"Nothing to undo. {note}".strip(), max_length)
    parts = [*result.changes, *filter(None, [note])]
    details = join_complete_changes(parts, max_length - len("Undone: "))
    return f"Undone: {details}" if details else "Undone."
