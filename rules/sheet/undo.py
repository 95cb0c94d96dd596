"""Record what an operation changed on a sheet, and revert it without losing later changes.

Patches are computed from a sheet's stored form, so a new field of `Sheet` needs no code here. Store
a collection as a mapping by name: its entries then revert independently. An entry's `quantity` is
reverted by subtraction, and a tuple by removing and adding elements.
"""

from collections.abc import Container
from copy import replace
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from rules.common.errors import UserError
from rules.common.serialization import get_type_adapter
from rules.sheet.current_values import settle_resources
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.level_choices import remove_stale_level_choices
from rules.sheet.limit_violations import iter_limit_violations
from rules.sheet.model import Sheet
from rules.sheet.point_allocation import find_overspent_points
from rules.sheet.terms import list_dice_terms

type _Document = dict[str, Any]

_ADDITIVE_FIELDS = frozenset({"adjusted", "adjustment_formulas", "placed"})
"""Fields whose numbers are totals, so that a change can be subtracted after a later one."""
_QUANTITY_KEY = "quantity"
_FIELD_NAMES = [field.name for field in fields(Sheet) if field.name != "override_count"]
_get_field_values = attrgetter(*_FIELD_NAMES)
_ALWAYS_SERIALIZED_FIELDS = ("profile", "scores", "current")
"""The fields that `Sheet` requires, and the one that every reversal reads."""


class UndoConflictError(UserError):
    """A later change depends on the one to revert."""


@dataclass(frozen=True, slots=True)
class SheetPatch:
    """The changed entries of each field, in stored form, before and after one operation."""

    before: dict[str, Any]
    after: dict[str, Any]
    override_count: int = 0
    """`Sheet.override_count` after the operation."""

    @property
    def is_empty(self) -> bool:
        return self.before == self.after


@dataclass(frozen=True, slots=True)
class Reversal:
    sheet: Sheet
    overridden_resources: tuple[str, ...]
    """Resources that were not reverted, because a later change overrode their value."""


def create_patch(before: SheetEvaluator, after: SheetEvaluator) -> SheetPatch:
    """Return the patch of the operation that turned the sheet of `before` into that of `after`."""
    sheets = _normalize_sheet(before), _normalize_sheet(after)
    pairs = zip(_FIELD_NAMES, *map(_get_field_values, sheets), strict=True)
    changed_fields = {name for name, old, new in pairs if old is not new and old != new}
    old_document, new_document = (_serialize_sheet(sheet, changed_fields) for sheet in sheets)
    old_fields, new_fields = {}, {}
    for field in _list_changed_keys(old_document, new_document):
        old, new = old_document.get(field), new_document.get(field)
        if isinstance(old, dict) and isinstance(new, dict):
            keys = _list_changed_keys(old, new)
            old, new = _select_keys(old, keys), _select_keys(new, keys)
        old_fields[field], new_fields[field] = old, new
    return SheetPatch(old_fields, new_fields, after.sheet.override_count)


def merge_patches(first: SheetPatch, second: SheetPatch) -> SheetPatch:
    """Return one patch for two operations on a sheet that changed different entries."""

    def merge_fields(base_fields: _Document, overriding_fields: _Document) -> _Document:
        return base_fields | {
            field: base_fields.get(field, {}) | value if isinstance(value, dict) else value
            for field, value in overriding_fields.items()
        }

    return SheetPatch(
        merge_fields(second.before, first.before),
        merge_fields(first.after, second.after),
        first.override_count,
    )


def revert_patch(evaluator: SheetEvaluator, patch: SheetPatch) -> Reversal:
    """Revert `patch` on the sheet of `evaluator`, or raise `UndoConflictError`."""
    sheet, field_names = _normalize_sheet(evaluator), {*patch.before, *_ALWAYS_SERIALIZED_FIELDS}
    document = _serialize_sheet(sheet, field_names)
    name, is_level_change = sheet.profile.name, "level" in patch.after
    if is_level_change and sheet.level != patch.after["level"]:
        raise UndoConflictError(f"{name} is now level {sheet.level}. Undo that level first.")
    recorded_values = patch.after.get("current", {})
    overridden = [
        resource
        for resource, count in sheet.overrides.items()
        if count > patch.override_count and resource in patch.before.get("current", {})
    ]
    skipped_keys = {
        # Losing a level deals no damage, so its gain is removed only from an unchanged value.
        "current": {
            *overridden,
            *(
                resource
                for resource, value in recorded_values.items()
                if is_level_change and document["current"].get(resource) != value
            ),
        },
        "overrides": {
            resource for resource, count in sheet.overrides.items() if count > patch.override_count
        },
        "fixed": _get_rolled_keys(evaluator) if "fixed" in patch.before else None,
    }
    for field in patch.before:
        old, new = patch.before[field], patch.after[field]
        if keys := skipped_keys.get(field):
            old, new = _select_keys(old, old.keys() - keys), _select_keys(new, new.keys() - keys)
        try:
            document[field] = _revert_field(field, old, new, document.get(field))
        except UndoConflictError:
            raise UndoConflictError(
                f"A later change to {name}'s sheet replaced this one. Undo that change first."
            ) from None
    for stat in evaluator.system.file.stats.keys() - evaluator.sheet.current.keys():
        # An undamaged stat keeps following its score.
        if document["current"].get(stat) == evaluator.current_values.get(stat):
            document["current"].pop(stat, None)
    parsed_sheet = get_type_adapter(Sheet).validate_python(document)
    reverted_sheet = replace(sheet, **{name: getattr(parsed_sheet, name) for name in field_names})
    if is_level_change:
        reverted_sheet = remove_stale_level_choices(evaluator.system, reverted_sheet)
    reverted = SheetEvaluator(evaluator.system, reverted_sheet)
    _require_valid_reversal(evaluator, reverted)
    return Reversal(settle_resources(reverted), () if is_level_change else tuple(overridden))


