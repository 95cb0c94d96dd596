"""Compute the items, armour class and attacks of a D&D Beyond character."""

from copy import replace

from rules.formats.importers.dndbeyond_modifiers import (
    ModifierIndex,
    compute_amount,
    format_slug,
    list_item_modifiers,
)
from rules.formats.importers.dndbeyond_schema import Character, Item, ValueType
from rules.formats.importers.record import (
    CHARISMA,
    DEXTERITY,
    STRENGTH,
    AttackRecord,
    CharacterRecord,
    ItemRecord,
    clean_name,
)

_LIGHT_ARMOUR, _MEDIUM_ARMOUR, _SHIELD = 1, 2, 4
_RANGED_ATTACK_TYPE = 2
_PROFICIENT_RANK_ID = 3
_WEAPON_CATEGORIES = frozendict({1: "simple-weapons", 2: "martial-weapons", 3: "firearms"})


def read_equipment(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    record.items = [
        ItemRecord(
            _get_item_name(index, item),
            item.quantity,
            item.equipped
            and (item.is_attuned or not item.definition.can_attune or _is_armour(item)),
            item.definition.base_armor_name if _is_armour(item) else "",
            _get_armour_bonus(item),
        )
        for item in character.inventory
    ]
    # Newer files list custom items in the inventory too.
    names = {item.definition.name for item in character.inventory}
    record.items += [
        ItemRecord(item.name, item.quantity, is_equipped=False)
        for item in character.custom_items
        if item.name not in names
    ]
    _read_armour_class(record, character, index)
    _read_attacks(record, character, index)


def list_worn_armour(character: Character) -> list[Item]:
    return [item for item in character.inventory if item.equipped and _is_armour(item)]


def _is_armour(item: Item) -> bool:
    return item.definition.armor_type_id is not None


def _get_item_name(index: ModifierIndex, item: Item) -> str:
    return clean_name(index.get_custom_name(item)) or item.definition.name


def _sum_item_bonuses(item: Item, subtype: str) -> int:
    return sum(
        modifier.value or 0
        for modifier in list_item_modifiers(item)
        if (modifier.type, modifier.sub_type) == ("bonus", subtype)
    )


def _get_armour_bonus(item: Item) -> int:
    return _sum_item_bonuses(item, "armor-class") if _is_armour(item) else 0


def _read_armour_class(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    worn_items = list_worn_armour(character)
    shields = [item for item in worn_items if item.definition.armor_type_id == _SHIELD]
    suits = [item for item in worn_items if item.definition.armor_type_id != _SHIELD]
    record.general_armour_bonus = (
        index.sum_bonuses(record, "armor-class")
        - sum(map(_get_armour_bonus, worn_items))
        + index.sum_custom_numbers(ValueType.ARMOUR_CLASS_BONUS, ValueType.ARMOUR_CLASS_MAGIC_BONUS)
    )
    if suits:
        base = max(_compute_suit_class(record, index, item) for item in suits)
        base += index.sum_bonuses(record, "armored-armor-class")
    else:
        base = _compute_unarmoured_class(record, index, has_shield=bool(shields))
    base = index.get_custom_number(ValueType.BASE_ARMOUR_OVERRIDE) or base
    base += max(
        (item.definition.armor_class + _get_armour_bonus(item) for item in shields), default=0
    )
    override = index.get_custom_number(ValueType.ARMOUR_CLASS_OVERRIDE)
    record.armour_class = override or base + record.general_armour_bonus
    if index.has_modifier("bonus", "dual-wield-armor-class"):
        record.notes.append("Not in the armour class: the bonus for wielding two weapons")


def _compute_suit_class(record: CharacterRecord, index: ModifierIndex, item: Item) -> int:
    modifier, armour_type = record.get_modifier(DEXTERITY), item.definition.armor_type_id
    if armour_type == _MEDIUM_ARMOUR:
        limits = index.list_values("set", "ac-max-dex-armored-modifier", "ac-max-dex-modifier")
        modifier = min(modifier, max([2, *limits]))
    elif armour_type != _LIGHT_ARMOUR:
        modifier = 0
    return item.definition.armor_class + modifier + _get_armour_bonus(item)


def _compute_unarmoured_class(
    record: CharacterRecord, index: ModifierIndex, *, has_shield: bool
) -> int:
    modifier = record.get_modifier(DEXTERITY)
    ignores_dexterity = index.has_modifier("ignore", "unarmored-dex-ac-bonus")
    limits = index.list_values("set", "ac-max-dex-modifier")
    natural_modifier = 0 if ignores_dexterity else min([modifier, *limits])
    wisdom_id = 5  # A monk's Unarmored Defense excludes a shield.
    additions = [
        natural_modifier + compute_amount(record, active.modifier)
        for active in index.list_modifiers("set", "unarmored-armor-class")
        if not (has_shield and active.modifier.stat_id == wisdom_id)
    ]
    base = max([10 + max([modifier, *additions]), *index.list_values("set", "minimum-base-armor")])
    return base + index.sum_bonuses(record, "unarmored-armor-class")


def _read_attacks(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    martial_arts_die = next(
        (
            feature.level_scale.dice.dice_string
            for entry in character.classes
            for feature in entry.class_features
            if feature.definition.name == "Martial Arts"
        ),
        "",
    )
    weapons = [
        item
        for item in character.inventory
        if item.definition.attack_type
        if item.definition.damage.dice_string or item.definition.fixed_damage
    ]
    record.attacks = [_build_attack(record, index, item, martial_arts_die) for item in weapons]
    record.add_note(
        "Conditional damage left out",
        (
            _get_item_name(index, item)
            for item in weapons
            for modifier in list_item_modifiers(item)
            if modifier.type == "damage" and modifier.restriction
        ),
    )
    actions = [action for actions in character.actions.values() for action in actions or ()]
    record.add_note(
        "Attacks left out (use /action add)",
        (
            action.name
            for action in (*actions, *character.custom_actions)
            if action.attack_type_range and not action.is_martial_arts
        ),
    )


def _build_attack(
    record: CharacterRecord, index: ModifierIndex, item: Item, martial_arts_die: str
) -> AttackRecord:
    weapon = item.definition
    properties = {entry.name for entry in weapon.properties}
    is_ranged = weapon.attack_type == _RANGED_ATTACK_TYPE
    stats, dice = [DEXTERITY if is_ranged else STRENGTH], weapon.damage.dice_string
    is_monk_weapon = bool(martial_arts_die) and weapon.is_monk_weapon
    if "Finesse" in properties or is_monk_weapon:
        stats += [STRENGTH, DEXTERITY]
    if is_monk_weapon and dice.startswith("1d"):
        dice = max(dice, martial_arts_die, key=lambda text: (len(text), text))
    is_pact_weapon = bool(index.get_custom_number(ValueType.PACT_WEAPON, item.id))
    if index.get_custom_number(ValueType.HEX_WEAPON, item.id) or (
        is_pact_weapon and index.has_modifier("enable-feature", "enable-hex-weapon")
    ):
        stats.append(CHARISMA)
    kind = "ranged" if is_ranged else "melee"
    magic_bonus = _sum_item_bonuses(item, "magic")
    attack = AttackRecord(
        _get_item_name(index, item),
        dice,
        weapon.damage_type.lower(),
        record.select_best_stat(stats),
        is_proficient=is_pact_weapon or _is_proficient(index, item),
        attack_bonus=magic_bonus
        + index.sum_bonuses(record, "weapon-attacks", f"{kind}-attacks", f"{kind}-weapon-attacks")
        + index.sum_custom_numbers(ValueType.ATTACK_BONUS, target_id=item.id),
        damage_bonus=magic_bonus
        + (0 if dice else weapon.fixed_damage or 0)
        + sum(index.list_values("damage", f"{kind}-weapon-attacks"))
        + sum(index.list_values("damage", f"one-handed-{kind}-attacks"))
        * ("Two-Handed" not in properties)
        + sum(index.list_values("damage", "thrown-weapon-attacks"))
        * (is_ranged and "Thrown" in properties)
        + index.sum_custom_numbers(ValueType.DAMAGE_BONUS, target_id=item.id),
        extra_damage=tuple(
            f"{modifier.dice.dice_string or modifier.value or 0}[{modifier.sub_type}]"
            for modifier in list_item_modifiers(item)
            if modifier.type == "damage" and not modifier.restriction
        ),
        base_weapon=weapon.type,
    )
    override = index.get_custom_number(ValueType.ATTACK_OVERRIDE, item.id)
    if override is None:
        return attack
    base = record.get_modifier(attack.stat) + record.proficiency * attack.is_proficient
    return replace(attack, attack_bonus=override - base)


def _is_proficient(index: ModifierIndex, item: Item) -> bool:
    weapon = item.definition
    category = _WEAPON_CATEGORIES.get(weapon.category_id or 0, "")
    custom_rank = index.get_custom_number(ValueType.WEAPON_RANK, weapon.base_item_id or weapon.id)
    return (custom_rank or 0) >= _PROFICIENT_RANK_ID or index.has_modifier(
        "proficiency", category, format_slug(weapon.type)
    )
