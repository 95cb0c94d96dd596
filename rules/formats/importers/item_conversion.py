"""Add the items and attacks of a `CharacterRecord` to a sheet, and fit its armour class."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import replace
from itertools import product

from rules import dice
from rules.common.errors import UserError
from rules.common.text import has_visible_characters, normalize_name
from rules.formats.importers.profile_conversion import split_words
from rules.formats.importers.record import (
    DEXTERITY,
    STRENGTH,
    AttackRecord,
    CharacterRecord,
    ItemRecord,
)
from rules.game_system.action_schema import MAX_ACTIONS
from rules.game_system.system import GameSystem
from rules.sheet import inventory
from rules.sheet.action_index import convert_saved_action, index_actions
from rules.sheet.actions import SheetAction
from rules.sheet.adjustments import add_amounts
from rules.sheet.equipment import iter_equipped_items
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import SavedAction, Sheet
from rules.sheet.saved_actions import MAX_FIELD_LENGTH, validate_action

ARMOUR_CLASS = "Armour class"

_SHIELD = "Shield"
_ARMOUR_GROUP = "armour"


class ItemMatcher:
    """Finds the listed item for another tool's spelling, such as "Light Crossbow" or "Leather"."""

    def __init__(self, system: GameSystem) -> None:
        self._names: dict[object, str] = {}
        for name, item in system.items.entries.items():
            spellings = [name, name.removesuffix(" Armor")] if item.replaces else [name]
            for spelling in (*spellings, re.sub(r" \(.*\)", "", name)):
                for key in self._iter_keys(spelling):
                    self._names.setdefault(key, name)
        # An exact spelling takes precedence over a shortened one.
        self._names |= {split_words(name): name for name in system.items.entries}

    def find_name(self, text: str) -> str | None:
        text = normalize_name(text).replace("armour", "armor")
        spellings = (text, text.removesuffix("s"), text.removesuffix("es"))
        keys = (key for spelling in spellings for key in self._iter_keys(spelling))
        return next((self._names[key] for key in keys if key in self._names), None)

    @staticmethod
    def _iter_keys(name: str) -> Iterator[object]:
        yield split_words(name)
        yield normalize_name(name).replace(" ", "")


def add_items(system: GameSystem, record: CharacterRecord, sheet: Sheet) -> Sheet:
    matcher, omitted_names, renamed_names = ItemMatcher(system), [], []
    for item in record.items:
        if item.quantity < 1 or not has_visible_characters(item.name):
            continue
        names = _list_sheet_names(system, matcher, item)
        try:
            sheet = inventory.add_items(sheet, dict.fromkeys(names, item.quantity))
        except UserError:
            omitted_names.append(item.name)
            continue
        if item.base_armour and names[0] not in (item.name, matcher.find_name(item.name)):
            renamed_names.append(f"{item.name} as {' with '.join(names)}")
        for name in names if item.is_equipped else ():
            entry = system.items.find_entry(name)
            if entry and (entry.bonuses or entry.replaces or entry.actions):
                with suppress(UserError):  # Past the limit, the item is carried.
                    sheet = inventory.equip_item(system, sheet, name)
    record.add_note("Items over the sheet's limit", omitted_names)
    record.add_note("Listed as ordinary armour", renamed_names)
    return sheet


def _list_sheet_names(system: GameSystem, matcher: ItemMatcher, item: ItemRecord) -> list[str]:
    """Return the names of `item` on a sheet. Only listed armour changes the armour class."""
    words = re.sub(r",? ?\+\d", "", item.base_armour).split()
    # A name such as "City Guard Chain Mail" ends with that of the ordinary armour.
    suffixes = (" ".join(words[index:]) for index in range(len(words)))
    base_name = next(filter(None, map(matcher.find_name, suffixes)), None)
    if base_name is None:
        return [matcher.find_name(item.name) or item.name]
    enchantment = f"Armor, +{item.armour_bonus}"
    is_enchanted = base_name != _SHIELD and system.items.find_entry(enchantment)
    return [base_name, enchantment] if is_enchanted else [base_name]


