"""The effects of equipped items and conditions on a sheet's values."""

from collections.abc import Iterable, Iterator
from copy import replace

from rules import dice
from rules.common.text import normalize_name
from rules.game_system.entry_schema import Item
from rules.game_system.schema import Option
from rules.game_system.system import GameSystem
from rules.sheet.model import Sheet
from rules.sheet.selections import iter_selections
from rules.sheet.terms import Term

_ITEM_TERM_SOURCE = "item: "


def get_equipment_key(system: GameSystem, name: str) -> str:
    """Return the key of item `name` in `Sheet.equipped`. Mutually exclusive items share one."""
    item = system.items.find_entry(name)
    if item and item.exclusive:
        return f"group:{normalize_name(item.exclusive)}"
    return f"item:{normalize_name(name)}"


def list_equipped_names(sheet: Sheet) -> list[str]:
    """Return the equipped items that are still carried, which Undo can change independently."""
    return [name for name in sheet.equipped.values() if name in sheet.items]


def remove_temporary_effects(sheet: Sheet) -> Sheet:
    """Return `sheet` without equipment, conditions and damage, which need no GM's ruling."""
    return replace(sheet, equipped=frozendict(), conditions=frozendict(), current=frozendict())


def iter_equipped_items(system: GameSystem, sheet: Sheet) -> Iterator[tuple[str, Item]]:
    for name in list_equipped_names(sheet):
        if item := system.items.find_entry(name):
            yield name, item


def iter_item_terms(system: GameSystem, sheet: Sheet) -> Iterator[Term]:
    for name, item in iter_equipped_items(system, sheet):
        for spelling, formula in item.bonuses.items():
            for target in system.expand_name(spelling):
                yield Term(target, formula, _ITEM_TERM_SOURCE + name)


def iter_condition_bonuses(system: GameSystem, sheet: Sheet, value_name: str) -> Iterator[str]:
    for condition in system.expand_conditions(sheet.conditions).values():
        for spelling, formula in condition.bonuses.items():
            is_target = value_name in system.expand_name(spelling)
            # A compendium's bonus to rolls can have a subject that is also the name of a value.
            if is_target and not dice.has_dice(system.parse_formula(formula)):
                yield formula


def collect_replacement_formulas(system: GameSystem, sheet: Sheet) -> dict[str, list[str]]:
    """Return the formulas that replace each value's own. Those of items precede options'."""
    options = (entry.option for entry in iter_selections(system, sheet.profile, sheet.level))
    items = (item for _, item in iter_equipped_items(system, sheet))
    return _index_replacements(system, options) | _index_replacements(system, items)


def _index_replacements(
    system: GameSystem, entries: Iterable[Item | Option]
) -> dict[str, list[str]]:
    formulas: dict[str, list[str]] = {}
    for entry in entries:
        for spelling, formula in entry.replaces.items():
            formulas.setdefault(system.resolve_name(spelling), []).append(formula)
    return formulas
