"""Recursive-descent parser for one dice expression."""

import re
from copy import replace

from rules.dice import tokens
from rules.dice.arithmetic import get_sides_error
from rules.dice.binding import rewrite_tree
from rules.dice.cursor import Cursor
from rules.dice.errors import MAX_NESTING_DEPTH, DiceError
from rules.dice.names import NameIndex
from rules.dice.nodes import (
    Chain,
    Comparison,
    CountSuccesses,
    Dice,
    Expr,
    FunctionCall,
    Keep,
    Labelled,
    Name,
    Number,
    has_dice,
    negate_expression,
    strip_labels,
    walk_tree,
)
from rules.dice.operators import parse_operators
from rules.dice.printer import find_ambiguous_comparison
from rules.dice.syntax_hints import build_syntax_error
from rules.dice.tokens import LETTER, WORD_CHARACTER, WORD_END, compile_pattern

_DICE_OR_NUMBER_PATTERN = compile_pattern(r"(\d*)d(?=[\d%f(])|(\d+)")
_DICE_PREFIX_PATTERN = compile_pattern(r"d(?=[\d%f(])")
_SIDES_PATTERN = compile_pattern(r"\d+|%|f")
_FUNCTION_PATTERN = compile_pattern(rf"({'|'.join(tokens.FUNCTION_NAMES)}) *(?=\()")
_SUFFIX_PATTERN = compile_pattern(
    rf" *(?:\[( *[^\[\] ][^\[\]]*)\]|(?:with +)?({tokens.ADVANTAGE}))"
)
_ADVANTAGE_PATTERN = compile_pattern(f" *({tokens.ADVANTAGE})")
# The lookahead excludes Discord mentions.
_RELATION_PATTERN = compile_pattern(f" *({tokens.RELATION})(?![@#:]|a:)")
_WORDS_PATTERN = compile_pattern(f"{LETTER}{WORD_CHARACTER}*(?: +{WORD_CHARACTER}+){{0,3}}")
_DIGIT_DICE_PATTERN = compile_pattern(r"(\d*)d(44|66|88|666)(?!\d)")
_DIFFICULTY_PATTERN = compile_pattern(
    r"(?<= )(?:(?:(?:vs\.?|versus|against) +)?(?P<noun>dc|ac)[ :=]*|(?:vs\.?|versus|against) *)"
    rf"(?P<number>\d+)(?(noun)(?= *(?:$|[;#]|\. *$)| +{LETTER})|(?= *(?:$|[;#]|\. *$)))"
)
_TERM_END_PATTERN = compile_pattern(r"(?= *\[)|$")
_DF_WORD_PATTERN = compile_pattern(f"df(?!{WORD_END}|{tokens.OPERATOR}|{tokens.ADVANTAGE})")


