"""Format rolled dice as text, reducing detail in stages to fit a length limit."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

from bot.ui.text import escape_markdown, get_utf16_length, truncate_text
from rules.common.text import format_number
from rules.dice import Die, RollLine, RollResult, RollStatement
from rules.dice.arithmetic import get_trigger_faces
from rules.dice.nodes import (
    Chain,
    Dice,
    Explode,
    Expr,
    Number,
    Reroll,
    negate_expression,
    strip_labels,
)
from rules.dice.printer import NotationPrinter

type StatementResults = tuple[RollResult, ...]

_MAX_DICE_BY_STAGE = (1_000, 30, 10, 3, 0)  # Dice listed per term, by detail stage.
_OPERATOR_SYMBOLS = {"-": "−", "*": "×", "/": "÷", ">=": "≥", "<=": "≤"}
_FUDGE_SYMBOLS = {-1: "−", 0: "0", 1: "+"}
_SCORE_SYMBOLS = {-1: "✗", 0: "", 1: "✓"}
_MAX_SHORT_LABEL_LENGTH = 30


@dataclass(frozen=True, slots=True, eq=False)
class _TextStyle:
    markdown: bool

    def format_bold_text(self, text: object) -> str:
        return f"**{text}**" if self.markdown else str(text)

    def format_total(self, value: int) -> str:
        """Format `value`. Plain text uses an ASCII minus sign, which other programs can parse."""
        return format_number(value) if self.markdown else str(value)

    def format_strikethrough(self, text: str) -> str:
        return f"~~{text}~~" if self.markdown else f"~{text}~"

    def format_subtext(self, text: str) -> str:
        return f"-# {text}" if self.markdown else text

    def escape_text(self, text: str) -> str:
        if not text.isprintable():
            text = "".join(char if char.isprintable() or char == "\u200d" else " " for char in text)
        return escape_markdown(text) if self.markdown else text


_MARKDOWN_STYLE, _PLAIN_STYLE = _TextStyle(markdown=True), _TextStyle(markdown=False)


class _BreakdownPrinter(NotationPrinter):
    """Prints notation with each dice term followed by its rolled faces."""

    def __init__(self, result: RollResult, style: _TextStyle, max_dice: int) -> None:
        self._pools = iter(result.pools)
        self._style = style
        self._max_dice = max_dice

    def format_dice(self, dice: Dice) -> str:
        pool = next(self._pools)
        term = super().format_dice(dice)
        if not self._max_dice:
            return f"{term} (={pool.total})"
        style, is_fudge = self._style, dice.fudge
        faces = [_format_die(die, is_fudge, style) for die in pool.dice[: self._max_dice]]
        if len(pool.dice) > self._max_dice:
            faces.append(f"… {len(pool.dice) - self._max_dice} more")
        return f"{term} ({', '.join(faces) or 'no dice'})"

    def format_operation(self, sign: str, operand: Expr, chain: Chain) -> str:
        """Format a negative bonus as a subtraction: `− 2` instead of `+ -2`."""
        bare_operand = strip_labels(operand)
        if sign == "+" and isinstance(bare_operand, Number) and bare_operand.value < 0:
            sign, operand = "-", negate_expression(operand)
        return super().format_operation(sign, operand, chain)

    def format_label(self, label: str) -> str:
        return " " + self._style.escape_text(f"[{label}]")

    def format_symbol(self, sign: str) -> str:
        return _OPERATOR_SYMBOLS.get(sign, sign)


@lru_cache(maxsize=1024)
def _format_die(die: Die, is_fudge: bool, style: _TextStyle) -> str:
    text = "!+".join(_FUDGE_SYMBOLS[face] if is_fudge else str(face) for face in die.faces)
    if die.exploded and len(die.faces) == 1:
        text += "!"
    if die.value != sum(die.faces):
        text += f"→{die.value}"
    if not die.kept:
        return style.format_strikethrough(text)
    if die.sides == 20 and die.faces[0] in (1, 20):
        text = style.format_bold_text(text)
    return text + _SCORE_SYMBOLS[die.score]


def format_breakdown(result: RollResult, *, max_length: int) -> str:
    """Format the dice and arithmetic of `result` on one line, without its total."""
    for max_dice in _MAX_DICE_BY_STAGE:
        text = _format_styled_breakdown(result, _MARKDOWN_STYLE, max_dice)
        if get_utf16_length(text) <= max_length:
            return text
    return truncate_text(text, max(max_length, 1))


def format_outcome(result: RollResult) -> str:
    """Format the total of `result`, whether it passed, and any natural 1 or 20."""
    return _format_styled_outcome(result, _MARKDOWN_STYLE)


def format_totals(results: tuple[StatementResults, ...]) -> str:
    return "; ".join(
        _format_statement_totals(statement_results, _MARKDOWN_STYLE)
        for statement_results in results
    )


def format_line_results(
    line: RollLine, results: tuple[StatementResults, ...], *, max_length: int, markdown: bool = True
) -> str:
    """Format every result of `line` within `max_length`.

    Totals are kept even if they alone exceed it.
    """
    style = _MARKDOWN_STYLE if markdown else _PLAIN_STYLE
    for max_dice in _MAX_DICE_BY_STAGE:
        text = "\n".join(
            map(
                _format_statement_details, line.statements, results, repeat(style), repeat(max_dice)
            )
        )
        if get_utf16_length(text) <= max_length:
            return text
    text = "\n".join(map(_format_statement_summary, line.statements, results, repeat(style)))
    if get_utf16_length(text) <= max_length:
        return text
    return "; ".join(
        _format_statement_totals(statement_results, _PLAIN_STYLE) for statement_results in results
    )


def _format_statement_details(
    statement: RollStatement, statement_results: StatementResults, style: _TextStyle, max_dice: int
) -> str:
    label = style.escape_text(statement.label) if statement.label else ""
    if len(statement_results) == 1:
        (result,) = statement_results
        headline = _format_styled_outcome(result, style).replace("**", "") + (
            f" · {label}" if label else ""
        )
        rows = [
            f"## {headline}" if style.markdown else headline,
            _format_styled_breakdown(result, style, max_dice),
        ]
    else:
        rows = [style.format_bold_text(label)] if label else []
        for result in statement_results:
            breakdown = _format_styled_breakdown(result, style, max_dice)
            rows.append(f"{_format_styled_outcome(result, style)} · {breakdown}")
        rows.append(_format_sum(statement_results, style))
    if face_rules := _format_face_rules(statement_results[0]):
        rows.append(style.format_subtext(face_rules))
    return "\n".join(rows)


def _format_statement_summary(
    statement: RollStatement, statement_results: StatementResults, style: _TextStyle
) -> str:
    label = (
        f" · {style.escape_text(truncate_text(statement.label, _MAX_SHORT_LABEL_LENGTH))}"
        if statement.label
        else ""
    )
    return _format_statement_totals(statement_results, style) + label


def _format_statement_totals(statement_results: StatementResults, style: _TextStyle) -> str:
    pass_symbols = {None: "", True: "✓", False: "✗"}
    text = ", ".join(
        style.format_bold_text(style.format_total(result.total)) + pass_symbols[result.passed]
        for result in statement_results
    )
    if len(statement_results) > 1:
        total = sum(result.total for result in statement_results)
        text += f" (sum {style.format_total(total)})"
    return text


def _format_styled_breakdown(result: RollResult, style: _TextStyle, max_dice: int) -> str:
    return _BreakdownPrinter(result, style, max_dice).format_expression(result.expr)


def _format_styled_outcome(result: RollResult, style: _TextStyle) -> str:
    text = style.format_bold_text(style.format_total(result.total))
    if result.passed is not None:
        text += " · ✓ Pass" if result.passed else " · ✗ Fail"
    if (natural := result.natural_d20) in (1, 20):
        text += f" · Natural {natural}"
    return text


def _format_sum(statement_results: StatementResults, style: _TextStyle) -> str:
    total = sum(result.total for result in statement_results)
    text = f"Sum {style.format_bold_text(style.format_total(total))}"
    if statement_results[0].passed is not None:
        pass_count = sum(bool(result.passed) for result in statement_results)
        text += f" · {pass_count} of {len(statement_results)} passed"
    return text


def _format_face_rules(result: RollResult) -> str:
    """List the faces that re-roll or explode.

    Dice bots differ on whether `<` and `>` are inclusive.
    """
    face_rules: dict[str, None] = {}  # An ordered set.
    for pool in result.pools:
        for operator in pool.term.operators:
            if isinstance(operator, (Reroll, Explode)) and pool.dice:
                faces = pool.term.get_faces(pool.dice[0].sides)
                face_rules[_format_face_rule(operator, faces)] = None
    return " · ".join(face_rules)


@lru_cache(maxsize=64)
def _format_face_rule(operator: Reroll | Explode, faces: range) -> str:
    trigger_faces = get_trigger_faces(operator, faces)
    if len(trigger_faces) > 2:
        faces_text = f"{trigger_faces[0]} to {trigger_faces[-1]}"
    else:
        faces_text = " and ".join(map(str, trigger_faces)) or "no face"
    if isinstance(operator, Reroll):
        return f"Re-rolls {faces_text} {'once' if operator.once else 'until it stops'}"
    return f"Explodes {'once ' if operator.once else ''}on {faces_text}"
