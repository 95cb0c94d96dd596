"""Select and index the modifiers and customizations that apply to a D&D Beyond character."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rules.formats.importers.dndbeyond_schema import Character, Item, Modifier, Named, ValueType
from rules.formats.importers.record import STATS, CharacterRecord

ITEM_SOURCE = "item"
CLASS_SOURCE = "class"
_PROFICIENCY_BONUS_TYPE = 1


class ActiveModifier(NamedTuple):
    modifier: Modifier
    source: str
    class_level: int | None = None
    """The level of the class whose feature grants the modifier."""


class ModifierIndex:
    def __init__(self, character: Character) -> None:
        self._modifiers = defaultdict[tuple[str, str], list[ActiveModifier]](list)
        for active in _iter_active_modifiers(character):
            self._modifiers[active.modifier.type, active.modifier.sub_type].append(active)
        self._custom_values = {
            (entry.type_id, str(entry.value_id)): entry.value
            for entry in character.character_values
        }
        self._bonus_cache: dict[str, int] = {}

    def list_modifiers(self, modifier_type: str, *subtypes: str) -> list[ActiveModifier]:
        return [
            active
            for subtype in subtypes
            for active in self._modifiers.get((modifier_type, subtype), ())
        ]

    def has_modifier(self, modifier_type: str, *subtypes: str) -> bool:
        return any((modifier_type, subtype) in self._modifiers for subtype in subtypes)

    def list_types(self) -> list[str]:
        return [modifier_type for modifier_type, _ in self._modifiers]

    def list_subtype_names(self, *modifier_types: str) -> list[str]:
        return [
            modifiers[0].modifier.friendly_subtype_name
            for (modifier_type, _), modifiers in self._modifiers.items()
            if modifier_type in modifier_types
        ]

    def list_values(self, modifier_type: str, *subtypes: str) -> list[int]:
        modifiers = self.list_modifiers(modifier_type, *subtypes)
        return [active.modifier.value for active in modifiers if active.modifier.value is not None]

    def sum_bonuses(self, record: CharacterRecord, *subtypes: str) -> int:
        """Add the bonuses to `subtypes`. The scores of `record` must be final."""
        for subtype in set(subtypes) - self._bonus_cache.keys():
            modifiers = self.list_modifiers("bonus", subtype)
            self._bonus_cache[subtype] = sum(
                compute_amount(record, active.modifier) for active in modifiers
            )
        return sum(self._bonus_cache[subtype] for subtype in subtypes)

    def get_custom_number(self, value_type: ValueType, target_id: int | None = None) -> int | None:
        """Return a number that the player typed. The file may store it as text."""
        value = self._custom_values.get((value_type, "" if target_id is None else str(target_id)))
        if isinstance(value, int):
            return int(value)
        return (
            int(value) if isinstance(value, str) and re.fullmatch(r"[-+]?\d{1,9}", value) else None
        )

    def sum_custom_numbers(self, *value_types: ValueType, target_id: int | None = None) -> int:
        return sum(self.get_custom_number(value_type, target_id) or 0 for value_type in value_types)

    def get_custom_name(self, item: Item) -> str:
        return str(self._custom_values.get((ValueType.NAME_OVERRIDE, str(item.id))) or "")


def compute_amount(record: CharacterRecord, modifier: Modifier) -> int:
    amount = modifier.value or 0
    if modifier.stat_id:
        amount += record.get_modifier(STATS[modifier.stat_id - 1])
    return amount + record.proficiency * (_PROFICIENCY_BONUS_TYPE in modifier.bonus_types)


def list_item_modifiers(item: Item) -> list[Modifier]:
    """Return the modifiers that `item` grants while it is equipped."""
    return [
        modifier
        for modifier in item.definition.granted_modifiers
        if item.is_attuned or not modifier.requires_attunement
    ]


def format_slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name.lower().replace("'", "").replace("’", "")))


def list_active_toggles(character: Character) -> list[Named]:
    """Return the temporary states, such as "Activate Rage", that are stored as chosen options."""
    return [
        option.definition
        for options in character.options.values()
        for option in options or ()
        if option.definition.id and option.definition.name.startswith("Activate ")
    ]


def _iter_active_modifiers(character: Character) -> Iterator[ActiveModifier]:
    features = {
        feature.definition.id: (entry, feature.definition)
        for entry in character.classes
        for feature in entry.class_features
        if feature.definition.id is not None
    }
    parent_ids = {
        option.definition.id: option.component_id
        for option in character.options.get(CLASS_SOURCE) or ()
    }
    toggle_ids = {option.id for option in list_active_toggles(character)}
    for source, modifiers in character.modifiers.items():
        # This list also has the modifiers of items that are not equipped.
        for modifier in modifiers or () if source != ITEM_SOURCE else ():
            if modifier.component_id in toggle_ids:
                continue
            feature_id = parent_ids.get(modifier.component_id, modifier.component_id)
            if source != CLASS_SOURCE or feature_id not in features:
                yield ActiveModifier(modifier, source)
                continue
            entry, feature = features[feature_id]
            is_first_class = entry.is_starting_class or len(character.classes) == 1
            is_withheld = modifier.type == "proficiency" and not modifier.available_to_multiclass
            if feature.required_level <= entry.level and (is_first_class or not is_withheld):
                yield ActiveModifier(modifier, source, entry.level)
    for item in character.inventory:
        if item.equipped and not item.definition.is_consumable:
            yield from (ActiveModifier(entry, ITEM_SOURCE) for entry in list_item_modifiers(item))
