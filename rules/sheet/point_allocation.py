"""Preview and apply point allocations. An applied allocation is final, so it is edited first."""

from collections.abc import Iterable, Mapping
from copy import replace
from math import inf

from rules import dice
from rules.common.errors import UserError
from rules.common.text import format_count
from rules.sheet.adjustments import add_amounts, require_first_level_cap
from rules.sheet.equipment import remove_temporary_effects
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet

PointsByTarget = dict[str, int]


def list_point_targets(evaluator: SheetEvaluator, point_type: str) -> list[str]:
    system = evaluator.system
    points = system.file.points[point_type]
    names = system.file.stats if points.spend_on == "stats" else evaluator.traits
    return [
        name
        for name in system.expand_names(points.among) or names
        if not points.only_trained or name in evaluator.trained_traits
    ]


def allocate_points(
    evaluator: SheetEvaluator, point_type: str, entries: Mapping[str, int]
) -> Sheet:
    system, sheet = evaluator.system, evaluator.sheet
    permanent_evaluator = SheetEvaluator(system, remove_temporary_effects(sheet))
    remaining_points = min(
        entry.get_remaining_points(point_type) for entry in (evaluator, permanent_evaluator)
    )
    if any(points < 1 for points in entries.values()):
        raise UserError("Place 1 point or more on each. To move points already placed, ask the GM.")
    if (requested_points := sum(entries.values())) > remaining_points:
        raise UserError(
            f"That is {format_count(requested_points, 'point')}, but there are"
            f" {remaining_points} to place."
        )
    allocation = add_amounts(sheet.placed.get(point_type, frozendict()), entries)
    sheet = replace(sheet, placed=sheet.placed | {point_type: allocation})
    _require_within_caps(
        SheetEvaluator(system, remove_temporary_effects(sheet)), point_type, entries
    )
    return require_first_level_cap(evaluator, sheet)


def _require_within_caps(after: SheetEvaluator, point_type: str, names: Iterable[str]) -> None:
    points = after.system.file.points[point_type]
    max_each, max_value = (
        dice.evaluate_formula(after.system.parse_formula(formula), after.get_value)
        if formula
        else inf
        for formula in (points.max_each, points.max_value)
    )
    for name in names:
        if after.sheet.placed[point_type][name] > max_each:
            raise UserError(
                f"{name} can hold at most {max_each} of the {point_type}. Place the rest elsewhere."
            )
        if after.get_value(name) > max_value:
            raise UserError(
                f"{point_type} can't raise {name} above {max_value}. Place the rest elsewhere."
            )


def find_overspent_points(before: SheetEvaluator, after: SheetEvaluator) -> str | None:
    """Return a point type of which `after` has lost points that are already allocated."""
    for point_type in before.system.file.points:
        if after.get_remaining_points(point_type) < min(0, before.get_remaining_points(point_type)):
            return point_type
    return None


def list_allocatable_point_types(evaluator: SheetEvaluator) -> list[str]:
    """Return the point types that have unallocated points and at least one target."""
    return [
        point_type
        for point_type in evaluator.system.file.points
        if evaluator.get_remaining_points(point_type) > 0
        and list_point_targets(evaluator, point_type)
    ]


def update_allocation(
    evaluator: SheetEvaluator, point_type: str, entries: PointsByTarget, deltas: Mapping[str, int]
) -> PointsByTarget:
    """Return the pending `entries` with `deltas` added. A negative delta removes pending points."""
    for name, delta in deltas.items():
        if -delta > (pending_points := entries.get(name, 0)):
            raise UserError(
                f"{name} has {format_count(pending_points, 'new point')} to take back. To move"
                " points that are already placed, ask the GM."
            )
    sums = add_amounts(frozendict(entries), deltas)
    totals = {name: points for name, points in sums.items() if points}
    preview_allocation(evaluator, point_type, totals)
    return totals


def preview_allocation(
    evaluator: SheetEvaluator, point_type: str, entries: PointsByTarget
) -> SheetEvaluator:
    """Return an evaluator with `entries` allocated, or raise `UserError` if they are invalid."""
    if not set(entries) <= set(list_point_targets(evaluator, point_type)):
        raise UserError(f"{point_type} can't go there. Choose from the card.")
    return SheetEvaluator(evaluator.system, allocate_points(evaluator, point_type, entries))


def revalidate_allocation(
    evaluator: SheetEvaluator, point_type: str, entries: PointsByTarget
) -> PointsByTarget:
    """Return `entries`, or an empty allocation if a change to the sheet has made them invalid."""
    try:
        preview_allocation(evaluator, point_type, entries)
    except UserError:
        return {}
    return entries
