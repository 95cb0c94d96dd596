"""The list of what an import from another tool left out or assumed."""

from collections.abc import Sequence

from bot.ui.components import format_subtext
from bot.ui.text import escape_markdown
from rules.common.text import format_count

_MAX_NOTES_LENGTH = 1000


def format_import_notes(source: str, notes: Sequence[str]) -> str:
    heading = f"**Imported from {escape_markdown(source)}.**"
    lines = [heading]
    for index, note in enumerate(notes):
        line = f"- {escape_markdown(note)}"
        if len("\n".join((*lines, line))) > _MAX_NOTES_LENGTH:
            count_text = format_count(len(notes) - index, "more note")
            lines.append(format_subtext(f"The request to the GM lists {count_text}."))
            break
        lines.append(line)
    return "\n".join(lines)
