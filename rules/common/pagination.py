"""Divide a sequence into pages of a fixed size."""

from collections.abc import Sequence
from math import ceil


def select_page[T](
    items: Sequence[T], page_index: int, page_size: int
) -> tuple[Sequence[T], int, int]:
    """Return the items of a page, its index and the page count, which is at least 1.

    `page_index` is clamped, because `items` can shrink after a page's button is posted.
    """
    page_count = max(1, ceil(len(items) / page_size))
    page_index = max(0, min(page_index, page_count - 1))
    return items[page_index * page_size : (page_index + 1) * page_size], page_index, page_count
