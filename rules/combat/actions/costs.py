"""Select and pay an action's costs."""

from collections.abc import Iterable

from rules.combat.actions.model import Cost
from rules.common.errors import UserError
from rules.common.text import format_list
from rules.sheet import inventory, resources
from rules.sheet.actions import SheetAction
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet
from rules.sheet.spells import index_slot_levels


def list_available_slots(action: SheetAction) -> dict[int, str]:
    """Map each slot level that can pay for `action` to its resource, the lowest first."""
    evaluator, slots = action.evaluator, dict[int, str]()
    exact_names = evaluator.system.expand_names(evaluator.system.file.spellcasting.exact_slots)
    for name, level in index_slot_levels(evaluator).items():
        if name in exact_names and level != action.entry.level:
            continue
        if 0 < (action.entry.level or 0) <= level and evaluator.get_current_value(name) > 0:
            slots.setdefault(level, name)
    return dict(sorted(slots.items()))


def select_costs(action: SheetAction, slot_level: int | None) -> tuple[list[Cost], int | None]:
    """Return the costs of `action` and its slot level, by default the lowest that is left."""
    costs = [Cost(*cost)] if (cost := action.get_cost()) else []
    level, actor_name = action.entry.level, action.evaluator.sheet.profile.name
    if not (level and action.evaluator.system.file.spellcasting.slots):
        if slot_level is not None:
            raise UserError(f"{action.name} uses no slot. Leave the slot out.")
        return costs, None
    slots = list_available_slots(action)
    if slot_level is not None and slot_level < level:
        raise UserError(f"{action.name} needs a slot of level {level} or higher.")
    if not slots:
        raise UserError(
            f"{actor_name} has no slot of level {level} or higher left, so nothing was spent."
            " A rest brings slots back."
        )
    slot_level = min(slots) if slot_level is None else slot_level
    if slot_level not in slots:
        raise UserError(
            f"{actor_name} has no level {slot_level} slot left. Use level"
            f" {format_list(slots, 'or')}."
        )
    return [*costs, Cost(slots[slot_level], 1)], slot_level


def get_available_amount(evaluator: SheetEvaluator, name: str) -> int:
    if name in evaluator.resource_rules:
        return max(0, evaluator.get_current_value(name))
    return inventory.get_carried_items(evaluator.sheet).get(name, 0)


def pay_costs(evaluator: SheetEvaluator, costs: Iterable[Cost]) -> Sheet:
    """Return the sheet after `costs`, or raise `UserError` if it has too little."""
    for cost in costs:
        sheet, available_amount = evaluator.sheet, get_available_amount(evaluator, cost.name)
        if available_amount < cost.amount:
            raise UserError(
                f"That costs {cost.amount} {cost.name}, and {sheet.profile.name} has"
                f" {available_amount}, so nothing was spent. /sheet shows what is left."
            )
        if cost.name in evaluator.resource_rules:
            value = {cost.name: available_amount - cost.amount}
            sheet = resources.set_resources(evaluator, value, is_override=False).sheet
        elif cost.amount:
            sheet = inventory.remove_item(sheet, cost.name, cost.amount)
        evaluator = SheetEvaluator(evaluator.system, sheet)
    return evaluator.sheet
