"""Text normalization, name matching and number formatting."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rules.common.errors import UserError

_CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069\ufeff]")
_BLANK_CHARACTERS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and symbols that render as blank.
_WORD_PATTERN = re.compile(r"\w+")
_MAX_SUGGESTIONS = 12
_MAX_WORD_MATCHES = 5
_MAX_CACHE_ENTRIES = 2048
_MAX_CACHE_ENTRY_LENGTH = 200


def normalize_whitespace(text: str) -> str:
    """Remove control characters from `text` and collapse it to one line with single spaces."""
    return " ".join(_CONTROL_CHARACTER_PATTERN.sub("", text).split())


def normalize_lines(text: str) -> str:
    """Normalize the whitespace of each line in `text`, preserving the line breaks."""
    return "\n".join(normalize_whitespace(line) for line in text.strip().splitlines())


class _NormalizedNames(dict[str, str]):
    """A cache that omits long input, which `lru_cache` would retain."""

    def __missing__(self, text: str) -> str:
        if text.isascii() and text.isprintable():
            name = " ".join(text.lower().split())
        else:
            name = normalize_whitespace(unicodedata.normalize("NFKC", text))
            name = name.casefold().replace("’", "'")
        if len(text) + len(name) <= _MAX_CACHE_ENTRY_LENGTH:
            if len(self) >= _MAX_CACHE_ENTRIES:
                self.clear()
            self[text] = name
        return name


normalize_name = _NormalizedNames().__getitem__
"""Return the case-folded form of a text that is used to compare names."""


def has_visible_characters(text: str) -> bool:
    return any(
        unicodedata.category(character)[0] in "LNPS" and character not in _BLANK_CHARACTERS
        for character in text
    )


def find_closest_name(
    text: str, spellings: Mapping[str, str], *, cutoff: float = 0.6
) -> str | None:
    """Return the name whose key in `spellings` is closest to `text`, or None below `cutoff`."""
    matches = difflib.get_close_matches(normalize_name(text), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def index_spellings(names: Iterable[str]) -> dict[str, str]:
    """Map the normalized form of each name in `names` to the name."""
    return {normalize_name(name): name for name in names}


def list_word_matches(text: str, spellings: Mapping[str, str]) -> list[str]:
    """Return the names whose key in `spellings` has every word of `text`.

    The shortest come first, not counting a qualifier after a comma, as in "Rope, silk".
    """
    words = set(_WORD_PATTERN.findall(normalize_name(text)))
    names = {
        name
        for spelling, name in spellings.items()
        if words and words.issubset(_WORD_PATTERN.findall(spelling))
    }
    return sorted(names, key=lambda name: (len(name.partition(",")[0]), name))


def resolve_name(text: str, spellings: Mapping[str, str], noun: str, hint: str = "") -> str:
    """Return the name that `text` matches exactly or as a unique prefix.

    Otherwise raise a `UserError` with suggestions. `noun` says what the names are, such as "stat".
    `hint` is a sentence that follows the suggestions if no name is similar.
    """
    normalized_text = normalize_name(text)
    if normalized_text in spellings:
        return spellings[normalized_text]
    prefix_matches = {
        name for spelling, name in spellings.items() if spelling.startswith(normalized_text)
    }
    if normalized_text and len(prefix_matches) == 1:
        return prefix_matches.pop()
    names = list(dict.fromkeys(spellings.values()))
    if normalized_text and 1 < len(prefix_matches) <= _MAX_SUGGESTIONS:
        advice = f"Did you mean {format_list(sorted(prefix_matches), 'or')}?"
    elif word_matches := list_word_matches(text, spellings):
        advice = f"Did you mean {format_list(word_matches[:_MAX_WORD_MATCHES], 'or')}?"
    elif suggestion := find_closest_name(text, spellings):
        advice = f"Did you mean {suggestion}?"
    elif not names:
        advice = hint or "There are none."
    elif hint and len(names) > _MAX_SUGGESTIONS:
        advice = hint
    else:
        advice = f"Try {format_list(names[:_MAX_SUGGESTIONS], 'or')}. {hint}".rstrip()
    raise UserError(f"There is no {noun} called “{normalize_whitespace(text)[:60]}”. {advice}")


def format_list(items: Iterable[object], conjunction: str = "and") -> str:
    *leading_items, last_item = [str(item) for item in items]
    return f"{', '.join(leading_items)} {conjunction} {last_item}" if leading_items else last_item


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def format_number(value: int) -> str:
    return str(value).replace("-", "−")


@lru_cache(256)
def format_signed_number(value: int) -> str:
    return f"{value:+}".replace("-", "−")
