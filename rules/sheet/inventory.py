"""Add, remove and equip a sheet's items, and compute their load."""

from collections.abc import Iterable, Mapping
from copy import replace
from math import fsum
from typing import NamedTuple

from rules import dice
from rules.common.errors import UserError
from rules.common.text import (
    has_visible_characters,
    index_spellings,
    normalize_name,
    normalize_whitespace,
    resolve_name,
)
from rules.game_system.entry_schema import MAX_ENTRY_NAME_LENGTH, MAX_ITEM_QUANTITY, format_weight
from rules.game_system.system import GameSystem
from rules.sheet.equipment import get_equipment_key, list_equipped_names
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import ItemStack, Sheet
from rules.sheet.terms import iter_selected_options

MAX_DISTINCT_ITEMS = 200
MAX_EQUIPPED_ITEMS = 40


class Load(NamedTuple):
    total: float
    limit: int | None
    unit: str

    @property
    def is_over_limit(self) -> bool:
        return self.limit is not None and self.total > self.limit

    def __str__(self) -> str:
        limit_text = "" if self.limit is None else f" of {self.limit:,}"
        text = f"Carrying {format_weight(self.total)}{limit_text} {self.unit}".rstrip()
        return f"{text}, over the limit" if self.is_over_limit else text


def get_carried_items(sheet: Sheet) -> dict[str, int]:
    """Return the quantity of each item, in alphabetical order."""
    names = sorted(sheet.items, key=normalize_name)
    return {name: sheet.items[name].quantity for name in names}


def get_item_weight(system: GameSystem, name: str) -> float:
    item = system.items.find_entry(name)
    return item.weight if item else system.file.inventory.unlisted_weight


def compute_load(evaluator: SheetEvaluator) -> Load | None:
    """Return the carried load, or None if nothing has weight and the system sets no limit."""
    system, rules = evaluator.system, evaluator.system.file.inventory
    total = fsum(
        get_item_weight(system, name) * quantity
        for name, quantity in get_carried_items(evaluator.sheet).items()
    )
    if not rules.limit:
        return Load(round(total, 3), None, rules.unit) if total else None
    limit = dice.evaluate_formula(system.parse_formula(rules.limit), evaluator.get_value)
    return Load(round(total, 3), max(0, limit), rules.unit)


def parse_entry_name(input_text: str, noun: str) -> str:
    """Return `input_text` as the name of an item or spell, or raise `UserError`."""
    name = normalize_whitespace(input_text)
    if not has_visible_characters(name):
        raise UserError(f"The name is empty. Give the {noun} a name.")
    if len(name) > MAX_ENTRY_NAME_LENGTH:
        raise UserError(
            f"That name has {len(name):,} characters, and the limit is {MAX_ENTRY_NAME_LENGTH}."
            " Shorten it."
        )
    return name


def resolve_new_item(system: GameSystem, sheet: Sheet, input_text: str) -> str:
    """Return the listed or carried spelling of `input_text`. Any other name is a new item."""
    name = parse_entry_name(input_text, "item")
    return find_item_name(system, sheet, name) or name


def find_item_name(system: GameSystem, sheet: Sheet, input_text: str) -> str | None:
    """Return the carried or listed item that `input_text` names."""
    return (
        index_spellings(sheet.items).get(normalize_name(input_text))
        or system.items.spellings.get(normalize_name(input_text))
        or _find_variant_spelling(input_text, system.items.entries)
        or _find_variant_spelling(input_text, sheet.items)
    )


def resolve_carried_item(sheet: Sheet, input_text: str) -> str:
    if not sheet.items:
        raise UserError(f"{sheet.profile.name} has no items. Add one with /item add.")
    spellings = index_spellings(sheet.items)
    return (
        spellings.get(normalize_name(input_text))
        or _find_variant_spelling(input_text, sheet.items)
        or resolve_name(input_text, spellings, "carried item", "/item add adds one.")
    )


def _find_variant_spelling(input_text: str, names: Iterable[str]) -> str | None:
    """Return the only name that differs from `input_text` by a plural, spacing or word order."""
    spelling = normalize_name(input_text)
    singular_forms = {spelling, spelling.removesuffix("s"), spelling.removesuffix("es")}
    keys = {key for form in singular_forms for key in _build_match_keys(form)} - {""}
    matches = [name for name in names if keys & _build_match_keys(normalize_name(name))]
    return matches[0] if len(matches) == 1 else None


def _build_match_keys(spelling: str) -> set[str]:
    words = spelling.replace("'", "").replace(",", " ").split()
    return {"".join(words), " ".join(sorted(word for word in words if word != "of"))}


