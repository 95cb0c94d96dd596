"""Change a sheet's resources."""

from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from rules import dice
from rules.common.errors import UserError
from rules.common.line_parsing import normalize_symbols
from rules.common.text import format_number, normalize_name, normalize_whitespace, resolve_name
from rules.dice.nodes import Chain
from rules.rolls.recorder import RollRecorder
from rules.sheet import dying
from rules.sheet.concentration import add_pending_save
from rules.sheet.conditions import end_broken_concentration
from rules.sheet.current_values import settle_resources
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import find_item_name
from rules.sheet.model import CONCENTRATING, Sheet


class Direction(StrEnum):
    LOSE = "-"
    GAIN = "+"
    SET = "="


@dataclass(frozen=True, slots=True)
class ChangeExpression:
    direction: Direction | None
    """None for an unsigned amount such as `4`, whose direction the user must choose."""
    amount: dice.Expr
    text: str = ""
    """The amount as it was entered, before its names were bound."""
    has_names: bool = False


@dataclass(frozen=True, slots=True)
class ResourceChange:
    """The applied change to one resource."""

    resource: str
    before: int
    after: int
    maximum: int
    unclamped: Annotated[int, Field(alias="wanted")]
    """The new value before it is clamped to the resource's minimum and maximum."""

    @property
    def amount(self) -> int:
        return self.after - self.before

    @property
    def limit_note(self) -> str:
        if self.unclamped == self.after:
            return ""
        preposition = "above" if self.unclamped > self.after else "below"
        return f"{self.resource} can't go {preposition} {format_number(self.after)}."

    def __str__(self) -> str:
        return f"{self.resource} {format_number(self.before)} → {format_number(self.after)}"


@dataclass(frozen=True, slots=True)
class ResourceUpdate:
    sheet: Sheet
    changes: tuple[ResourceChange, ...]
    roll_results: tuple[dice.RollResult, ...] = ()


def resolve_resource(evaluator: SheetEvaluator, input_text: str) -> str:
    """Resolve `input_text` to a resource that the character has, or raise `UserError`."""
    name = evaluator.spellings.get(normalize_name(input_text))
    if name is not None and name in evaluator.trackable_names:
        return name
    if name in evaluator.resource_rules:
        raise UserError(
            f"{evaluator.sheet.profile.name} has no {name}. A GM can give some with /gm adjust."
        )
    spellings = evaluator.filter_spellings(*evaluator.trackable_names)
    if name in evaluator.visible_values:
        hint = f"A GM can change {name} with /gm adjust."
    elif find_item_name(evaluator.system, evaluator.sheet, input_text) in evaluator.sheet.items:
        hint = "For an item, use /item add or /item remove."
    else:
        hint = "/counter add makes a new one."
    return resolve_name(input_text, spellings, "resource", hint)


def parse_change(evaluator: SheetEvaluator | None, input_text: str) -> ChangeExpression:
    """Parse `input_text` as a change. If `evaluator` is None, the amount cannot use names."""
    names = evaluator.roll_names if evaluator else dice.NO_NAMES
    text = normalize_whitespace(normalize_symbols(input_text))
    direction = next((candidate for candidate in Direction if text.startswith(candidate)), None)
    amount = text[1:].strip() if direction else text
    if not amount:
        raise UserError("Give the change as -4 to lose 4, +1d6 to gain a roll, or =10 to set it.")
    expr = dice.parse_formula(amount, names)
    if direction is Direction.LOSE:
        signed_expr = dice.parse_formula(text, names)
        if isinstance(signed_expr, Chain) and signed_expr.is_sum:
            raise UserError(
                f"That could be read two ways. Write -({amount}) to lose the total of {amount}."
            )
    if direction is not Direction.SET and amount.startswith("-"):
        raise UserError("That has two signs. Write - to lose, or + to gain.")
    return ChangeExpression(
        direction,
        dice.bind_names(expr, evaluator.get_roll_operand) if evaluator else expr,
        amount,
        bool(dice.collect_names(expr)),
    )


def compute_unclamped_value(
    change: ChangeExpression, current_value: int, recorder: RollRecorder, label: str
) -> tuple[int, tuple[dice.RollResult, ...]]:
    """Return the result of applying `change` to `current_value`, ignoring limits, and any rolls."""
    if change.direction is None:
        raise UserError("Put - before the amount to lose it, + to gain it, or = to set it.")
    roll_results = (
        (recorder.roll_expression(change.amount, label),) if dice.has_dice(change.amount) else ()
    )
    total = roll_results[0].total if roll_results else recorder.roll_total(change.amount, label)
    if change.direction is Direction.SET:
        return total, roll_results
    delta = max(0, total)  # A negative damage roll must not heal.
    return current_value + (delta if change.direction is Direction.GAIN else -delta), roll_results


