"""Escape, measure and truncate user-supplied text for Discord messages."""

import re
from collections.abc import Iterable
from string.templatelib import Template

_INLINE_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|:(?=//)")
_LIST_MARKER = re.compile(r"^([ \t]*\d*)([-+.])(?=\s)", re.MULTILINE)
_SAFE_TEXT = re.compile(r"[A-Za-z0-9 ,'()·]*")
_ZERO_WIDTH_SPACE = "\u200b"


def escape_markdown(text: str) -> str:
    """Escape markdown, mentions, timestamps, lists and links."""
    if _SAFE_TEXT.fullmatch(text):
        return text
    escaped = _LIST_MARKER.sub(r"\1\\\2", _INLINE_MARKUP.sub(r"\\\g<0>", text))
    return escaped.replace("@", "@" + _ZERO_WIDTH_SPACE)


def format_markdown(template: Template) -> str:
    """Render `template`, escaping each interpolated value.

    The format spec `md`, as in `t"{line:md}"`, marks a value that is already markdown.
    """
    parts = []
    for part in template:
        if isinstance(part, str):
            parts.append(part)
        elif part.format_spec == "md":
            parts.append(part.value)
        else:
            parts.append(escape_markdown(format(part.value, part.format_spec)))
    return "".join(parts)


def format_inline_code(text: str) -> str:
    """Format `text` as inline code.

    Backticks cannot be escaped there, so they are replaced with a similar character.
    """
    return "`" + " ".join(text.replace("`", "ˋ").split()) + "`"


def get_utf16_length(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, as Discord counts it."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def truncate_text(text: str, max_length: int) -> str:
    """Truncate `text` to `max_length` UTF-16 code units, including a trailing ellipsis."""
    if len(text) * 2 <= max_length or get_utf16_length(text) <= max_length:
        return text
    prefix = text.encode("utf-16-le")[: (max_length - 1) * 2].decode("utf-16-le", errors="ignore")
    return prefix.rstrip("\\") + "…"


def format_mention(user_id: int) -> str:
    """Return a mention of `user_id`. It notifies the user only if listed in `Card.pings`."""
    return f"<@{user_id}>" if user_id else "a former member"


def format_mentions(user_ids: Iterable[int], role_ids: Iterable[int]) -> list[str]:
    return [*map(format_mention, user_ids), *(f"<@&{role_id}>" for role_id in role_ids)]
