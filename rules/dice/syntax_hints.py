"""Explain text that cannot follow an expression, and propose corrections."""

import re
from typing import NamedTuple

from rules.dice.cursor import Cursor
from rules.dice.errors import DiceError
from rules.dice.tokens import CONDITION, DIE, OPERATOR_WORD, RELATION, WORD_END, compile_pattern

MISSPELLED_ADVANTAGE = rf"(dis?)?adv[ante]{{1,5}}ge?{WORD_END}"
# Japanese and Russian keyboards produce these for minus and x, and a dot can mean multiplication.
SYMBOL_HOMOGLYPH = r"[ーхХ·•] *[(\d]"
_LABEL_ADVICE = "For a label, put # first."
_DEFAULT_REASON = "This is not dice notation. Write it like 4d6kh3+2, with a # before any label."


class _Hint(NamedTuple):
    pattern: re.Pattern[str]
    reason: str
    templates: tuple[tuple[str, str], ...]
    """Replacements with their purposes. {0} is the expression, and {1} the pattern's group."""


def _build_hint(source: str, reason: str, *templates: tuple[str, str]) -> _Hint:
    return _Hint(compile_pattern(source), reason, templates)


_HINTS = (
    _build_hint(
        f"r({CONDITION})",
        "Bots disagree on r: ro re-rolls once, and rr repeatedly.",
        ("{0}ro{1}", "to re-roll once"),
        ("{0}rr{1}", "to re-roll until it stops"),
    ),
    _build_hint(
        f"e({CONDITION}|{WORD_END})",
        "Bots disagree on e: ! explodes repeatedly, and !o once.",
        ("{0}!{1}", "to explode repeatedly"),
        ("{0}!o{1}", "to explode once"),
    ),
    _build_hint(
        r"t(\d+)", "Only dice are counted, as in 5d10t7.", ("{0} >= {1}", "to test the total")
    ),
    _build_hint(
        f"({DIE}){WORD_END}",
        "These dice need a sign or a semicolon before them.",
        ("{0}+{1}", "to add them"),
        ("{0}; {1}", "to roll them apart"),
    ),
    _build_hint(
        f"x *({DIE})",
        "x could repeat or multiply.",
        ("{0}#{1}", "to repeat"),
        ("({0})*{1}", "to multiply"),
    ),
    _build_hint(
        f"xo({CONDITION}|{WORD_END})", "Dice explode with !.", ("{0}!o{1}", "to explode once")
    ),
    _build_hint(
        r"x *(\d+)",
        "x could explode dice, multiply or repeat.",
        ("{0}!{1}", "to explode on that face"),
        ("({0})*{1}", "to multiply"),
        ("{1}#{0}", "to repeat"),
    ),
    _build_hint(f"x({CONDITION}|{WORD_END})", "Dice explode with !.", ("{0}!{1}", "to explode")),
    _build_hint(r"[.,]\d", "Numbers are whole and have no separators. For a half, write /2."),
    _build_hint(
        ",", f"Rolls are separated by a semicolon. {_LABEL_ADVICE}", ("{0};", "for two rolls")
    ),
    _build_hint(
        r"(?<=[kdhl] )(\d+)",
        "A count goes straight after its operator, as in 4d6k3, and a bonus needs a sign.",
        ("{0}{1}", "for a count of dice"),
    ),
    _build_hint(
        r"(\d+)",
        "This number needs a sign before it.",
        ("{0}+{1}", "to add it"),
        ("{0} # {1}", "for a label"),
    ),
    _build_hint(f"d{WORD_END}", "Put the number of sides straight after the d, as in 2d6."),
    _build_hint(SYMBOL_HOMOGLYPH, f"Write - to subtract, or * to multiply. {_LABEL_ADVICE}"),
    _build_hint(OPERATOR_WORD, "This operator must come straight after dice, as in 4d6kh3+2."),
    _build_hint(RELATION, "A roll can have one comparison, outside any brackets: 1d20+5 >= 15."),
    _build_hint(r"\)", "This bracket was never opened. Remove it, or add a ( before it."),
    _build_hint(r"\[", "A label in brackets needs some text and a closing ], as in 2d6[fire]."),
    _build_hint(r"\(", f"To multiply, write * before the bracket. {_LABEL_ADVICE}"),
)


def build_syntax_error(
    cursor: Cursor, expr_start: int, default_reason: str = _DEFAULT_REASON
) -> DiceError:
    """Return the error for text at `cursor` that cannot follow the expression at `expr_start`."""
    expr_text = cursor.get_input_slice(expr_start, cursor.position)
    for hint in _HINTS:
        if match := cursor.peek_pattern(hint.pattern):
            corrections = (
                cursor.build_correction(
                    expr_start, match.end(), template.format(expr_text, *match.groups()), purpose
                )
                for template, purpose in hint.templates
            )
            return cursor.build_error(hint.reason, None, *corrections)
    return cursor.build_error(default_reason)
