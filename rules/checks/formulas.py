"""Substitute sheet values and bonuses into a system's roll formulas."""

from collections.abc import Callable
from copy import replace

from rules import dice
from rules.checks.lookup import split_advantage_word
from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols
from rules.common.text import normalize_whitespace
from rules.dice.nodes import (
    Chain,
    Dice,
    FunctionCall,
    Keep,
    Labelled,
    Negation,
    Number,
    split_sum,
    walk_tree,
)
from rules.game_system.reserved_names import DIFFICULTY_VARIABLE, SCORE_VARIABLE, VALUE_VARIABLE
from rules.game_system.system import GameSystem
from rules.sheet.evaluator import SheetEvaluator

MAX_BONUS_LENGTH = 100


def parse_bonus(input_text: str, evaluator: SheetEvaluator | None) -> dice.Expr | None:
    if not normalize_whitespace(input_text):
        return None
    if len(input_text) > MAX_BONUS_LENGTH:
        raise UserError(f"A bonus takes {MAX_BONUS_LENGTH} characters at most. Shorten it.")
    if mode := split_advantage_word(input_text)[1]:
        raise UserError(f"A bonus is a number or dice. For {mode}, choose it as the edge.")
    if evaluator is None:
        return dice.parse_formula(input_text)
    return dice.bind_names(
        dice.parse_formula(input_text, evaluator.roll_names), evaluator.get_roll_operand
    )


def repeats_roll_dice(roll: dice.Expr, input_text: str, bonus: dice.Expr) -> bool:
    """Return whether `bonus` contains the dice of `roll`, as `d20+2` does in a d20 game.

    A leading sign in `input_text` marks the dice as an intended addition.
    """
    if normalize_symbols(normalize_whitespace(input_text)).startswith(("+", "-")):
        return False
    return bool(_collect_dice_sizes(roll) & _collect_dice_sizes(bonus))


def _collect_dice_sizes(expr: dice.Expr) -> set[tuple[int, int]]:
    """Return the kept count and the sides of each dice term of a fixed size."""
    return {
        (node.count_kept_dice(node.count), node.sides)
        for node in walk_tree(expr)
        if isinstance(node, Dice) and isinstance(node.count, int) and isinstance(node.sides, int)
    }


def build_substitutions(evaluator: SheetEvaluator, name: str) -> dict[str, dice.Expr]:
    return {
        VALUE_VARIABLE: Labelled(Number(evaluator.get_check_value(name)), name),
        SCORE_VARIABLE: Labelled(Number(evaluator.get_value(name)), name),
    }


def bind_roll(
    system: GameSystem,
    roll: dice.Expr,
    substitutions: dict[str, dice.Expr],
    get_value: Callable[[str], int],
) -> dice.Expr:
    if DIFFICULTY_VARIABLE in dice.collect_names(roll) and DIFFICULTY_VARIABLE not in substitutions:
        raise UserError(f"A check in {system.name} needs a difficulty. Give one.")
    if any(
        isinstance(node, Dice) and VALUE_VARIABLE in dice.collect_names(node)
        for node in walk_tree(roll)
    ):
        require_no_dice(system, substitutions[VALUE_VARIABLE])
    expr = dice.bind_names(dice.substitute_names(roll, substitutions), get_value)
    if not (isinstance(expr, Chain) and expr.is_sum):
        return expr
    total = expr.first
    for sign, operand in expr.rest:
        total = (
            add_expression(total, operand)
            if sign == "+"
            else _append_terms(total, [(sign, operand)])
        )
    return total


def duplicate_roll(roll: dice.Expr, *, keep_higher: bool) -> dice.Expr:
    """Return an expression that rolls `roll` twice and keeps one result.

    A single die becomes two dice with a keep operator, so that the dropped die and a natural 20 can
    be displayed.
    """
    first_term, other_terms = split_sum(roll)
    has_other_dice = any(dice.has_dice(operand) for _, operand in other_terms)
    if (
        has_other_dice
        or not isinstance(first_term, Dice)
        or first_term.count != 1
        or first_term.operators
    ):
        return FunctionCall("max" if keep_higher else "min", (roll, roll))
    doubled_dice = replace(first_term, count=2, operators=(Keep("kh" if keep_higher else "kl", 1),))
    return Chain(doubled_dice, other_terms) if other_terms else doubled_dice


def require_no_dice(system: GameSystem, value: dice.Expr) -> None:
    if dice.has_dice(value):
        raise UserError(
            f"A bonus in {system.name} can't have dice in it. Roll them with /roll, then give the"
            " number as the bonus."
        )


def add_expression(total: dice.Expr, addend: dice.Expr) -> dice.Expr:
    """Add `addend` to `total` as a flat sum: `1d20 + 2 − 1d4`, not `1d20 + (2 + −1d4)`."""
    first_term, other_terms = split_sum(addend)
    signed_term = (
        ("-", first_term.operand) if isinstance(first_term, Negation) else ("+", first_term)
    )
    return _append_terms(total, [signed_term, *other_terms])


def _append_terms(total: dice.Expr, new_terms: list[tuple[str, dice.Expr]]) -> dice.Expr:
    first_term, other_terms = split_sum(total)
    return Chain(first_term, (*other_terms, *new_terms))
