"""Simplify and format a bound expression that holds dice, such as a damage bonus."""

from copy import replace

from rules import dice
from rules.dice.arithmetic import reject_unbound_name
from rules.dice.binding import rewrite_tree
from rules.dice.nodes import Dice, Number


def format_dice_value(expr: dice.Expr) -> str:
    """Format the bound `expr` with its arithmetic done, as `3d6 + 2` for `(1 + 2)d6 + 4 / 2`."""
    text = dice.format_notation(fold_constants(expr), include_labels=False)
    return text.replace("+ -", "- ").replace("- -", "+ ").replace("-", "−")


def fold_constants(expr: dice.Expr) -> dice.Expr:
    """Replace each subexpression of the bound `expr` that has no dice with its value."""
    return rewrite_tree(expr, _fold_node)


def _fold_node(node: dice.Expr) -> dice.Expr | None:
    if isinstance(node, Dice):
        count, sides = map(_evaluate_constant, (node.count, node.sides))
        return replace(node, count=max(0, count), sides=sides)
    return None if dice.has_dice(node) else Number(_evaluate_constant(node))


def _evaluate_constant(constant: int | dice.Expr) -> int:
    if isinstance(constant, int):
        return constant
    return dice.evaluate_formula(constant, reject_unbound_name)
