"""The card that announces an added or removed action."""

from bot.features.actions.service.saved_actions import SavedActionViewModel
from bot.features.characters.undo.cards import build_undo_button
from bot.ui.components import Card, build_button_rows, build_card, format_subtext
from bot.ui.widgets.lists import escape_and_truncate

_MAX_SUMMARY_LENGTH = 2000


def build_saved_action_card(view: SavedActionViewModel) -> Card:
    return build_card(
        t"**{view.participant.name}** · {view.description}",
        escape_and_truncate(view.summary, _MAX_SUMMARY_LENGTH),
        format_subtext("Take it with `/use`, or on your turn's card." if view.summary else ""),
        build_button_rows(build_undo_button(view.saved_changes.undo_id)),
    )
