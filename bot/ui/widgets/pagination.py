"""Paginate a list that may exceed one message."""

from collections.abc import Iterable

from bot.ui.components import Component, build_page_buttons, format_subtext
from bot.ui.route import Route
from bot.ui.text import get_utf16_length, truncate_text

MAX_PAGE_LENGTH = 3000


def paginate_lines[*Arguments](
    lines: Iterable[str], page_index: int, route: Route[*Arguments, int], *arguments: *Arguments
) -> tuple[str, list[Component]]:
    """Return the markdown of the page at `page_index`, and its navigation buttons."""
    pages: list[list[str]] = [[]]
    remaining_length = MAX_PAGE_LENGTH
    for line in (truncate_text(full_line, MAX_PAGE_LENGTH) for full_line in lines):
        if get_utf16_length(line) > remaining_length:
            pages.append([])
            remaining_length = MAX_PAGE_LENGTH
        pages[-1].append(line)
        remaining_length -= get_utf16_length(line) + 1
    page_index = max(0, min(page_index, len(pages) - 1))
    footer_lines = (
        ["", format_subtext(f"Page {page_index + 1} of {len(pages)}")] if pages[1:] else []
    )
    text = "\n".join(pages[page_index] + footer_lines).strip()
    return text, build_page_buttons(page_index, len(pages), route, *arguments)
