"""Apply a GM's adjustments to a sheet, within the system's limits."""

from collections.abc import Mapping
from copy import replace

from rules import dice
from rules.common.errors import UserError
from rules.common.text import format_number
from rules.sheet.counters import MAX_FORMULA_LENGTH
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet
from rules.sheet.resources import ChangeExpression, Direction

MAX_ADJUSTMENT = 1_000_000
MAX_FORMULAS_PER_VALUE = 5


def get_adjustable_value(evaluator: SheetEvaluator, name: str) -> int:
    """Return the value that adjusting `name` changes.

    For a resource this is its maximum, and for a point type the unallocated points.
    """
    if name in evaluator.system.file.points:
        return evaluator.get_remaining_points(name)
    rule = evaluator.resource_rules.get(name)
    if rule and rule.unlimited:
        raise UserError(f"{name} has no maximum to adjust. /track changes it.")
    return evaluator.get_maximum(name) if rule else evaluator.get_value(name)


def find_followed_formula(evaluator: SheetEvaluator, name: str, change: ChangeExpression) -> str:
    """Return the formula of `change` if adjusting `name` by it follows other values, or "".

    A set value, a roll and an award of points are evaluated once.
    """
    is_evaluated_once = (
        change.direction not in (Direction.GAIN, Direction.LOSE)
        or dice.has_dice(change.amount)
        or name in evaluator.system.file.points
    )
    if is_evaluated_once or not change.has_names:
        return ""
    return dice.format_notation(dice.parse_formula(change.text, evaluator.formula_names))


def adjust_by_formula(evaluator: SheetEvaluator, name: str, formula: str, multiplier: int) -> Sheet:
    """Return the sheet with `formula` added to `name`, or subtracted if `multiplier` is -1."""
    all_formulas = evaluator.sheet.adjustment_formulas
    counts = add_amounts(all_formulas.get(name, frozendict()), {formula: multiplier})
    counts = frozendict({text: count for text, count in counts.items() if count})
    if len(counts) > MAX_FORMULAS_PER_VALUE or len(formula) > MAX_FORMULA_LENGTH:
        raise UserError(
            f"{name} can follow at most {MAX_FORMULAS_PER_VALUE} formulas of {MAX_FORMULA_LENGTH}"
            " characters. Adjust it by a number."
        )
    sheet = replace(evaluator.sheet, adjustment_formulas=all_formulas | {name: counts})
    new_value = get_adjustable_value(SheetEvaluator(evaluator.system, sheet), name)
    _require_minimum(evaluator, name, new_value)
    return require_first_level_cap(evaluator, sheet)


def _require_minimum(evaluator: SheetEvaluator, name: str, new_value: int) -> None:
    file, current_value = evaluator.system.file, get_adjustable_value(evaluator, name)
    is_resource = name in evaluator.resource_rules
    minimum = file.scores.min if name in file.stats else 0 if is_resource else None
    if minimum is not None and new_value < min(minimum, current_value):
        raise UserError(
            f"{name} is {format_number(current_value)}, and can't go below"
            f" {format_number(minimum)}."
        )


def adjust_value(evaluator: SheetEvaluator, name: str, delta: int) -> Sheet:
    """Return the sheet with a GM's adjustment of `delta` applied to `name`."""
    file, current_value = evaluator.system.file, get_adjustable_value(evaluator, name)
    if delta == 0:
        raise UserError(f"{name} is already {format_number(current_value)}, so nothing changed.")
    if name in file.points and current_value + delta < 0:
        raise UserError(
            f"There are only {current_value} unplaced {name} to take. Lower a number instead."
        )
    _require_minimum(evaluator, name, current_value + delta)
    if name in file.stats and delta < 0:
        # Also subtract any excess over the level 1 cap, which would otherwise absorb the decrease.
        delta -= evaluator.get_uncapped_score(name) - current_value
    adjustment_totals = add_amounts(evaluator.sheet.adjusted, {name: delta})
    if abs(adjustment_totals[name]) > MAX_ADJUSTMENT:
        raise UserError(f"{name} can be adjusted by at most {MAX_ADJUSTMENT:,} in all.")
    return require_first_level_cap(evaluator, replace(evaluator.sheet, adjusted=adjustment_totals))


def add_amounts(totals: frozendict[str, int], deltas: Mapping[str, int]) -> frozendict[str, int]:
    return totals | {name: totals.get(name, 0) + delta for name, delta in deltas.items()}


def require_first_level_cap(before: SheetEvaluator, sheet: Sheet) -> Sheet:
    """Return `sheet`, or raise `UserError` if a score rose from `before` past the level 1 cap."""
    cap = before.system.file.scores.first_level_max
    if cap is not None and sheet.level == 1:
        after = SheetEvaluator(before.system, sheet)
        for stat in before.system.file.stats:
            score = after.get_uncapped_score(stat)
            if score > max(cap, before.get_uncapped_score(stat)):
                raise UserError(
                    f"That takes {stat} to {score}, but nothing may lift a score over {cap} at"
                    " level 1."
                )
    return sheet