def fit_armour_class(system: GameSystem, record: CharacterRecord, sheet: Sheet) -> Sheet:
    """Return `sheet` with the source's armour class, as formulas that follow a change of armour."""
    if any(item.is_equipped is None for item in record.items):
        sheet = _infer_worn_armour(system, record, sheet)
    if record.armour_class is None:
        return sheet
    evaluator = SheetEvaluator(system, sheet)
    listed_bonus = sum(
        int(item.bonuses.get("AC", 0))
        for _, item in iter_equipped_items(system, sheet)
        if not item.exclusive
    )
    general_bonus = record.general_armour_bonus - listed_bonus
    shield_bonus = evaluator.get_value("Shield worn") * max(
        (
            item.armour_bonus
            for item in record.items
            if item.is_equipped and item.base_armour == _SHIELD
        ),
        default=0,
    )
    remainder = (
        record.armour_class - evaluator.get_value(ARMOUR_CLASS) - general_bonus - shield_bonus
    )
    # The source may count as general a bonus that the sheet already gives, such as Defense.
    duplicate_bonus = max(0, min(general_bonus, -remainder))
    general_bonus, remainder = general_bonus - duplicate_bonus, remainder + duplicate_bonus
    condition = "Armour worn" if evaluator.get_value("Armour worn") else "1 - Armour worn"
    amounts = {"Shield worn": shield_bonus, condition: remainder}
    if formulas := frozendict({formula: amount for formula, amount in amounts.items() if amount}):
        sheet = replace(
            sheet, adjustment_formulas=sheet.adjustment_formulas | {ARMOUR_CLASS: formulas}
        )
    if general_bonus:
        sheet = replace(sheet, adjusted=add_amounts(sheet.adjusted, {ARMOUR_CLASS: general_bonus}))
    return sheet


def _infer_worn_armour(system: GameSystem, record: CharacterRecord, sheet: Sheet) -> Sheet:
    """Equip the carried armour and shield that come closest to the stated armour class."""
    suits = [
        name
        for name in sheet.items
        if (item := system.items.find_entry(name)) and item.exclusive == _ARMOUR_GROUP
    ]
    candidates = []
    for names in product([*suits, ""], [_SHIELD] * (_SHIELD in sheet.items) + [""]):
        candidate = sheet
        for name in filter(None, names):
            candidate = inventory.equip_item(system, candidate, name)
        candidates.append(candidate)

    def get_distance(candidate: Sheet) -> int:
        value = SheetEvaluator(system, candidate).get_value(ARMOUR_CLASS)
        return -value if record.armour_class is None else abs(record.armour_class - value)

    sheet = min(candidates, key=get_distance)
    record.add_note("Assumed to be worn", sheet.equipped.values())
    return sheet


def add_attacks(system: GameSystem, record: CharacterRecord, sheet: Sheet) -> Sheet:
    """Save each attack whose numbers differ from those of the sheet's own action of that name."""
    evaluator, matcher = SheetEvaluator(system, sheet), ItemMatcher(system)
    listed_actions = {
        normalize_name(name): action for name, action in index_actions(evaluator).items()
    }
    actions: dict[str, SavedAction] = {}
    omitted_names = []
    for attack in record.attacks:
        name = matcher.find_name(attack.name) or attack.name
        # A listed spell keeps its own action, which scales and spends a slot.
        is_spell = system.spells.get_canonical_name(
            name
        ) in sheet.spells and system.spells.find_entry(name)
        if name in actions or is_spell or not has_visible_characters(name):
            continue
        listed_action = listed_actions.get(normalize_name(name))
        try:
            action = _build_action(
                evaluator,
                name,
                _infer_stat(record, attack),
                _find_tags(system, matcher, attack, listed_action),
            )
            is_listed = listed_action and _compute_ranges(listed_action) == _compute_ranges(action)
        except UserError:
            omitted_names.append(name)
            continue
        if len(actions) >= MAX_ACTIONS:
            omitted_names.append(name)
        elif action.saved and not is_listed:
            actions[name] = action.saved
    record.add_note("Attacks that could not be read", omitted_names)
    return replace(sheet, actions=frozendict(actions))


