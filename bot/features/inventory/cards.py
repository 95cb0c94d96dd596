"""The public card for a change to items or spells."""

from bot.features.characters.undo.cards import build_undo_button
from bot.features.inventory.service.changes import ChangeViewModel
from bot.ui.components import Card, build_button_rows, build_card, format_subtext
from bot.ui.widgets.lists import escape_and_truncate, join_complete_changes

_MAX_CHANGES_LENGTH = 800
_MAX_NOTE_LENGTH = 600


def build_change_card(view: ChangeViewModel) -> Card:
    return build_card(
        t"**{view.character_views[0].character.name}** {view.description}",
        join_complete_changes(view.value_changes, _MAX_CHANGES_LENGTH),
        *(format_subtext(escape_and_truncate(note, _MAX_NOTE_LENGTH)) for note in view.notes),
        build_button_rows(build_undo_button(view.undo_id)),
    )
