"""Validate a system file's items, spells, kits and compendium."""

from collections.abc import Iterable, Iterator, Mapping

from rules.common.text import index_spellings, normalize_name
from rules.game_system.compendium import srd
from rules.game_system.field_types import KeyPath
from rules.game_system.system import GameSystem
from rules.validation.names import iter_options
from rules.validation.problems import ValidationProblem, format_unknown_name

MAX_KIT_ITEMS = 100
MAX_KIT_QUANTITY = 1_000_000


def find_entry_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    yield from _find_compendium_problems(system)
    yield from _find_item_problems(system)
    yield from _find_kit_problems(system)
    yield from _find_disadvantage_problems(system)
    options = index_spellings(path[-1] for path, _ in iter_options(system.file))
    references: dict[KeyPath, Iterable[str]] = {
        ("spells", name, "available_to"): spell.available_to
        for name, spell in system.file.spells.items()
    }
    references |= {
        ("features", name, "granted_by"): feature.granted_by
        for name, feature in system.file.features.items()
    }
    for path, names in references.items():
        for option in names:
            if normalize_name(option) not in options:
                yield ValidationProblem(path, format_unknown_name("option", option, options))


def iter_entry_formulas(system: GameSystem) -> Iterator[tuple[KeyPath, str, tuple[str, ...]]]:
    """Yield the path, text and dependent values of each formula of items and spells."""
    file = system.file
    yield ("inventory", "limit"), file.inventory.limit, ()
    yield ("spellcasting", "prepared"), file.spellcasting.prepared, ()
    yield ("spellcasting", "highest_level"), file.spellcasting.highest_level, ()
    if file.compendium:
        yield ("compendium",), f"{srd.REQUIRED_STAT} mod", system.expand_name(srd.REQUIRED_VALUE)
    for name, item in file.items.items():
        for key, formulas in (("bonuses", item.bonuses), ("replaces", item.replaces)):
            for target, formula in formulas.items():
                yield ("items", name, key, target), formula, system.expand_name(target)


def _find_compendium_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file = system.file
    has_value = normalize_name(srd.REQUIRED_VALUE) in system.filter_spellings(file.values)
    has_stat = normalize_name(srd.REQUIRED_STAT) in system.filter_spellings(file.stats)
    if file.compendium and not (has_value and has_stat and system.has_modifiers):
        yield ValidationProblem(
            ("compendium",),
            f"Its armour needs a value called {srd.REQUIRED_VALUE}, and a stat called"
            f" {srd.REQUIRED_STAT} with a modifier. Add those names or aliases.",
        )


def _find_item_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file = system.file
    values = system.filter_spellings(file.values)
    bonus_targets = system.filter_spellings(file.stats, file.traits, file.values, file.resources)
    bonus_targets |= index_spellings(system.groups)
    for name, item in file.items.items():
        for key, formulas, noun, spellings in (
            ("bonuses", item.bonuses, "name or group", bonus_targets),
            ("replaces", item.replaces, "value", values),
        ):
            for target, formula in formulas.items():
                path = ("items", name, key, target)
                if normalize_name(target) not in spellings:
                    yield ValidationProblem(path, format_unknown_name(noun, target, spellings))
                elif not formula.strip():
                    yield ValidationProblem(path, "This is empty. Give a number or a formula.")
        for part in item.contents:
            if (part_item := system.items.find_entry(part)) and part_item.contents:
                yield ValidationProblem(
                    ("items", name, "contents", part),
                    "This has contents of its own. List those here instead.",
                )


def _find_disadvantage_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file = system.file
    spellings = system.filter_spellings(file.stats, file.traits) | index_spellings(system.groups)
    for name, item in file.items.items():
        for subject in item.disadvantage:
            if normalize_name(subject) not in spellings:
                message = format_unknown_name("stat, trait or group", subject, spellings)
                yield ValidationProblem(("items", name, "disadvantage"), message)


def _find_kit_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    """Report kits that together could exceed a sheet's limits, which would block creation."""
    file = system.file
    kit_groups = [[(("inventory", "kit"), file.inventory.kit)]] + [
        [
            (("details", label, "options", name, "kit"), option.kit)
            for name, option in detail.options.items()
        ]
        for label, detail in file.details.items()
    ]
    item_count = total_quantity = 0
    for kits in kit_groups:
        sizes = [(path, _list_unpacked_quantities(system, kit)) for path, kit in kits]
        for path, quantities in sizes:
            if (
                item_count + len(quantities) > MAX_KIT_ITEMS
                or total_quantity + sum(quantities) > MAX_KIT_QUANTITY
            ):
                yield ValidationProblem(
                    path,
                    f"A character could start with more than {MAX_KIT_ITEMS} different items, or"
                    f" {MAX_KIT_QUANTITY:,} in all. Give fewer.",
                )
                return
        item_count += max((len(quantities) for _, quantities in sizes), default=0)
        total_quantity += max((sum(quantities) for _, quantities in sizes), default=0)


def _list_unpacked_quantities(system: GameSystem, kit: Mapping[str, int]) -> list[int]:
    quantities = []
    for name, quantity in kit.items():
        item = system.items.find_entry(name)
        counts = item.contents.values() if item and item.contents else (1,)
        quantities += [count * quantity for count in counts]
    return quantities
