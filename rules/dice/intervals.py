"""Compute the dice count and value range of a bound expression without rolling it."""

from fractions import Fraction

from rules.dice.arithmetic import (
    Value,
    call_function,
    get_trigger_faces,
    reject_unbound_name,
    resolve_dice_size,
)
from rules.dice.nodes import (
    Chain,
    Clamp,
    Comparison,
    CountSuccesses,
    Dice,
    Explode,
    Expr,
    FunctionCall,
    Labelled,
    Name,
    Negation,
    Number,
    Reroll,
    walk_tree,
)

Interval = tuple[Value, Value]


class UnboundedError(Exception):
    """The expression's total has no finite bounds."""


def count_dice(expr: Expr) -> int:
    """Return the number of dice in `expr`, excluding re-rolls and explosions."""
    return sum(resolve_dice_size(node)[0] for node in walk_tree(expr) if isinstance(node, Dice))


def compute_bounds(expr: Expr) -> tuple[int, int] | None:
    """Return a lower and an upper bound on the total of `expr`, or None if it is unbounded.

    The bounds are not necessarily attainable.
    """
    try:
        low, high = _compute_interval(expr, exact=False)
    except UnboundedError:
        return None
    return int(low), int(high)


def _compute_interval(expr: Expr, exact: bool) -> Interval:
    match expr:
        case Number():
            return expr.value, expr.value
        case Name():
            value = reject_unbound_name(expr.name)
            return value, value
        case Dice():
            return compute_dice_interval(expr)
        case Labelled(inner) | Comparison(inner):
            return _compute_interval(inner, exact)
        case Negation():
            low, high = _compute_interval(expr.operand, exact)
            return -high, -low
        case Chain():
            interval = _compute_interval(expr.first, exact)
            for symbol, operand in expr.rest:
                interval = compute_binary_interval(
                    symbol, interval, _compute_interval(operand, exact), exact
                )
            return interval
        case FunctionCall():
            intervals = [
                _compute_interval(argument, exact or expr.is_rounding)
                for argument in expr.arguments
            ]
            return compute_call_interval(expr.function, intervals)


def compute_call_interval(function: str, intervals: list[Interval]) -> Interval:
    if function == "abs":
        low, high = intervals[0]
        return max(low, -high, 0), max(-low, high)
    lows, highs = zip(*intervals, strict=True)
    return call_function(function, lows), call_function(function, highs)


def compute_binary_interval(symbol: str, left: Interval, right: Interval, exact: bool) -> Interval:
    if symbol == "+":
        return left[0] + right[0], left[1] + right[1]
    if symbol == "-":
        return left[0] - right[1], left[1] - right[0]
    if symbol == "*":
        extremes = [left_bound * right_bound for left_bound in left for right_bound in right]
        return min(extremes), max(extremes)
    divisors = [
        right_bound
        for right_bound in (*right, -1, 1)
        if right_bound and right[0] <= right_bound <= right[1]
    ]
    if not divisors or (exact and right[0] <= 0 <= right[1]):
        raise UnboundedError
    extremes = [
        Fraction(left_bound, right_bound) if exact else left_bound // right_bound
        for left_bound in left
        for right_bound in divisors
    ]
    return min(extremes), max(extremes)


def compute_dice_interval(dice: Dice) -> tuple[int, int]:
    min_count, sides = resolve_dice_size(dice)
    max_count = min_count
    faces = dice.get_faces(sides)
    low, high = faces[0], faces[-1]
    for operator in dice.operators:
        match operator:
            case Explode() if max_count and not operator.once:
                raise UnboundedError
            case Reroll() if not operator.once and (low, high) == (faces[0], faces[-1]):
                rerolled_faces = get_trigger_faces(operator, faces)
                low = rerolled_faces.stop if low in rerolled_faces else low
                high = rerolled_faces.start - 1 if high in rerolled_faces else high
            case Reroll() | Explode():
                low, high = min(low, faces[0]), max(high, faces[-1])
                max_count *= 2 if isinstance(operator, Explode) else 1
            case Clamp():
                low, high = operator.apply_limit(low), operator.apply_limit(high)
            case CountSuccesses():
                low, high = -1 if operator.failure else 0, 1
    totals = [
        dice.count_kept_dice(count) * value
        for count in (min_count, max_count)
        for value in (low, high)
    ]
    return min(totals), max(totals)
