"""Read the classes, spells and limited features of a D&D Beyond character."""

from collections.abc import Iterator

from rules.formats.importers.dndbeyond_modifiers import ITEM_SOURCE, ModifierIndex, format_slug
from rules.formats.importers.dndbeyond_schema import Character, CharacterClass
from rules.formats.importers.record import (
    LONG_REST,
    SHORT_REST,
    SLOT_NAMES,
    STATS,
    CharacterRecord,
    ClassRecord,
    FeatureUses,
    Progression,
    SpellRecord,
    list_slot_classes,
)

_RESTS = frozendict[object, str]({1: SHORT_REST, 2: LONG_REST, 3: LONG_REST})
_ROUNDS_UP = 2
_MULTIPLY_OPERATOR = 2


def convert_class(entry: CharacterClass) -> ClassRecord:
    definition, subclass = entry.definition, entry.subclass_definition
    rules, progression = definition.spell_rules, Progression.NONE
    stat_id = definition.spell_casting_ability_id or subclass.spell_casting_ability_id
    if not (definition.can_cast_spells or subclass.can_cast_spells):
        stat_id = None
    elif definition.name == "Warlock" or any(
        feature.definition.name == "Pact Magic" for feature in entry.class_features
    ):
        progression = Progression.PACT
    elif rules.multi_class_spell_slot_divisor == 2:
        rounds_up = rules.multi_class_spell_slot_rounding == _ROUNDS_UP
        progression = Progression.HALF_ROUNDED_UP if rounds_up else Progression.HALF
    else:
        is_third_caster = rules.multi_class_spell_slot_divisor == 3
        progression = Progression.THIRD if is_third_caster else Progression.FULL
    return ClassRecord(
        definition.name,
        entry.level,
        subclass.name,
        definition.hit_dice,
        progression,
        STATS[stat_id - 1] if stat_id else "",
        entry.hit_dice_used,
    )


def read_spellcasting(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    prefixes = {"", *(f"{format_slug(entry.name)}-" for entry in record.classes)}
    record.set_spellcasting(
        index.sum_bonuses(record, *(f"{prefix}spell-attacks" for prefix in prefixes)),
        index.sum_bonuses(record, *(f"{prefix}spell-save-dc" for prefix in prefixes)),
    )
    slot_classes = list_slot_classes(record.classes)
    for entry, class_record in zip(character.classes, record.classes, strict=True):
        table = entry.definition.spell_rules.level_spell_slots
        counts = table[entry.level] if entry.level < len(table) else []
        if class_record.progression is Progression.PACT and any(counts):
            record.values["Pact slots"] = max(counts)
            record.values["Pact slot level"] = counts.index(max(counts)) + 1
        elif slot_classes == [class_record]:
            record.values |= dict(zip(SLOT_NAMES.values(), counts, strict=False))
    record.spent["Pact slots"] = sum(slots.used for slots in character.pact_magic)
    record.spent |= {
        SLOT_NAMES[slots.level]: slots.used
        for slots in character.spell_slots
        if slots.level in SLOT_NAMES
    }
    preparing_ids = {entry.id for entry in character.classes if entry.definition.spell_prepare_type}
    record.spells = [
        SpellRecord(
            spell.definition.name,
            spell.prepared,
            is_granted=spell.always_prepared
            or spell.definition.level == 0
            or group.character_class_id not in preparing_ids,
        )
        for group in character.class_spells
        for spell in group.spells
    ]
    record.spells += [
        SpellRecord(spell.definition.name, is_granted=True)
        for source, spells in character.spells.items()
        if source != ITEM_SOURCE
        for spell in spells or ()
    ]
    item_spells = character.spells.get(ITEM_SOURCE) or ()
    record.add_note("Items' spells left out", (spell.definition.name for spell in item_spells))


def iter_feature_uses(record: CharacterRecord, character: Character) -> Iterator[FeatureUses]:
    for source, actions in character.actions.items():
        for action in actions or () if source != ITEM_SOURCE else ():
            if not (uses := action.limited_use):
                continue
            maximum = uses.max_uses
            if stat_id := uses.stat_modifier_uses_id:
                maximum = max(1, maximum + record.get_modifier(STATS[stat_id - 1]))
            if uses.use_proficiency_bonus and uses.proficiency_bonus_operator == _MULTIPLY_OPERATOR:
                maximum *= record.proficiency
            elif uses.use_proficiency_bonus:
                maximum += record.proficiency
            yield FeatureUses(
                action.name, maximum, uses.number_used, _RESTS.get(uses.reset_type, "")
            )
