"""Spend a resource, such as a hit die, during a rest."""

from rules import dice
from rules.common.errors import UserError
from rules.common.text import format_list
from rules.rolls.recorder import RollRecorder
from rules.sheet.dying import DyingState, get_dying_state
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.resources import ResourceUpdate, set_resources


def get_spend_rules(evaluator: SheetEvaluator, rest_name: str) -> dict[str, dict[str, str]]:
    """Return, for each resource that the character can spend, the formula of each gain."""
    system = evaluator.system
    is_dead = get_dying_state(evaluator) is DyingState.DEAD
    rest = None if is_dead else system.file.rests.get(rest_name)
    return {
        system.resolve_name(cost): {system.resolve_name(name): text for name, text in gains.items()}
        for cost, gains in (rest.spend.items() if rest else ())
        if system.resolve_name(cost) in evaluator.trackable_names
    }


def list_useful_costs(evaluator: SheetEvaluator, rest_name: str) -> list[str]:
    """Return the resources of which one unit is left and could recover something."""
    return [
        cost
        for cost, gains in get_spend_rules(evaluator, rest_name).items()
        if evaluator.get_current_value(cost) > 0
        and any(evaluator.get_current_value(name) < evaluator.get_maximum(name) for name in gains)
    ]


def spend_resource(
    evaluator: SheetEvaluator, rest_name: str, cost: str, recorder: RollRecorder
) -> ResourceUpdate:
    """Spend 1 of `cost`. The last of the result's changes is that of `cost`."""
    gains, name = get_spend_rules(evaluator, rest_name).get(cost), evaluator.sheet.profile.name
    if gains is None or evaluator.get_current_value(cost) < 1:
        raise UserError(f"{name} has no {cost} left. /sheet shows what remains.")
    if cost not in list_useful_costs(evaluator, rest_name):
        raise UserError(f"{name} is at full {format_list(gains)}, so nothing was spent.")
    values = {}
    for resource, formula in gains.items():
        expression = dice.bind_names(
            evaluator.system.parse_formula(formula), evaluator.get_formula_operand
        )
        gain = max(0, recorder.roll_total(expression, resource))
        values[resource] = evaluator.get_current_value(resource) + gain
    values[cost] = evaluator.get_current_value(cost) - 1
    return set_resources(evaluator, values, is_override=False)
