"""Fit one entry per character into a single message."""

from collections.abc import Callable, Sequence

from bot.ui.components import format_subtext
from bot.ui.text import escape_markdown, get_utf16_length, truncate_text
from bot.ui.widgets.inline_lists import join_nonbreaking_items

MAX_LIST_ENTRIES = 75
_MAX_LIST_LENGTH = 3375


def format_entries[T](
    items: Sequence[T], format_entry: Callable[[T, int], str], max_length: int = _MAX_LIST_LENGTH
) -> list[str]:
    """Return one line per item, up to `MAX_LIST_ENTRIES`, and an overflow line.

    `format_entry` receives each item's share of `max_length`, so that a long list has shorter
    entries instead of being cut off.
    """
    visible_items = items[:MAX_LIST_ENTRIES]
    overflow_line = (
        format_subtext(f"and {len(items) - len(visible_items)} more")
        if len(items) > len(visible_items)
        else ""
    )
    return [
        *(format_entry(item, max_length // len(visible_items) - 1) for item in visible_items),
        overflow_line,
    ]


def escape_and_truncate(text: str, max_length: int) -> str:
    """Escape the user-supplied `text`, then truncate it to `max_length`."""
    return truncate_text(escape_markdown(text), max(max_length, 2))


def join_complete_changes(changes: Sequence[str], max_length: int) -> str:
    """Join as many `changes` as fit in `max_length`.

    No change is truncated, because that could display a wrong number.
    """
    visible_changes = [escape_markdown(change) for change in changes]
    while visible_changes:
        line = join_nonbreaking_items(*visible_changes, "…" * (len(visible_changes) < len(changes)))
        if get_utf16_length(line) <= max_length:
            return line
        visible_changes.pop()
    return "…" * bool(changes)
