"""Interval analysis that proves a formula can be evaluated for any values on a sheet."""

from copy import replace

from rules.common.errors import UserError
from rules.dice.errors import MAX_DICE, MAX_SIDES, MAX_VALUE
from rules.dice.intervals import (
    Interval,
    UnboundedError,
    compute_binary_interval,
    compute_call_interval,
    compute_dice_interval,
)
from rules.dice.nodes import (
    Chain,
    Comparison,
    Dice,
    Expr,
    FunctionCall,
    Labelled,
    Name,
    Negation,
    Number,
)
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.reserved_names import LEVEL_VARIABLE
from rules.game_system.schema import MAX_LEVEL

MAX_FORMULA_DEPTH = 12
MAX_MANDATORY_DICE = 100


def require_evaluable_formula(expr: Expr, *, is_mandatory_roll: bool) -> None:
    """Raise `UserError` if evaluating `expr` could fail.

    With `is_mandatory_roll`, a player cannot continue without the roll, so its dice must always be
    valid too.
    """
    _RangeAnalyzer(is_mandatory_roll).analyze_expression(expr, exact=False, depth=1)


def compute_max_dice_count(expr: Expr) -> int:
    analyzer = _RangeAnalyzer(is_mandatory_roll=False)
    analyzer.analyze_expression(expr, exact=False, depth=1)
    return analyzer.dice_count


class _RangeAnalyzer:
    def __init__(self, is_mandatory_roll: bool) -> None:
        self._is_mandatory_roll = is_mandatory_roll
        self.dice_count = 0

    def analyze_expression(self, expr: Expr, exact: bool, depth: int) -> Interval:
        if depth > MAX_FORMULA_DEPTH:
            raise UserError(
                "This has too many brackets in brackets. Make part of it a hidden value."
            )
        return _require_within_limit(self._compute_interval(expr, exact, depth + 1))

    def _compute_interval(self, expr: Expr, exact: bool, depth: int) -> Interval:
        match expr:
            case Number():
                return expr.value, expr.value
            case Name():
                return (1, MAX_LEVEL) if expr.name == LEVEL_VARIABLE else (-MAX_NUMBER, MAX_NUMBER)
            case Dice():
                return self._compute_dice_interval(expr, depth)
            case Labelled(inner) | Comparison(inner):
                return self.analyze_expression(inner, exact, depth)
            case Negation():
                low, high = self.analyze_expression(expr.operand, exact, depth)
                return -high, -low
            case Chain():
                interval = self.analyze_expression(expr.first, exact, depth)
                for sign, operand in expr.rest:
                    interval = _combine_intervals(
                        sign, interval, self.analyze_expression(operand, exact, depth), exact
                    )
                return interval
            case FunctionCall():
                intervals = [
                    self.analyze_expression(argument, exact or expr.is_rounding, depth)
                    for argument in expr.arguments
                ]
                return compute_call_interval(expr.function, intervals)

    def _compute_dice_interval(self, term: Dice, depth: int) -> Interval:
        counts, sides = (
            (size, size) if isinstance(size, int) else self.analyze_expression(size, False, depth)
            for size in (term.count, term.sides)
        )
        self.dice_count += max(0, int(counts[1]))
        is_fixed = isinstance(term.count, int) and isinstance(term.sides, int)
        if self._is_mandatory_roll and self.dice_count > MAX_MANDATORY_DICE:
            raise UserError(
                f"This could roll more than {MAX_MANDATORY_DICE} dice. Roll fewer, or cap the"
                " count, as in (min(level, 10))d6."
            )
        if self._is_mandatory_roll and not 1 <= sides[0] <= sides[1] <= MAX_SIDES:
            raise UserError(
                "This die could have no sides. Limit them, as in d(max(2, min(X, 20)))."
            )
        max_total = MAX_DICE * int(min(max(sides[1], 1), MAX_SIDES))
        try:
            if is_fixed:
                return compute_dice_interval(term)
            if self._is_mandatory_roll:
                # Raises an error for a die that would reroll indefinitely.
                compute_dice_interval(replace(term, count=1, sides=Number(int(sides[0]))))
        except UnboundedError:
            pass
        return -max_total, max_total


def _combine_intervals(sign: str, left: Interval, right: Interval, exact: bool) -> Interval:
    if sign == "/" and right[0] <= 0 <= right[1]:
        raise UserError(
            "This could divide by zero. Keep the divisor above it, as in 10 / max(1, X)."
        )
    return _require_within_limit(compute_binary_interval(sign, left, right, exact))


def _require_within_limit(interval: Interval) -> Interval:
    if max(-interval[0], interval[1]) > MAX_VALUE:
        raise UserError(
            "This could grow too large to work out. Multiply fewer things together, or make part"
            " of it a hidden value."
        )
    return interval
