"""Distinguish a label from text that was meant to change the roll."""

import re
import unicodedata

from rules.dice.cursor import Cursor
from rules.dice.names import NameIndex
from rules.dice.nodes import Comparison, Dice, Expr, strip_labels
from rules.dice.phrases import find_phrase
from rules.dice.syntax_hints import SYMBOL_HOMOGLYPH, build_syntax_error
from rules.dice.tokens import (
    COMMENT,
    CONDITION,
    DIE,
    LETTER,
    OPERATOR_WORD,
    WORD_CHARACTER,
    WORD_END,
    compile_pattern,
)

_INERT_LABEL_REASON = "This would be only a label, and would not change the roll."
_WORDS = rf"(?!{DIE}{WORD_END}){LETTER}(?:{LETTER}|[ ']|(?<! )-(?! ))*"
_LEADING_LABEL_PATTERN = compile_pattern(rf"(?:\( *({_WORDS})\) +|({_WORDS}): *)(?=\d|{DIE})")
_LABEL_MARKER_PATTERN = compile_pattern(f"#|(?<= ){COMMENT}")
_LABEL_START_PATTERN = compile_pattern(rf"""[("':]?{LETTER}|<?@|<[#:]|<a:""")
# "2d6 for damage", even if a stat is named FOR.
_FOR_PHRASE_PATTERN = compile_pattern(f"for +{LETTER}")
_ARITHMETIC_SYMBOL_PATTERN = compile_pattern("[-*/]")
_MENTION_PATTERN = compile_pattern(r"<(?:[@#][!&]?|a?:\w+:)\d+>")
_EMBEDDED_NOTATION_PATTERN = compile_pattern(
    rf"\d|\+ *[^ +]|[-*/<>=≤≥] *\("
    rf"|(?<!{WORD_CHARACTER})(?:{DIE}{WORD_END}|(?=k[hl]){OPERATOR_WORD})"
)
_MALFORMED_OPERATOR_PATTERN = compile_pattern(
    rf"(?!(?:vs|dc|ac|tn) *\d)[a-z]{{1,2}}{CONDITION}"
    rf"|(?:r[or]?|i[er]|m[ia][nx]?|[etfx]) *{CONDITION}"
    rf"|(?:r[or]|ir|d%|df|xo?){WORD_END}|{OPERATOR_WORD}|{SYMBOL_HOMOGLYPH}"
)


def parse_leading_label(cursor: Cursor, names: NameIndex) -> str:
    """Consume a label before the dice, as in `(Attack) 1d20+5` or `Attack: 1d20+5`."""
    match = cursor.peek_pattern(_LEADING_LABEL_PATTERN)
    if match is None:
        return ""
    start, end = match.span(match.lastindex or 0)
    may_be_count = match[1] and names.match_name(cursor.text, start)
    if may_be_count and cursor.text[match.end()] in "dD":
        return ""
    if find_phrase(cursor.text[start:end], ""):
        raise cursor.build_error(f"{_INERT_LABEL_REASON} Put it after the dice.", start)
    cursor.position = match.end()
    return cursor.get_input_slice(start, end)


def parse_label(cursor: Cursor, expr: Expr, expr_start: int, names: NameIndex) -> str:
    """Consume the rest of the statement as its label.

    Without a `#`, raise DiceError if it has a number, notation or a word with a rules meaning.
    """
    if cursor.peek_character() in ("", ";"):
        return ""
    end = (cursor.text + ";").index(";", cursor.position)
    if not cursor.consume_pattern(_LABEL_MARKER_PATTERN):
        _check_label_start(cursor, expr_start)
        _check_missing_plus(cursor, expr, names)
        _check_label_text(cursor, expr, expr_start, end, names)
    start, cursor.position = cursor.position, end
    return cursor.get_input_slice(start, end)


def _check_label_start(cursor: Cursor, expr_start: int) -> None:
    category = unicodedata.category(cursor.text[cursor.position])
    if (
        cursor.text[cursor.position - 1] not in " ]"
        or not cursor.peek_pattern(_LABEL_START_PATTERN)
        or cursor.peek_pattern(_MALFORMED_OPERATOR_PATTERN)
        or category[0] in "NC"
        or (category in ("Sm", "Pd") and cursor.text[cursor.position] != "<")
    ):
        raise build_syntax_error(cursor, expr_start)


def _check_missing_plus(cursor: Cursor, expr: Expr, names: NameIndex) -> None:
    if cursor.peek_pattern(_FOR_PHRASE_PATTERN):
        return
    start = cursor.position
    term = strip_labels(expr.left if isinstance(expr, Comparison) else expr)
    if isinstance(term, Dice) and (match := names.match_name(cursor.text, start)):
        corrections = [cursor.build_correction(start, start, "# ", "for a label")]
        if not isinstance(expr, Comparison):
            expr_end = len(cursor.text[:start].rstrip())
            corrections.insert(0, cursor.build_correction(expr_end, start, "+", "to add it"))
        raise cursor.build_error(f"{match[0]} could be a bonus or a label.", None, *corrections)


def _check_label_text(
    cursor: Cursor, expr: Expr, expr_start: int, end: int, names: NameIndex
) -> None:
    start = cursor.position
    label = _MENTION_PATTERN.sub(lambda mention: " " * len(mention[0]), cursor.text[start:end])
    corrections = []
    if phrase := find_phrase(label, cursor.get_input_slice(expr_start, start)):
        match, translations = phrase
        other_words = cursor.input_text[start : start + match.start()]
        corrections = [
            cursor.build_correction(
                expr_start, start + match.end(), f"{text} {other_words}", purpose
            )
            for text, purpose in (() if isinstance(expr, Comparison) else translations)
        ]
    elif notation := _find_notation(label, names):
        match = notation
    else:
        return
    raise cursor.build_error(
        _INERT_LABEL_REASON,
        start + match.start(),
        *corrections,
        cursor.build_correction(start, start, "# ", "for a label"),
    )


def _find_notation(label: str, names: NameIndex) -> re.Match[str] | None:
    symbols = _ARITHMETIC_SYMBOL_PATTERN.finditer(label)
    return _EMBEDDED_NOTATION_PATTERN.search(label) or next(
        (symbol for symbol in symbols if names.match_name(label, symbol.end())), None
    )
