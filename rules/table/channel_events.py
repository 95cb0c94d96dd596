"""The text of events about a channel, which a GM who reads the history may be unable to view.

The text holds a mention, whose name Discord displays only to the channel's viewers.
"""

import re

_CHANNEL_PATTERN = re.compile(
    r"(linked|unlinked|sent requests to|gave(?=.* its own table)) (?:(<#\d+>)|#.*)(.*)"
)
_MOVED_COUNT_PATTERN = re.compile(r", with [\d,]+ characters?$")


def split_channel_mention(text: str) -> tuple[str, str, str]:
    """Split an event's `text` into the text before its channel mention, that, and the rest.

    An event from 0.1.0 holds the channel's name instead, which is omitted.
    """
    if (match := _CHANNEL_PATTERN.fullmatch(text)) is None:
        return text, "", ""
    verb, mention, suffix = match.groups()
    if mention:
        return f"{verb} ", mention, suffix
    if verb == "gave":
        moved_count = _MOVED_COUNT_PATTERN.search(text)
        suffix = " its own table" + (moved_count[0] if moved_count else "")
    return f"{verb} a channel{suffix}", "", ""