def unpack_item(system: GameSystem, name: str, quantity: int) -> dict[str, int]:
    """Return the quantities that `quantity` of item `name` adds: its contents, or itself."""
    item = system.items.find_entry(name)
    contents = item.contents if item and item.contents else {name: 1}
    return {
        system.items.get_canonical_name(part): count * quantity for part, count in contents.items()
    }


def add_items(sheet: Sheet, quantities: Mapping[str, int]) -> Sheet:
    items, spellings = get_carried_items(sheet), index_spellings(sheet.items)
    for input_name, quantity in quantities.items():
        _require_positive_quantity(quantity)
        name = spellings.setdefault(normalize_name(input_name), input_name)
        items[name] = items.get(name, 0) + quantity
        if items[name] > MAX_ITEM_QUANTITY:
            raise UserError(
                f"A character carries at most {MAX_ITEM_QUANTITY:,} of {name}. Lower the quantity."
            )
    if len(items) > MAX_DISTINCT_ITEMS:
        raise UserError(
            f"{sheet.profile.name} can carry at most {MAX_DISTINCT_ITEMS} different items."
            " Remove one with /item remove."
        )
    return _replace_items(sheet, items, list_equipped_names(sheet))


def remove_item(sheet: Sheet, name: str, quantity: int) -> Sheet:
    """Remove `quantity` of the carried item `name`. Removing the last one unequips it."""
    _require_positive_quantity(quantity)
    items = get_carried_items(sheet)
    if quantity > items[name]:
        raise UserError(
            f"{sheet.profile.name} has only {items[name]:,} of {name}. Lower the quantity."
        )
    items[name] -= quantity
    if not items[name]:
        del items[name]
    return _replace_items(sheet, items, [key for key in list_equipped_names(sheet) if key in items])


def equip_item(system: GameSystem, sheet: Sheet, name: str) -> Sheet:
    """Equip the carried item `name`, replacing any equipped item of its exclusive group."""
    sheet = replace(sheet, equipped=sheet.equipped | {get_equipment_key(system, name): name})
    if len(list_equipped_names(sheet)) > MAX_EQUIPPED_ITEMS:
        raise UserError(
            f"At most {MAX_EQUIPPED_ITEMS} items can be equipped. Use /item equip on an equipped"
            " one to unequip it first."
        )
    return sheet


def unequip_item(sheet: Sheet, name: str) -> Sheet:
    remaining_names = [other for other in list_equipped_names(sheet) if other != name]
    return _replace_items(sheet, get_carried_items(sheet), remaining_names)


def add_starting_kit(system: GameSystem, sheet: Sheet) -> Sheet:
    """Add the kits of the system and the selected options, and equip the items with effects."""
    options = [option for _, _, option in iter_selected_options(system, sheet.profile)]
    for kit in (system.file.inventory.kit, *(option.kit for option in options)):
        for name, quantity in kit.items():
            sheet = add_items(sheet, unpack_item(system, name, quantity))
    for name in sheet.items:
        item = system.items.find_entry(name)
        has_effect = item and (item.bonuses or item.replaces)
        is_key_free = get_equipment_key(system, name) not in sheet.equipped
        if has_effect and is_key_free and len(sheet.equipped) < MAX_EQUIPPED_ITEMS:
            sheet = equip_item(system, sheet, name)
    return sheet


def convert_inventory(system: GameSystem, source: Sheet, target: Sheet) -> Sheet:
    """Return `target` with the items of `source`, under the spellings and groups of `system`."""
    if not source.items:
        return target
    items: dict[str, int] = {}
    for source_name, quantity in get_carried_items(source).items():
        name = system.items.get_canonical_name(source_name)
        items[name] = items.get(name, 0) + quantity
    equipped = {
        get_equipment_key(system, name): system.items.get_canonical_name(name)
        for name in list_equipped_names(source)
    }
    return replace(target, items=_build_stacks(items), equipped=frozendict(equipped))


def _replace_items(sheet: Sheet, items: Mapping[str, int], equipped_names: list[str]) -> Sheet:
    equipped = {key: name for key, name in sheet.equipped.items() if name in equipped_names}
    return replace(sheet, items=_build_stacks(items), equipped=frozendict(equipped))


def _build_stacks(quantities: Mapping[str, int]) -> frozendict[str, ItemStack]:
    return frozendict({name: ItemStack(quantity) for name, quantity in quantities.items()})


def _require_positive_quantity(quantity: int) -> None:
    if quantity < 1:
        raise UserError(f"The quantity must be 1 or more, not {quantity}.")
