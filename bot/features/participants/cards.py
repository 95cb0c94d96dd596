"""Card text for changes to conditions and death saves."""

from collections.abc import Sequence

from bot.features.participants.service.status import StatusChange
from bot.ui.text import get_utf16_length
from bot.ui.widgets.lists import escape_and_truncate, format_entries


def format_status_changes(changes: Sequence[StatusChange], max_length: int = 1000) -> str:
    return "\n".join(format_entries(changes, _format_entry, max_length)) if changes else ""


def _format_entry(change: StatusChange, max_length: int) -> str:
    prefix = f"**{escape_and_truncate(change.name, max_length // 3)}** · "
    text = " · ".join(change.texts)
    return prefix + escape_and_truncate(text, max_length - get_utf16_length(prefix))
