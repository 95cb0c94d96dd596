"""Parse a player's roll line, or a single formula, into a syntax tree."""

from collections.abc import Callable
from functools import lru_cache

from rules.dice.cursor import Cursor
from rules.dice.errors import (
    MAX_DICE,
    MAX_NESTING_DEPTH,
    MAX_NOTATION_LENGTH,
    MAX_REPEATS,
    MAX_TOTALS,
    TOO_MANY_DICE_MESSAGE,
    Correction,
    DiceError,
)
from rules.dice.grammar import ExpressionParser
from rules.dice.labels import parse_label, parse_leading_label
from rules.dice.names import NO_NAMES, NameIndex
from rules.dice.nodes import Comparison, Expr, RollLine, RollStatement
from rules.dice.syntax_hints import build_syntax_error
from rules.dice.tokens import DIE, compile_pattern

_REPEAT_COUNT_PATTERN = compile_pattern(r" *(\d+)(?: *#| +(?=\d+d[\d%f(]))")
_AMBIGUOUS_COUNT_PATTERN = compile_pattern(rf" *(\d+) +(?=d)({DIE})(?![a-z]{{3}})")
_SIGNED_DIE_PATTERN = compile_pattern(r"([+-])d(20|100|%)(?!\d)")
_COMMAND_PATTERN = compile_pattern(r" *[/!](?:r|roll) +")
_INLINE_ROLL_PATTERN = compile_pattern(r"\[\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\]")
_SEPARATORS_PATTERN = compile_pattern("[ ;]*")
_TRAILING_PERIOD_PATTERN = compile_pattern(r"\. *\Z")  # Phones turn two spaces into a period.
_MAX_TRUSTED_NESTING_DEPTH = 3 * MAX_NESTING_DEPTH  # Formulas nest bonuses and labels.


@lru_cache(maxsize=2048)
def parse_line(text: str, names: NameIndex = NO_NAMES, *, trusted: bool = False) -> RollLine:
    """Parse the roll line `text`, or raise DiceError.

    `trusted` is for notation that the bot generated. It removes the length limit and raises the
    nesting limit.
    """
    return _parse_with_corrections(text, lambda source: _parse_line(source, names, trusted))


@lru_cache(maxsize=512)
def parse_formula(text: str, names: NameIndex = NO_NAMES, *, has_digit_dice: bool = False) -> Expr:
    """Parse exactly one expression, with no repeats, comparison or trailing text.

    With `has_digit_dice`, `d66` is two d6 read as digits, as it is in a roll line.
    """
    return _parse_with_corrections(
        text, lambda source: _parse_formula(source, names, has_digit_dice)
    )


def _parse_with_corrections[Tree](text: str, parse: Callable[[str], Tree]) -> Tree:
    """Return `parse(text)`. A DiceError keeps only the corrections that `parse` accepts."""

    def is_valid(correction: Correction) -> bool:
        try:
            parse(correction.text)
        except DiceError:
            return False
        return True

    try:
        return parse(text)
    except DiceError as error:
        error.corrections = tuple(filter(is_valid, error.corrections))
        raise


def _parse_line(text: str, names: NameIndex, trusted: bool) -> RollLine:
    if not trusted:
        _check_length(text)
    cursor = Cursor(text)
    cursor.consume_pattern(_COMMAND_PATTERN)
    if "[[" in text:
        cursor.text = _INLINE_ROLL_PATTERN.sub(r" (\1) ", cursor.text)  # Preserves every index.
    max_depth = _MAX_TRUSTED_NESTING_DEPTH if trusted else MAX_NESTING_DEPTH
    statements = []
    total_count = dice_count = 0
    while cursor.consume_pattern(_SEPARATORS_PATTERN) and cursor.peek_character():
        start = cursor.position
        leading_label = parse_leading_label(cursor, names)
        repeat_count = _parse_repeat_count(cursor)
        _check_signed_die(cursor)
        expr_start = cursor.position
        # Generated notation spells digit dice out, so its d66 has 66 sides.
        parser = ExpressionParser(cursor, names, max_depth, has_digit_dice=not trusted)
        expr = parser.parse_expression()
        cursor.consume_pattern(_TRAILING_PERIOD_PATTERN)
        label = f"{leading_label} {parse_label(cursor, expr, expr_start, names)}".strip()
        statements.append(RollStatement(expr, repeat_count, label))
        total_count += repeat_count
        dice_count += repeat_count * parser.literal_dice_count
        if total_count > MAX_TOTALS:
            raise cursor.build_error(
                f"One command gives {MAX_TOTALS} totals at most. Split it.", start
            )
        if dice_count > MAX_DICE:
            raise cursor.build_error(TOO_MANY_DICE_MESSAGE, start)
    if not statements:
        raise DiceError("There is nothing to roll. Type some dice, such as 1d20+5.")
    return RollLine(tuple(statements))


def _parse_formula(text: str, names: NameIndex, has_digit_dice: bool) -> Expr:
    _check_length(text)
    cursor = Cursor(text)
    parser = ExpressionParser(cursor, names, has_digit_dice=has_digit_dice)
    expr = parser.parse_expression()
    cursor.consume_pattern(_TRAILING_PERIOD_PATTERN)
    if isinstance(expr, Comparison):
        raise DiceError("A formula gives a number, so it cannot compare. Remove the comparison.")
    if cursor.peek_character():
        default_hint = (
            "Only numbers and dice go here, as in 1d6+2. Remove this, or join it with a sign."
        )
        raise build_syntax_error(cursor, 0, default_hint)
    if parser.literal_dice_count > MAX_DICE:
        raise DiceError(TOO_MANY_DICE_MESSAGE)
    return expr


def _check_length(text: str) -> None:
    if len(text) > MAX_NOTATION_LENGTH:
        raise DiceError(f"That is over the limit of {MAX_NOTATION_LENGTH} characters. Shorten it.")


def _check_signed_die(cursor: Cursor) -> None:
    """Reject a leading `+d20` or `-d20`, which is advantage or disadvantage to Dice Maiden."""
    if cursor.peek_character() in "+-" and (match := cursor.peek_pattern(_SIGNED_DIE_PATTERN)):
        sign, sides = match.groups()
        # A percentile roll is usually better when it is lower.
        keep = "kh1" if (sign == "+") != (sides != "20") else "kl1"
        mode = "advantage" if sign == "+" else "disadvantage"
        raise cursor.build_error(
            f"Some bots read {match[0]} as {mode}.",
            None,
            cursor.build_correction(*match.span(), f"2d{sides}{keep}", f"for {mode}"),
            cursor.build_correction(*match.span(), f"{sign.strip('+')}1d{sides}", "for one die"),
        )


def _parse_repeat_count(cursor: Cursor) -> int:
    if ambiguous_match := cursor.peek_pattern(_AMBIGUOUS_COUNT_PATTERN):
        count, die = ambiguous_match.groups()
        span = ambiguous_match.start(1), ambiguous_match.end()
        raise cursor.build_error(
            "That could be one roll or several.",
            ambiguous_match.end(1),
            cursor.build_correction(*span, f"{count}{die}", "to add the dice up"),
            cursor.build_correction(*span, f"{count}#{die}", "for separate rolls"),
        )
    match = cursor.consume_pattern(_REPEAT_COUNT_PATTERN)
    if not match:
        return 1
    repeat_count = cursor.parse_integer(match[1])
    if not 1 <= repeat_count <= MAX_REPEATS:
        raise cursor.build_error(f"Repeat a roll from 1 to {MAX_REPEATS} times.", match.start(1))
    return repeat_count