class ExpressionParser:
    """Parses one expression at the cursor, stopping at the first text that cannot extend it."""

    __slots__ = (
        "_advantage",
        "_cursor",
        "_depth",
        "_has_digit_dice",
        "_last_group",
        "_max_depth",
        "_names",
        "literal_dice_count",
    )

    def __init__(
        self,
        cursor: Cursor,
        names: NameIndex,
        max_depth: int = MAX_NESTING_DEPTH,
        *,
        has_digit_dice: bool = False,
    ) -> None:
        """With `has_digit_dice`, `d66` is two d6 read as digits instead of a 66-sided die."""
        self._has_digit_dice = has_digit_dice
        self._cursor = cursor
        self._names = names
        self._max_depth = max_depth
        self._depth = 0
        self.literal_dice_count = 0  # Excludes computed counts, which the roller checks.
        self._last_group: Expr | None = None
        self._advantage: tuple[Keep, int] | None = None

    def parse_expression(self) -> Expr:
        cursor = self._cursor
        if leading_advantage := cursor.consume_pattern(_ADVANTAGE_PATTERN):
            self._record_advantage(leading_advantage.start(1))
        start = cursor.position
        expr = self._parse_sum()
        if match := cursor.consume_pattern(_RELATION_PATTERN):
            is_parenthesized = strip_labels(expr) is self._last_group
            expr = Comparison(expr, tokens.normalize_relation(match[1]), self._parse_sum())
            if not is_parenthesized and (ambiguity := find_ambiguous_comparison(expr)):
                relation, number = ambiguity[1].relation, ambiguity[1].number
                raise self._build_comparison_error(start, match, relation, number)
        elif (match := cursor.peek_pattern(_DIFFICULTY_PATTERN)) and _is_d20_test(expr, match):
            cursor.position = match.end()
            expr = Comparison(expr, ">=", Number(cursor.parse_integer(match["number"])))
        return self._apply_advantage(expr, *self._advantage) if self._advantage else expr

    def _build_comparison_error(
        self, start: int, match: re.Match[str], relation: str, number: int
    ) -> DiceError:
        cursor = self._cursor
        dice_text = cursor.get_input_slice(start, match.start())
        success = {">": f"{number + 1}", ">=": f"{number}"}.get(relation, f"{relation}{number}")
        counting_text = _TERM_END_PATTERN.sub(f"t{success}", dice_text, count=1)
        total_text = f"({dice_text}){relation}{number}"
        return cursor.build_error(
            "That could count dice or test their total.",
            match.start(1),
            cursor.build_correction(
                start, cursor.position, f"{counting_text} ", "to count successes"
            ),
            cursor.build_correction(
                start, cursor.position, f"{total_text} ", "to compare the total"
            ),
        )

    def _parse_sum(self) -> Expr:
        cursor = self._cursor
        first = self._parse_product()
        rest = []
        while (symbol := cursor.peek_character()) in ("+", "-"):
            cursor.position += 1
            rest.append((symbol, self._parse_product()))
        return Chain(first, tuple(rest)) if rest else first

    def _parse_product(self) -> Expr:
        cursor = self._cursor
        first = self._parse_operand()
        rest = []
        while (symbol := cursor.peek_character()) in ("*", "/"):
            cursor.position += 1
            rest.append((symbol, self._parse_operand()))
        return Chain(first, tuple(rest)) if rest else first

    def _parse_operand(self) -> Expr:
        cursor = self._cursor
        is_negative = False
        while (character := cursor.peek_character()) in ("+", "-"):
            is_negative ^= character == "-"
            cursor.position += 1
        expr = self._parse_atom(character)
        has_label = False
        while (suffix := cursor.peek_pattern(_SUFFIX_PATTERN)) and not (has_label and suffix[1]):
            cursor.position = suffix.end()
            if suffix[1]:
                expr, has_label = Labelled(expr, cursor.get_input_slice(*suffix.span(1))), True
            else:
                self._record_advantage(suffix.start(2))
        return negate_expression(expr) if is_negative else expr

    def _parse_atom(self, character: str) -> Expr:
        cursor = self._cursor
        start = cursor.position
        if character == "(":
            (inner,) = self._parse_parenthesized_list(max_count=1)
            self._last_group = strip_labels(inner)
            return (
                self._parse_dice(self._validate_size(inner, start))
                if cursor.consume_pattern(_DICE_PREFIX_PATTERN)
                else inner
            )
        if (
            self._names
            and not character.isdigit()
            and (name_match := self._names.match_name(cursor.text, start))
        ):
            cursor.position = name_match[1]
            return Name(name_match[0])
        if self._has_digit_dice and (match := cursor.consume_pattern(_DIGIT_DICE_PATTERN)):
            return self._parse_digit_dice(match)
        if not cursor.peek_pattern(_DF_WORD_PATTERN) and (
            match := cursor.consume_pattern(_DICE_OR_NUMBER_PATTERN)
        ):
            if match[2]:
                return Number(cursor.parse_integer(match[2]))
            count = cursor.parse_integer(match[1]) if match[1] else 1
            if count == 0:
                raise cursor.build_error("Roll at least one die, as in 1d6.", start)
            self.literal_dice_count += count
            return self._parse_dice(count)
        if match := cursor.consume_pattern(_FUNCTION_PATTERN):
            function = match[1].lower()
            arguments = self._parse_parenthesized_list(
                max_count=None if function in ("min", "max") else 1
            )
            if function in ("min", "max") and len(arguments) == 1:
                raise cursor.build_error(
                    f"Give {function} two values or more: {function}(d6, 3).", start
                )
            return FunctionCall(function, arguments)
        raise self._build_missing_operand_error()

    def _parse_digit_dice(self, match: re.Match[str]) -> Expr:
        count, digits = match.groups()
        if count:
            cursor = self._cursor
            digit_dice = f"d{digits}" if count == "1" else f"{count}#d{digits}"
            raise cursor.build_error(
                f"d{digits} could be dice read as digits, or a die of {digits} sides.",
                match.start(),
                cursor.build_correction(*match.span(), digit_dice, "for digits"),
                cursor.build_correction(
                    *match.span(), f"{count}d({digits})", f"for {digits} sides"
                ),
            )
        self.literal_dice_count += len(digits)
        die = Dice(1, int(digits[0]))
        first, *rest = (
            Chain(die, (("*", Number(10**power)),)) if power else die
            for power in reversed(range(len(digits)))
        )
        return Chain(first, tuple(("+", operand) for operand in rest))

    def _parse_parenthesized_list(self, max_count: int | None) -> tuple[Expr, ...]:
        cursor = self._cursor
        opening_position = cursor.position
        self._depth += 1
        if self._depth > self._max_depth:
            raise cursor.build_error(
                f"Brackets can nest {MAX_NESTING_DEPTH} deep at most. Use fewer."
            )
        expressions: list[Expr] = []
        while not expressions or (cursor.peek_character() == "," and len(expressions) != max_count):
            cursor.position += 1
            start = cursor.position
            expressions.append(self._parse_sum())
        character = cursor.peek_character()
        if character in ("", ";"):
            raise cursor.build_error("This bracket is never closed. Add a ).", opening_position)
        if character != ")":
            raise build_syntax_error(cursor, start, "Close the bracket here with a ).")
        cursor.position += 1
        self._depth -= 1
        return tuple(expressions)

    def _parse_dice(self, count: int | Expr) -> Dice:
        cursor = self._cursor
        start = cursor.position
        match = cursor.consume_pattern(_SIDES_PATTERN)
        if not match:
            dice = Dice(
                count, self._validate_size(self._parse_parenthesized_list(max_count=1)[0], start)
            )
        elif match[0] in "fF":
            dice = Dice(count, 3, fudge=True)
        else:
            sides = 100 if match[0] == "%" else cursor.parse_integer(match[0])
            if error_message := get_sides_error(sides):
                raise cursor.build_error(error_message, start)
            dice = Dice(count, sides)
        return parse_operators(cursor, dice)

    def _validate_size(self, expr: Expr, start: int) -> Expr:
        if has_dice(expr):
            raise self._cursor.build_error(
                "Dice cannot decide a count or a number of sides, and operators go inside the "
                "brackets. Roll those dice first, then use their total.",
                start,
            )
        return expr

    def _build_missing_operand_error(self) -> DiceError:
        cursor = self._cursor
        match = cursor.peek_pattern(_WORDS_PATTERN)
        if not match:
            return cursor.build_error("Dice or a number should come here, as in 1d20+5.")
        word = match[0].split()[0]
        if word.lower() in tokens.FUNCTION_NAMES:
            return cursor.build_error(f"Put brackets after {word}, as in max(d6, 3) or ceil(d6/2).")
        if word.lower() == "d":
            return cursor.build_error("Put the number of sides straight after the d, as in d20.")
        if not self._names:
            return cursor.build_error(
                f"“{word}” is not dice notation, and names need a character. "
                "Use a number, as in 1d20+5."
            )
        closest_name = self._names.find_closest(match[0])
        hint = (
            f"Did you mean {closest_name}?"
            if closest_name
            else "Check the spelling, or use a number."
        )
        return cursor.build_error(f"Nothing here is called “{word}”. {hint}")

    def _record_advantage(self, position: int) -> None:
        if self._advantage:
            raise self._cursor.build_error(
                "Use one adv or one dis, or neither if they cancel.", position
            )
        self._advantage = Keep("kh" if self._cursor.text[position] in "aA" else "kl", 1), position

    def _apply_advantage(self, expr: Expr, keep: Keep, position: int) -> Expr:
        d20 = next(
            (node for node in walk_tree(expr) if isinstance(node, Dice) and node.sides == 20), None
        )
        if (
            d20 is None
            or d20.count != 1
            or any(isinstance(operator, Keep) for operator in d20.operators)
        ):
            raise self._cursor.build_error(
                "adv and dis need a single d20, as in d20+5 adv. "
                "For other dice, keep the highest or lowest: 2d6kh1, 2d6kl1.",
                position,
            )
        operators = sorted(
            (*d20.operators, keep), key=lambda operator: isinstance(operator, CountSuccesses)
        )
        two_d20 = replace(d20, count=2, operators=tuple(operators))
        return rewrite_tree(expr, lambda node: two_d20 if node is d20 else None)


def _is_d20_test(expr: Expr, match: re.Match[str]) -> bool:
    """Return whether a difficulty such as `vs 15` can only be a number for `expr` to reach.

    A bare d20 or any other die may be rolled under its target.
    """
    has_d20 = any(isinstance(node, Dice) and node.sides == 20 for node in walk_tree(expr))
    return has_d20 and (match["noun"] is not None or isinstance(expr, Chain))
