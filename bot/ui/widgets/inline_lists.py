"""Join items into one line with dot separators."""

DOT_SEPARATOR = "\u00a0· "
_MAX_NONBREAKING_LENGTH = 30
"""The width of a phone's line. A longer item without spaces would wrap inside a word."""


def join_with_dots(*items: str) -> str:
    """Join the non-empty `items` with `DOT_SEPARATOR`."""
    return DOT_SEPARATOR.join(filter(None, items))


def join_nonbreaking_items(*items: str) -> str:
    """Join `items` with dots, so that a line wraps inside an item only if it is too long."""
    return join_with_dots(
        *(
            item.replace(" ", "\u00a0") if len(item) <= _MAX_NONBREAKING_LENGTH else item
            for item in items
        )
    )
