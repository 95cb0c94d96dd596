"""The parser's position in the input text."""

import re

from rules.dice.errors import (
    MAX_VALUE,
    TOO_LARGE_MESSAGE,
    Correction,
    DiceError,
    format_error_pointer,
)
from rules.dice.tokens import normalize_symbols

_MAX_DIGITS = 40
# Invisible characters in pasted text, and the variation selector that phones append to an operator
# to render it as an emoji.
_INVISIBLE_PATTERN = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]|(?<=[✖➕➖➗])\ufe0f")


class Cursor:
    """Scans the normalized `text`. Labels and errors quote `input_text`, at the same indexes."""

    __slots__ = ("input_text", "position", "text")

    def __init__(self, input_text: str) -> None:
        self.input_text = (
            input_text if input_text.isascii() else _INVISIBLE_PATTERN.sub("", input_text)
        )
        self.text = normalize_symbols(self.input_text)
        self.position = 0

    def peek_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.position)

    def consume_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def peek_character(self) -> str:
        """Skip spaces and return the next character without consuming it, or "" at the end."""
        while (character := self.text[self.position : self.position + 1]) == " ":
            self.position += 1
        return character

    def parse_integer(self, digits: str) -> int:
        """Convert the just-consumed `digits`. Raise DiceError if the value exceeds `MAX_VALUE`."""
        if len(digits) > _MAX_DIGITS or (value := int(digits)) > MAX_VALUE:
            raise self.build_error(TOO_LARGE_MESSAGE, self.text.rfind(digits, 0, self.position))
        return value

    def get_input_slice(self, start: int, end: int) -> str:
        """Return `input_text[start:end]` with its whitespace collapsed."""
        return " ".join(self.input_text[start:end].split())

    def build_correction(self, start: int, end: int, replacement: str, purpose: str) -> Correction:
        """Return the input with `replacement` in place of the range from `start` to `end`."""
        text = self.input_text[:start] + replacement + self.input_text[end:]
        return Correction(" ".join(text.split()), purpose)

    def build_error(
        self, reason: str, position: int | None = None, *corrections: Correction
    ) -> DiceError:
        position = self.position if position is None else position
        return DiceError(reason, format_error_pointer(self.input_text, position), corrections)
