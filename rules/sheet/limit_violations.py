"""Find the limits that a sheet breaks after a change that bypassed the usual operations."""

from collections import Counter
from collections.abc import Collection, Iterator

from rules.common.text import normalize_name
from rules.game_system.action_schema import MAX_ACTIONS
from rules.game_system.entry_schema import MAX_ITEM_QUANTITY
from rules.game_system.system import GameSystem
from rules.sheet.adjustments import MAX_ADJUSTMENT, MAX_FORMULAS_PER_VALUE
from rules.sheet.conditions import MAX_APPLIED_CONDITIONS
from rules.sheet.counters import MAX_COUNTERS
from rules.sheet.custom_names import is_counter_name_conflict
from rules.sheet.equipment import list_equipped_names
from rules.sheet.inventory import MAX_DISTINCT_ITEMS, MAX_EQUIPPED_ITEMS
from rules.sheet.model import Sheet
from rules.sheet.spells import MAX_KNOWN_SPELLS


def iter_limit_violations(system: GameSystem, sheet: Sheet) -> Iterator[str]:
    """Yield a noun phrase for each part of `sheet` that is over its limit or ambiguous."""
    yield from _iter_collection_violations(system, sheet)
    yield from _iter_amount_violations(sheet)


def _iter_collection_violations(system: GameSystem, sheet: Sheet) -> Iterator[str]:
    collections: dict[str, tuple[Collection[str], int]] = {
        "different items": (sheet.items, MAX_DISTINCT_ITEMS),
        "equipped items": (list_equipped_names(sheet), MAX_EQUIPPED_ITEMS),
        "spells": (sheet.spells, MAX_KNOWN_SPELLS),
        "counters": (sheet.counters, MAX_COUNTERS),
        "conditions": (sheet.conditions, MAX_APPLIED_CONDITIONS),
        "saved actions": (sheet.actions, MAX_ACTIONS),
    }
    for noun, (names, limit) in collections.items():
        if len(names) > limit:
            yield f"more than {limit} {noun}"
        for name, count in Counter(map(normalize_name, names)).items():
            if count > 1:
                yield f"two {noun} called “{name}”"
    for name in sheet.counters:
        if is_counter_name_conflict(system, name):
            yield f"a counter although {system.name} now defines {name}"


def _iter_amount_violations(sheet: Sheet) -> Iterator[str]:
    for name, stack in sheet.items.items():
        if stack.quantity > MAX_ITEM_QUANTITY:
            yield f"more than {MAX_ITEM_QUANTITY:,} of {name}"
    for name, total in sheet.adjusted.items():
        if abs(total) > MAX_ADJUSTMENT:
            yield f"adjustments of more than {MAX_ADJUSTMENT:,} to {name}"
    for name, formulas in sheet.adjustment_formulas.items():
        if len(formulas) > MAX_FORMULAS_PER_VALUE:
            yield f"more than {MAX_FORMULAS_PER_VALUE} formulas for {name}"
