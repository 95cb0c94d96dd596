"""A newer file of a posted character, which replaces its sheet once a GM approves."""

from collections.abc import Iterator
from copy import replace
from dataclasses import dataclass

from rules.common.text import format_count
from rules.sheet.action_index import index_actions
from rules.sheet.action_text import describe_action
from rules.sheet.counters import MAX_COUNTERS
from rules.sheet.equipment import list_equipped_names
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.inventory import get_carried_items
from rules.sheet.model import Sheet


@dataclass(frozen=True, slots=True)
class ImportedSheet:
    """A sheet that was converted from another tool's file."""

    sheet: Sheet
    source: str
    notes: tuple[str, ...] = ()
    """What was left out or assumed, and each number that the rules do not explain."""


def merge_update(evaluator: SheetEvaluator, imported: Sheet) -> Sheet:
    """Return `imported` with the state of the current sheet that no outside file holds."""
    sheet = evaluator.sheet
    own_names = [name for name in sheet.counters if name not in imported.counters]
    own_names = own_names[: MAX_COUNTERS - len(imported.counters)]
    text_details = {
        label: text
        for label, text in sheet.profile.details.items()
        if not evaluator.system.file.details[label].options
    }
    # Only an imported attack has tags.
    own_actions = {name: action for name, action in sheet.actions.items() if not action.tags}
    override_count = sheet.override_count + 1
    return replace(
        imported,
        profile=replace(
            imported.profile, details=frozendict(text_details) | imported.profile.details
        ),
        counters=imported.counters | {name: sheet.counters[name] for name in own_names},
        current=imported.current | {name: evaluator.get_current_value(name) for name in own_names},
        actions=frozendict(own_actions) | imported.actions,
        conditions=sheet.conditions,
        death_saves=sheet.death_saves,
        # Undo must not apply an earlier change to the new values.
        overrides=sheet.overrides
        | {name: override_count for name in evaluator.resource_rules if name not in own_names},
        override_count=override_count,
    )


def diff_entries(
    before: SheetEvaluator, after: SheetEvaluator
) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    """Yield (name, old value, new value) for each item, spell, attack or text that differs."""
    old_entries, new_entries = _index_entries(before), _index_entries(after)
    for key in new_entries | old_entries:
        old, new = old_entries.get(key, ()), new_entries.get(key, ())
        if old != new:
            yield key[1], old, new


def abbreviate_changes(entries: list[str], max_length: int) -> tuple[str, ...]:
    """Return the first `entries` that fit in `max_length` characters, and a count of the rest."""
    length = 0
    for index, entry in enumerate(entries):
        length += len(entry) + len(", ")
        if length > max_length:
            return (*entries[:index], f"and {format_count(len(entries) - index, 'more change')}")
    return tuple(entries)


def _index_entries(evaluator: SheetEvaluator) -> dict[tuple[str, str], tuple[str, ...]]:
    """Return a description of each entry, by its kind and name."""
    sheet, actions = evaluator.sheet, index_actions(evaluator)
    equipped_names = list_equipped_names(sheet)
    entries: dict[tuple[str, str], tuple[str, ...]] = {}
    for name in filter(actions.__contains__, sheet.actions):
        entries["action", name] = (describe_action(actions[name]),)
    for name, quantity in get_carried_items(sheet).items():
        entries["item", name] = (f"{quantity:,}", *["equipped"] * (name in equipped_names))
    for name, is_prepared in sheet.spells.items():
        entries["spell", name] = ("prepared" if is_prepared else "known",)
    for label, text in sheet.profile.details.items():
        if not evaluator.system.file.details[label].options:
            entries |= {(label, part): (f"in {label}",) for part in text.split(", ")}
    return entries
