"""Describe the differences between the values of two sheets."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from rules.common.text import format_number
from rules.sheet.evaluator import SheetEvaluator


class ValueChange(NamedTuple):
    """A changed value in display notation. None means that the sheet lacks the value."""

    name: str
    before: str | None
    after: str | None


def diff_values(
    before: SheetEvaluator, after: SheetEvaluator, excluded_names: Collection[str] = ()
) -> list[str]:
    """Describe each changed value, as `HP 9 → 11`, or `HP 4/9 → 6/11` for a new maximum."""
    return [
        format_value_change(change)
        for change in list_value_changes(before, after)
        if change.name not in excluded_names
    ]


def format_value_change(change: ValueChange) -> str:
    return f"{change.name} {change.before or 'none'} → {change.after or 'none'}"


def list_value_changes(before: SheetEvaluator, after: SheetEvaluator) -> list[ValueChange]:
    return _list_changes(before, after, _format_all_values)


def list_resource_changes(before: SheetEvaluator, after: SheetEvaluator) -> list[ValueChange]:
    """Return only the changes of resources, without computing the other values."""
    return _list_changes(before, after, _format_resources)


def _list_changes(
    before: SheetEvaluator,
    after: SheetEvaluator,
    format_values: Callable[[SheetEvaluator], dict[str, str]],
) -> list[ValueChange]:
    old_values, new_values = format_values(before), format_values(after)
    for name in set(before.trackable_names) & set(after.trackable_names):
        old, new = before.get_current_value(name), after.get_current_value(name)
        old_maximum, new_maximum = before.get_maximum(name), after.get_maximum(name)
        if after.list_pending_dice(name) or (old, new) == (old_maximum, new_maximum):
            continue
        is_maximum_changed = old_maximum != new_maximum
        old_values[name] = format_number(old) + f"/{old_maximum}" * is_maximum_changed
        new_values[name] = format_number(new) + f"/{new_maximum}" * is_maximum_changed
    return [
        ValueChange(name, old_values.get(name), new_values.get(name))
        for name in new_values | old_values
        if old_values.get(name) != new_values.get(name)
    ]


def _format_resources(evaluator: SheetEvaluator) -> dict[str, str]:
    names = (*evaluator.system.file.stats, *evaluator.resources)
    return {
        name: evaluator.format_value(name) for name in names if name in evaluator.resource_rules
    }


def _format_all_values(evaluator: SheetEvaluator) -> dict[str, str]:
    file = evaluator.system.file
    names = (*file.stats, *evaluator.resources, *evaluator.visible_values, *evaluator.traits)
    points = {
        point_type: " + ".join(
            [
                str(evaluator.get_remaining_points(point_type)),
                *evaluator.list_pending_dice(point_type),
            ]
        )
        for point_type in file.points
    }
    return {name: evaluator.format_value(name) for name in names} | points