def _require_valid_reversal(before: SheetEvaluator, after: SheetEvaluator) -> None:
    name = before.sheet.profile.name
    if point_type := find_overspent_points(before, after):
        source = "these" if before.sheet.level == after.sheet.level else "this level's"
        raise UndoConflictError(
            f"{name} has already placed {source} {point_type}, so it stays."
            " /gm adjust can change any number."
        )
    for violation in iter_limit_violations(after.system, after.sheet):
        if violation not in iter_limit_violations(before.system, before.sheet):
            raise UndoConflictError(
                f"Undoing that would give {name} {violation}, so it stays. /sheet shows what to"
                " remove first."
            )


def _normalize_sheet(evaluator: SheetEvaluator) -> Sheet:
    sheet, values = evaluator.sheet, evaluator.current_values
    is_normalized = sheet.current is values and not sheet.spent
    return sheet if is_normalized else replace(sheet, current=values, spent=frozendict())


def _serialize_sheet(sheet: Sheet, field_names: set[str]) -> _Document:
    document: _Document = get_type_adapter(Sheet).dump_python(
        sheet, mode="json", by_alias=True, include=field_names
    )
    return document


def _get_rolled_keys(evaluator: SheetEvaluator) -> set[str]:
    """Return the keys of the rolled results, which stay so that Undo gives no new dice."""
    return {term.key for term in list_dice_terms(evaluator.system, evaluator.sheet)}


def _list_changed_keys(old: _Document, new: _Document) -> list[str]:
    return [key for key in old | new if old.get(key) != new.get(key)]


def _select_keys(entries: _Document, keys: Container[str]) -> _Document:
    return {key: value for key, value in entries.items() if key in keys}


def _revert_field(field: str, old: Any, new: Any, latest: Any) -> Any:  # noqa: ANN401
    if field == "current":
        # A resource that the operation added or removed has no amount to subtract.
        common_names = old.keys() & new.keys() & latest.keys()
        shifted = {name: latest[name] - new[name] + old[name] for name in common_names}
        return _select_keys(latest, latest.keys() - new.keys()) | old | shifted
    if field == "conditions":
        return _revert_conditions(old, new, latest)
    if field == "death_saves":
        return latest | {key: max(0, latest[key] - new[key] + old[key]) for key in old}
    if isinstance(old, dict) and isinstance(new, dict):
        return _revert_entries(old, new, latest, is_additive=field in _ADDITIVE_FIELDS)
    return _revert_value(old, new, latest, is_additive=False)


def _revert_conditions(old: _Document, new: _Document, latest: _Document) -> _Document:
    """Revert conditions without a conflict, since they also count down and end by themselves."""
    conditions = dict(latest)
    for name in old | new:
        if name in new and _get_source_id(new[name]) != _get_source_id(latest.get(name, {})):
            continue  # It has ended, or another source has replaced it.
        if name not in old:
            conditions.pop(name, None)
        elif name not in new:
            conditions.setdefault(name, old[name])
        elif name in latest:
            changed_keys = _list_changed_keys(old[name], new[name])
            conditions[name] = latest[name] | _select_keys(old[name], changed_keys)
    return conditions


def _get_source_id(condition: _Document) -> object:
    return condition.get("source_id")


def _revert_entries(
    old: _Document, new: _Document, latest: _Document, *, is_additive: bool
) -> _Document:
    entries = dict(latest)
    for key in _list_changed_keys(old, new):
        value = _revert_value(old.get(key), new.get(key), latest.get(key), is_additive=is_additive)
        if value is None:
            entries.pop(key, None)
        else:
            entries[key] = value
    return entries


def _revert_value(old: Any, new: Any, latest: Any, *, is_additive: bool) -> Any:  # noqa: ANN401
    """Return `latest` without the change from `old` to `new`. None is an absent entry."""
    if latest == new:
        return old
    sample = new if old is None else old
    if is_additive and isinstance(sample, int):
        return (latest or 0) - (new or 0) + (old or 0) or None
    if isinstance(sample, list):
        return _revert_elements(old or [], new or [], latest or [])
    if isinstance(sample, dict) and _QUANTITY_KEY in sample:
        return _revert_stack(old, new, latest)
    if isinstance(sample, dict) and (is_additive or None not in (old, new, latest)):
        return _revert_entries(old or {}, new or {}, latest or {}, is_additive=is_additive)
    if latest == old:
        return old
    raise UndoConflictError("the entry has changed again")


def _revert_stack(
    old: _Document | None, new: _Document | None, latest: _Document | None
) -> _Document | None:
    """Revert an entry with a quantity. An absent entry has the quantity 0."""
    old_quantity, new_quantity, latest_quantity = (
        entry[_QUANTITY_KEY] if entry else 0 for entry in (old, new, latest)
    )
    quantity = latest_quantity - new_quantity + old_quantity
    if quantity < 0:
        raise UndoConflictError(f"the quantity would be {quantity}")
    entry = latest or old or {}
    if old and new and latest:
        entry = _revert_entries(old | {_QUANTITY_KEY: new_quantity}, new, latest, is_additive=False)
    return entry | {_QUANTITY_KEY: quantity} if quantity else None


def _revert_elements(old: list[Any], new: list[Any], latest: list[Any]) -> list[Any]:
    added = [element for element in new if element not in old]
    removed = [element for element in old if element not in new and element not in latest]
    if removed and any(element not in latest for element in added):
        raise UndoConflictError("a replaced element has changed again")
    return [element for element in latest if element not in added] + removed
