"""Compute exact odds from the syntax tree that the roller evaluates."""

from fractions import Fraction
from functools import partial, reduce

lazy from icepool import Die  # type: ignore[import-untyped]

from rules.dice.arithmetic import (
    apply_binary_operator,
    call_function,
    check_value_range,
    reject_unbound_name,
)
from rules.dice.cost import check_cost, to_single_expression
from rules.dice.distribution import Odds
from rules.dice.nodes import (
    RELATIONS,
    Chain,
    Comparison,
    Dice,
    Expr,
    FunctionCall,
    Labelled,
    Name,
    Negation,
    Number,
    RollLine,
    walk_tree,
)
from rules.dice.pool_plan import build_pool_plan
lazy from rules.dice.pool_odds import compute_pool_distribution

__all__ = ["Odds", "compute_line_odds", "compute_odds"]


def compute_odds(expr: Expr) -> Odds:
    """Return the distribution of the bound expression `expr`.

    Raise DiceError before computing anything if the estimated cost is too high.
    """
    check_cost(expr)
    totals = _build_die(expr, exact=False)
    pass_probability = None
    if isinstance(expr, Comparison):
        comparison_die = totals.binary_operator(
            _build_die(expr.right, exact=False), RELATIONS[expr.relation]
        )
        pass_probability = Fraction(comparison_die.quantity(True), comparison_die.denominator())
    plans = [build_pool_plan(node) for node in walk_tree(expr) if isinstance(node, Dice)]
    truncation_depths = [
        plan.explosion_depth for plan in plans if plan.explosion and not plan.explosion.once
    ]
    return Odds(_get_weights(totals), pass_probability, max(truncation_depths, default=None))


def compute_line_odds(line: RollLine) -> Odds:
    """Return the distribution of the only statement of `line`, summed over its repeats."""
    return compute_odds(to_single_expression(line))


def _get_weights(die: Die) -> dict[int, int]:
    return {int(total): weight for total, weight in die.simplify().items()}


def _build_die(expr: Expr, exact: bool) -> Die:
    match expr:
        case Number():
            return Die([expr.value])
        case Name():
            return Die([reject_unbound_name(expr.name)])
        case Dice():
            return compute_pool_distribution(build_pool_plan(expr)).unary_operator(
                check_value_range
            )
        case Labelled(inner) | Comparison(inner):
            return _build_die(inner, exact)
        case Negation():
            return -_build_die(expr.operand, exact)
        case Chain():
            die = _build_die(expr.first, exact)
            for symbol, operand in expr.rest:
                die = die.binary_operator(
                    _build_die(operand, exact), partial(apply_binary_operator, symbol, exact=exact)
                )
            return die
        case FunctionCall():
            dice = [_build_die(argument, exact or expr.is_rounding) for argument in expr.arguments]
            return _apply_function(expr.function, dice)


def _apply_function(function: str, dice: list[Die]) -> Die:
    if len(dice) == 1:
        return dice[0].unary_operator(lambda value: call_function(function, [value]))
    return reduce(
        lambda left, right: left.binary_operator(
            right, lambda *pair: call_function(function, pair)
        ),
        dice,
    )