def _find_tags(
    system: GameSystem,
    matcher: ItemMatcher,
    attack: AttackRecord,
    listed_action: SheetAction | None,
) -> tuple[str, ...]:
    """Return the tags of the attack's ordinary weapon, by which features such as Rage apply."""
    if listed_action:
        return listed_action.entry.tags
    base_name = matcher.find_name(attack.base_weapon or re.sub(r"[+,(].*", "", attack.name)) or ""
    item = system.items.find_entry(base_name)
    tags = item.actions[base_name].tags if item and base_name in item.actions else ("weapon",)
    return (
        (*tags, "magical")
        if attack.damage_bonus > 0 and attack.attack_bonus > 0 and attack.stat
        else tags
    )


def _infer_stat(record: CharacterRecord, attack: AttackRecord) -> AttackRecord:
    """Express an attack that has only totals through a stat, so that it follows the level."""
    if attack.stat:
        return attack
    stats = [
        STRENGTH,
        DEXTERITY,
        *(entry.casting_stat for entry in record.classes if entry.casting_stat),
    ]
    modifier = attack.attack_bonus - record.proficiency
    stat = min(stats, key=lambda stat: abs(record.get_modifier(stat) - modifier))
    return replace(
        attack,
        stat=stat,
        is_proficient=True,
        attack_bonus=modifier - record.get_modifier(stat),
        damage_bonus=attack.damage_bonus - record.get_modifier(stat),
    )


def _build_action(
    evaluator: SheetEvaluator, name: str, attack: AttackRecord, tags: tuple[str, ...]
) -> SheetAction:
    def bind_action(saved: SavedAction) -> SheetAction:
        return SheetAction(evaluator, name, convert_saved_action(saved), saved)

    def format_term(amount: int) -> str:
        return f" {'+' if amount > 0 else '-'} {abs(amount)}" if amount else ""

    # The source's bonuses include those, such as Archery's, that the sheet adds by itself.
    attack_offset, damage_ranges = _compute_ranges(bind_action(SavedAction("0", "0", tags=tags)))
    damage_offset, _ = damage_ranges[""] or (0, 0)
    # Martial Arts adds the difference of the two modifiers to an attack with Strength.
    difference = evaluator.get_modifier(DEXTERITY) - evaluator.get_modifier(STRENGTH)
    if attack.stat == DEXTERITY and "strength" in tags and 0 < difference <= attack_offset:
        attack = replace(attack, stat=STRENGTH)
        attack_offset, damage_offset = attack_offset - difference, damage_offset - difference
    stat, label = attack.stat[:3].upper(), f"[{attack.damage_type}]" * bool(attack.damage_type)
    # A bare stat would name a check instead of a bonus.
    bonus = " + Proficiency" * attack.is_proficient + format_term(
        attack.attack_bonus - attack_offset
    )
    base_damage = f"{attack.dice}{label} + {stat}" if attack.dice else f"({stat}){label}"
    damage = " + ".join(
        (base_damage + format_term(attack.damage_bonus - damage_offset), *attack.extra_damage)
    )
    if len(damage) > MAX_FIELD_LENGTH:
        raise UserError(f"The damage is over {MAX_FIELD_LENGTH} characters.")
    action = bind_action(SavedAction(stat + (bonus or " + 0"), damage, tags=tags))
    validate_action(action)
    return action


def _compute_ranges(action: SheetAction) -> tuple[int, dict[str, tuple[int, int] | None]]:
    """Return the attack bonus of `action`, and its damage range by type."""
    amounts = action.bind_amounts("damage")
    bonus = action.attack_bonus[0] if action.entry.attack else 0
    return bonus, {kind: dice.compute_bounds(expr) for kind, expr in amounts.items()}
