"""The parts of D&D Beyond's character JSON that are read. All other keys are discarded."""

from enum import IntEnum
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from rules.common.text import normalize_name
from rules.formats.importers.record import MAX_LIST_LENGTH, clean_name

type _Entries[T] = Annotated[list[T], Field(max_length=MAX_LIST_LENGTH)]
type _EntriesBySource[T] = Annotated[dict[str, _Entries[T] | None], Field(max_length=20)]
_Name = Annotated[str, AfterValidator(clean_name)]
_Keyword = Annotated[_Name, AfterValidator(normalize_name)]
_StatId = Annotated[int, Field(ge=1, le=6)]


class ValueType(IntEnum):
    """The `typeId` of a customization in `characterValues`."""

    ARMOUR_CLASS_OVERRIDE = 1
    ARMOUR_CLASS_MAGIC_BONUS = 2
    ARMOUR_CLASS_BONUS = 3
    BASE_ARMOUR_OVERRIDE = 4
    NAME_OVERRIDE = 8
    DAMAGE_BONUS = 10
    ATTACK_BONUS = 12
    ATTACK_OVERRIDE = 13
    SKILL_OVERRIDE = 23
    SKILL_BONUS = 24
    SKILL_MAGIC_BONUS = 25
    SKILL_RANK = 26
    SKILL_STAT = 27
    PACT_WEAPON = 28
    HEX_WEAPON = 29
    WEAPON_RANK = 33
    SAVE_OVERRIDE = 38
    SAVE_BONUS = 39
    SAVE_MAGIC_BONUS = 40
    SAVE_RANK = 41


class _Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def remove_nulls(cls, data: object) -> object:
        """Drop null values, which D&D Beyond writes for absent ones, so that defaults apply."""
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data


class Dice(_Model):
    dice_string: _Name = ""


class Modifier(_Model):
    type: _Keyword = ""
    sub_type: _Keyword = ""
    friendly_subtype_name: _Name = ""
    value: int | None = None
    stat_id: _StatId | None = None
    dice: Dice = Dice.model_construct()
    bonus_types: list[int] = []
    restriction: _Name = ""
    requires_attunement: bool = False
    available_to_multiclass: bool = True
    component_id: int | None = None


class Stat(_Model):
    id: _StatId
    value: int | None = None


class Named(_Model):
    id: int | None = None
    name: _Name = ""


class FeatureDefinition(Named):
    required_level: int = 0
    hide_in_sheet: bool = False


class LevelScale(_Model):
    dice: Dice = Dice.model_construct()


class Feature(_Model):
    definition: FeatureDefinition = FeatureDefinition.model_construct()
    level_scale: LevelScale = LevelScale.model_construct()
    component_id: int | None = None


class SpellRules(_Model):
    multi_class_spell_slot_divisor: int = 1
    multi_class_spell_slot_rounding: int = 1
    level_spell_slots: list[list[int]] = []


class ClassDefinition(Named):
    hit_dice: int | None = None
    can_cast_spells: bool = False
    spell_casting_ability_id: _StatId | None = None
    spell_prepare_type: int | None = None
    spell_rules: SpellRules = SpellRules.model_construct()


class CharacterClass(_Model):
    id: int | None = None
    level: Annotated[int, Field(ge=1)]
    is_starting_class: bool = False
    hit_dice_used: int = 0
    definition: ClassDefinition
    subclass_definition: ClassDefinition = ClassDefinition.model_construct()
    class_features: _Entries[Feature] = []


class ItemDefinition(Named):
    type: _Name = ""
    base_item_id: int | None = None
    can_attune: bool = False
    is_consumable: bool = False
    armor_class: int = 0
    armor_type_id: int | None = None
    base_armor_name: _Name = ""
    damage: Dice = Dice.model_construct()
    fixed_damage: int | None = None
    damage_type: _Name = ""
    attack_type: int | None = None
    category_id: int | None = None
    is_monk_weapon: bool = False
    properties: list[Named] = []
    granted_modifiers: Annotated[list[Modifier], Field(max_length=100)] = []


class Item(_Model):
    id: int | None = None
    definition: ItemDefinition
    quantity: int = 1
    equipped: bool = False
    is_attuned: bool = False


class CustomItem(Named):
    quantity: int = 1


class SpellDefinition(Named):
    level: int | None = None


class Spell(_Model):
    definition: SpellDefinition = SpellDefinition.model_construct()
    prepared: bool = False
    always_prepared: bool = False


class ClassSpells(_Model):
    character_class_id: int | None = None
    spells: _Entries[Spell] = []


class LimitedUse(_Model):
    max_uses: int = 0
    number_used: int = 0
    reset_type: int | str | None = None
    stat_modifier_uses_id: _StatId | None = None
    use_proficiency_bonus: bool = False
    proficiency_bonus_operator: int = 1


class Action(_Model):
    name: _Name = ""
    limited_use: LimitedUse | None = None
    attack_type_range: int | None = None
    is_martial_arts: bool = False


class Slots(_Model):
    level: int
    used: int = 0


class CharacterValue(_Model):
    type_id: int
    value: bool | int | float | str | None = None
    value_id: int | str = ""


class CustomSpeed(_Model):
    movement_id: int
    distance: int | None = None


class Race(_Model):
    full_name: _Name = ""
    racial_traits: _Entries[Feature] = []
    weight_speeds: dict[str, dict[str, int | None] | None] = {}


class Background(_Model):
    has_custom_background: bool = False
    definition: Named = Named.model_construct()
    custom_background: Named = Named.model_construct()


class Preferences(_Model):
    hit_point_type: int | None = None


class Character(_Model):
    name: _Name = ""
    stats: Annotated[list[Stat], Field(min_length=6, max_length=6)]
    bonus_stats: list[Stat] = []
    override_stats: list[Stat] = []
    base_hit_points: int
    bonus_hit_points: int = 0
    override_hit_points: int | None = None
    removed_hit_points: int = 0
    temporary_hit_points: int = 0
    current_xp: int = 0
    alignment_id: int | None = None
    preferences: Preferences = Preferences.model_construct()
    race: Race = Race.model_construct()
    background: Background = Background.model_construct()
    classes: Annotated[list[CharacterClass], Field(max_length=20)]
    feats: _Entries[Feature] = []
    options: _EntriesBySource[Feature] = {}
    modifiers: _EntriesBySource[Modifier]
    actions: _EntriesBySource[Action] = {}
    custom_actions: _Entries[Action] = []
    custom_proficiencies: _Entries[Named] = []
    inventory: _Entries[Item] = []
    custom_items: _Entries[CustomItem] = []
    currencies: dict[str, int | None] = {}
    class_spells: Annotated[list[ClassSpells], Field(max_length=20)] = []
    spells: _EntriesBySource[Spell] = {}
    spell_slots: list[Slots] = []
    pact_magic: list[Slots] = []
    character_values: _Entries[CharacterValue] = []
    custom_speeds: list[CustomSpeed] = []
    conditions: list[object] = []
    notes: dict[str, object] = {}
    traits: dict[str, object] = {}
