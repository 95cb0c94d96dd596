"""Apply a rest to a sheet's resources."""

from copy import replace

from rules import dice
from rules.common.text import normalize_name
from rules.game_system.reserved_names import RECOVER_ALL, RECOVER_PER_LEVEL
from rules.game_system.rests import (
    RestAction,
    RestEffect,
    get_rest_effects,
    list_included_rests,
)
from rules.rolls.recorder import RollRecorder
from rules.sheet.conditions import remove_timed_conditions
from rules.sheet.dying import DyingState, get_dying_state
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.resources import ResourceUpdate, set_resources
from rules.sheet.terms import iter_growths


def apply_rest(evaluator: SheetEvaluator, rest_name: str, recorder: RollRecorder) -> ResourceUpdate:
    """Apply the rest `rest_name`, rolling only for resources that it can change.

    It also ends every timed condition.
    """
    if get_dying_state(evaluator) is DyingState.DEAD:
        return ResourceUpdate(evaluator.sheet, ())
    system = evaluator.system
    rest_keys = set(map(normalize_name, list_included_rests(system, rest_name)))
    effects = get_rest_effects(system, rest_name) | {
        name: RestEffect(RestAction.RESET)
        for name, counter in evaluator.sheet.counters.items()
        if normalize_name(counter.reset) in rest_keys
    }
    unclamped_values = {
        name: _compute_rested_value(evaluator, name, effect, recorder)
        for name, effect in effects.items()
        if name in evaluator.trackable_names and not effect.shared_group
    }
    unclamped_values |= _compute_shared_recovery(evaluator, effects, recorder)
    update = set_resources(evaluator, unclamped_values, is_override=True)
    return replace(
        update,
        sheet=remove_timed_conditions(update.sheet),
        changes=tuple(change for change in update.changes if change.amount),
    )


def _compute_shared_recovery(
    evaluator: SheetEvaluator, effects: dict[str, RestEffect], recorder: RollRecorder
) -> dict[str, int]:
    """Return the values after each group's one amount has refilled its members in file order."""
    values: dict[str, int] = {}
    remainders: dict[str, int] = {}
    for name in evaluator.trackable_names:
        if (effect := effects.get(name)) and (group := effect.shared_group):
            if group not in remainders:
                remainders[group] = _roll_amount(evaluator, group, effect, recorder)
            value = evaluator.get_current_value(name)
            values[name] = min(value + remainders[group], evaluator.get_maximum(name))
            remainders[group] -= values[name] - value
    return values


def _compute_rested_value(
    evaluator: SheetEvaluator, name: str, effect: RestEffect, recorder: RollRecorder
) -> int:
    value, maximum = evaluator.get_current_value(name), evaluator.get_maximum(name)
    if effect.action is RestAction.RESET:
        return evaluator.get_initial_value(name)
    if effect.action is RestAction.REDUCE:
        is_at_minimum = value <= evaluator.resource_rules[name].min
        return value if is_at_minimum else value - _roll_amount(evaluator, name, effect, recorder)
    if value >= maximum or normalize_name(effect.amount) == RECOVER_ALL:
        return maximum
    return value + _roll_amount(evaluator, name, effect, recorder)


def _roll_amount(
    evaluator: SheetEvaluator, name: str, effect: RestEffect, recorder: RollRecorder
) -> int:
    system = evaluator.system
    if normalize_name(effect.amount) == RECOVER_PER_LEVEL:
        formulas = [
            dice.parse_formula(growth.per_level)
            if is_custom
            else system.parse_formula(growth.per_level)
            for target, _, growth, is_custom, _ in iter_growths(system, evaluator.sheet.profile, 1)
            if target == name and growth.per_level
        ]
    else:
        formulas = [system.parse_formula(effect.amount)]
    totals = (
        recorder.roll_total(dice.bind_names(formula, evaluator.get_formula_operand), name)
        for formula in formulas
    )
    return max(0, sum(totals))