def apply_change(
    evaluator: SheetEvaluator, resource: str, change: ChangeExpression, recorder: RollRecorder
) -> ResourceUpdate:
    """Apply `change`. The result's last change is that of `resource`, or of its overflow."""
    current_value = evaluator.get_current_value(resource)
    value, roll_results = compute_unclamped_value(change, current_value, recorder, resource)
    update = (
        set_resources(evaluator, {resource: value}, is_override=True)
        if change.direction is Direction.SET
        else apply_amount(evaluator, resource, value - current_value)
    )
    return replace(update, roll_results=roll_results) if roll_results else update


def apply_amount(
    evaluator: SheetEvaluator, resource: str, amount: int, *, is_critical: bool = False
) -> ResourceUpdate:
    """Add `amount` to `resource`. A loss is first taken from the resources that absorb for it.

    A loss of health can fail death saves and require a concentration save. The dead gain none.
    """
    system = evaluator.system
    if resource != system.health_resource:
        return _add_amount(evaluator, resource, amount)
    if amount >= 0:
        is_dead = dying.get_dying_state(evaluator) is dying.DyingState.DEAD
        return _add_amount(evaluator, resource, 0 if is_dead else amount)
    update = _add_amount(evaluator, resource, amount)
    change = next(change for change in update.changes if change.resource == resource)
    excess_damage = min(change.before, 0) - change.unclamped
    after = SheetEvaluator(system, update.sheet)
    sheet = dying.tally_damage(evaluator, after, excess_damage, is_critical=is_critical)
    return replace(update, sheet=add_pending_save(system, sheet, -amount))


def _add_amount(evaluator: SheetEvaluator, resource: str, amount: int) -> ResourceUpdate:
    current_value = evaluator.get_current_value(resource)
    if amount > 0 and evaluator.resource_rules[resource].keep_highest:
        values = {resource: max(current_value, amount)}
        return set_resources(evaluator, values, is_override=amount > current_value)
    values = {}
    for absorber in _list_absorbers(evaluator, resource):
        if (absorbed_amount := min(-amount, evaluator.get_current_value(absorber))) > 0:
            values[absorber] = evaluator.get_current_value(absorber) - absorbed_amount
            amount += absorbed_amount
    values |= _split_overflow(evaluator, resource, current_value + amount)
    return set_resources(evaluator, values, is_override=False)


def _split_overflow(evaluator: SheetEvaluator, resource: str, value: int) -> dict[str, int]:
    """Return the unclamped values after `overflows_to` takes the part of `value` below `min`."""
    rule = evaluator.resource_rules[resource]
    target = evaluator.system.resolve_name(rule.overflows_to) if rule.overflows_to else None
    if target and value < rule.min and target in evaluator.trackable_names:
        target_value = evaluator.get_current_value(target)
        if target_value > evaluator.resource_rules[target].min:
            return {resource: rule.min, target: target_value + value - rule.min}
    return {resource: value}


def _list_absorbers(evaluator: SheetEvaluator, resource: str) -> list[str]:
    """Return the resources that absorb for `resource`, in the order in which they are depleted."""
    absorbers = []
    for name in evaluator.resources:
        target = evaluator.resource_rules[name].absorbs_for
        if target and evaluator.system.resolve_name(target) == resource:
            absorbers += [*_list_absorbers(evaluator, name), name]
    return absorbers


def set_resources(
    evaluator: SheetEvaluator, unclamped_values: Mapping[str, int], *, is_override: bool
) -> ResourceUpdate:
    """Set each value, within its limits. With `is_override`, Undo skips its earlier changes."""
    changes = []
    for name, unclamped_value in unclamped_values.items():
        minimum, maximum = evaluator.resource_rules[name].min, evaluator.get_maximum(name)
        after = min(max(unclamped_value, minimum), maximum)
        changes.append(
            ResourceChange(name, evaluator.get_current_value(name), after, maximum, unclamped_value)
        )
    sheet = settle_resources(evaluator)
    # At a limit, the result no longer depends on earlier changes.
    overridden = [
        change.resource
        for change in changes
        if is_override
        or change.unclamped < change.after
        or change.before < change.maximum <= change.unclamped
    ]
    override_count = sheet.override_count + bool(overridden)
    sheet = replace(
        sheet,
        current=sheet.current | {change.resource: change.after for change in changes},
        overrides=sheet.overrides | dict.fromkeys(overridden, override_count),
        override_count=override_count,
    )
    if evaluator.system.health_resource in unclamped_values:
        sheet = settle_resources(SheetEvaluator(evaluator.system, sheet))
        if CONCENTRATING in sheet.conditions:
            sheet = end_broken_concentration(SheetEvaluator(evaluator.system, sheet))
    return ResourceUpdate(sheet, tuple(changes))
