"""Limits of the dice language, and its error type."""

from typing import NamedTuple

from rules.common.errors import UserError

MAX_NOTATION_LENGTH = 500
MAX_NESTING_DEPTH = 30
MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_REPEATS = 25
MAX_TOTALS = 50  # Low enough that one reply can always list every total.
MAX_VALUE = 10**15

TOO_MANY_DICE_MESSAGE = (
    f"That needs more than {MAX_DICE:,} dice, counting re-rolls and explosions. Roll fewer."
)
TOO_LARGE_MESSAGE = "Numbers must stay within ±10^15. Use smaller ones."

_EXCERPT_LENGTH = 22


class Correction(NamedTuple):
    """The whole input, rewritten to mean `purpose`, such as "to re-roll once"."""

    text: str
    purpose: str


class DiceError(UserError):
    """Notation cannot be parsed or rolled. `pointer` is an excerpt with a caret under it."""

    def __init__(
        self, reason: str, pointer: str = "", corrections: tuple[Correction, ...] = ()
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.pointer = pointer
        self.corrections = corrections

    def __str__(self) -> str:
        advice = ", or ".join(f"{text} {purpose}" for text, purpose in self.corrections)
        return f"{self.reason} Write {advice}." if advice else self.reason


def format_error_pointer(text: str, position: int) -> str:
    """Return an excerpt of `text` and, on a second line, a caret under `position`."""
    start = max(0, min(position - _EXCERPT_LENGTH // 2, len(text) - _EXCERPT_LENGTH))
    end = start + _EXCERPT_LENGTH
    prefix = ("…" if start else "") + text[start:position]
    excerpt = prefix + text[position:end] + ("…" if end < len(text) else "")
    printable_excerpt = "".join(
        character if character.isprintable() else " " for character in excerpt
    )
    return f"{printable_excerpt}\n{' ' * len(prefix)}^"
