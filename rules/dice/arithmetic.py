"""Arithmetic operators and functions, shared by rolling, formula evaluation and odds."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from rules.dice.errors import MAX_SIDES, MAX_VALUE, TOO_LARGE_MESSAGE, DiceError
from rules.dice.nodes import (
    Chain,
    Comparison,
    Dice,
    Explode,
    Expr,
    FunctionCall,
    Labelled,
    Name,
    Negation,
    Number,
    Reroll,
)

Value = int | Fraction  # A Fraction only inside floor or ceil, where division is exact.

_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "min": min,
    "max": max,
}


def check_value_range(value: Value) -> Value:
    """Return `value`, or raise DiceError if its magnitude exceeds `MAX_VALUE`."""
    if -MAX_VALUE <= value <= MAX_VALUE:
        return value
    raise DiceError(TOO_LARGE_MESSAGE)


def apply_binary_operator(symbol: str, left: Value, right: Value, exact: bool) -> Value:
    """Return `left <symbol> right`. Division rounds down unless `exact` is true."""
    if symbol == "+":
        return check_value_range(left + right)
    if symbol == "-":
        return check_value_range(left - right)
    if symbol == "*":
        return check_value_range(left * right)
    if right == 0:
        raise DiceError("That divides by zero. Keep the divisor above it, as in max(1, d4-1).")
    return check_value_range(Fraction(left, right) if exact else left // right)


def call_function(function: str, arguments: Sequence[Value]) -> Value:
    return _FUNCTIONS[function](*arguments)


def evaluate_node(
    expr: Expr,
    get_value: Callable[[str], int],
    roll_term: Callable[[Dice], int],
    exact: bool = False,
) -> Value:
    """Evaluate `expr` left to right, calling `get_value` for names and `roll_term` for dice."""
    # Test the most common node types first: `isinstance` is faster than `match`.
    if isinstance(expr, Number):
        return expr.value
    if isinstance(expr, Name):
        return check_value_range(get_value(expr.name))
    if isinstance(expr, Dice):
        return check_value_range(roll_term(expr))
    if isinstance(expr, Chain):
        value = evaluate_node(expr.first, get_value, roll_term, exact)
        for symbol, operand in expr.rest:
            value = apply_binary_operator(
                symbol, value, evaluate_node(operand, get_value, roll_term, exact), exact
            )
        return value
    match expr:
        case Labelled():
            return evaluate_node(expr.operand, get_value, roll_term, exact)
        case Negation():
            return -evaluate_node(expr.operand, get_value, roll_term, exact)
        case FunctionCall():
            exact = exact or expr.is_rounding
            values = [
                evaluate_node(argument, get_value, roll_term, exact) for argument in expr.arguments
            ]
            return call_function(expr.function, values)
        case Comparison():
            return evaluate_node(expr.left, get_value, roll_term)


def evaluate_formula(expr: Expr, get_value: Callable[[str], int]) -> int:
    """Return the value of `expr`. Raise DiceError if it contains dice."""
    return int(evaluate_node(expr, get_value, _reject_dice))


def _reject_dice(_: Dice) -> int:
    raise DiceError("This formula cannot roll dice. Use numbers and names only.")


def reject_unbound_name(name: str) -> int:
    raise DiceError(f"{name} has no value without a character. Use a number instead.")


def resolve_dice_size(dice: Dice) -> tuple[int, int]:
    """Return the count and sides of the bound term `dice`, or raise DiceError if it is invalid."""
    count, sides = dice.count, dice.sides
    if not isinstance(count, int):
        count = max(0, evaluate_formula(count, reject_unbound_name))
    if not isinstance(sides, int):
        sides = evaluate_formula(sides, reject_unbound_name)
        if error_message := get_sides_error(sides):
            raise DiceError(error_message)
        for operator in dice.operators:
            if isinstance(operator, Reroll | Explode) and (
                error_message := get_infinite_loop_error(operator, dice.get_faces(sides))
            ):
                raise DiceError(error_message)
    return count, sides


def get_sides_error(sides: int) -> str | None:
    """Return an error message if `sides` is out of range, otherwise None."""
    if 1 <= sides <= MAX_SIDES:
        return None
    return f"A die has from 1 to {MAX_SIDES:,} sides, not {sides:,}. Try one such as d6."


def get_trigger_faces(operator: Reroll | Explode, faces: range) -> range:
    return (
        operator.condition if isinstance(operator, Reroll) else operator.get_trigger(faces)
    ).filter_faces(faces)


def get_infinite_loop_error(operator: Reroll | Explode, faces: range) -> str | None:
    """Return an error message if `operator` would repeat on all `faces`, otherwise None."""
    if operator.once or get_trigger_faces(operator, faces) != faces:
        return None
    action, once_notation = ("re-roll", "ro") if isinstance(operator, Reroll) else ("explode", "!o")
    return (
        f"Every face would {action}, so the roll would never end. "
        f"Exclude a face, or use {once_notation}."
    )
