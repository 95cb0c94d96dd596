"""Compute the items, armour class and attacks of a Foundry VTT actor."""

import re
from copy import replace

from rules.formats.importers.foundry_actor import STATS_BY_KEY, Actor, Document, Node
from rules.formats.importers.record import (
    COINS,
    DEXTERITY,
    STRENGTH,
    AttackRecord,
    CharacterRecord,
    ItemRecord,
    clean_name,
)

ITEM_TYPES = ("weapon", "equipment", "consumable", "tool", "loot", "container", "backpack")
_SUIT_TYPES = ("light", "medium", "heavy")
_BASE_ARMOUR_NAMES = frozendict({"studded": "Studded Leather"})
_UNARMOURED_FORMULAS = frozendict(
    {
        "mage": "13 + @abilities.dex.mod",
        "draconic": "13 + @abilities.dex.mod",
        "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
        "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
        "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod",
    }
)
_LABEL_PATTERN = re.compile(r"\[[^\[\]]*\]")
_DICE_PATTERN = re.compile(r"(?<![a-z])d\d")


def read_equipment(record: CharacterRecord, actor: Actor) -> None:
    items = actor.list_items(*ITEM_TYPES)
    record.items = [_convert_item(actor, item) for item in items if _get_subtype(item) != "natural"]
    for coin in COINS:
        path = f"currency.{coin.lower()}"
        in_containers = sum(actor.sum_numbers(path, item=item) for item in items)
        record.current[coin] = actor.sum_numbers(path) + in_containers
    _read_armour_class(record, actor)
    weapons = actor.list_items("weapon")
    attacks = [_build_attack(record, actor, weapon) for weapon in weapons]
    record.attacks = [attack for attack in attacks if attack]
    record.add_note(
        "Attacks left out (use /action add)",
        (weapon.name for weapon, attack in zip(weapons, attacks, strict=True) if not attack),
    )


def _get_subtype(item: Document) -> str:
    return item.get_text("type.value", "weaponType", "armor.type")


def _convert_item(actor: Actor, item: Document) -> ItemRecord:
    quantity, subtype = actor.find_number("quantity", item), _get_subtype(item)
    is_armour = item.type == "equipment" and subtype in (*_SUIT_TYPES, "shield")
    base_name = "Shield" if subtype == "shield" else item.get_text("type.baseItem", "baseItem")
    base_name = base_name or item.name
    return ItemRecord(
        item.name,
        1 if quantity is None else quantity,
        bool(item.get_value("equipped")) and (is_armour or not item.lacks_attunement),
        _BASE_ARMOUR_NAMES.get(base_name, base_name) if is_armour else "",
        _get_magic_bonus(actor, item, "armor.magicalBonus") if is_armour else 0,
    )


def _get_magic_bonus(actor: Actor, item: Document, path: str) -> int:
    return 0 if item.lacks_attunement else actor.sum_numbers(path, item=item)


def _read_armour_class(record: CharacterRecord, actor: Actor) -> None:
    calculation = actor.get_overridden_value("attributes.ac.calc")
    if calculation is None and actor.get_value("attributes.ac.value") is not None:
        record.armour_class = actor.find_number("attributes.ac.value")
        return
    if calculation == "flat":
        record.armour_class = actor.find_number("attributes.ac.flat")
        return

    def get_rating(item: Document) -> int:
        bonus = _get_magic_bonus(actor, item, "armor.magicalBonus")
        return actor.sum_numbers("armor.value", item=item) + bonus

    worn_items = [item for item in actor.list_items("equipment") if item.get_value("equipped")]
    suit = next((item for item in worn_items if _get_subtype(item) in _SUIT_TYPES), None)
    shield = next((item for item in worn_items if _get_subtype(item) == "shield"), None)
    modifier = record.get_modifier(DEXTERITY)
    if suit and _get_subtype(suit) == "heavy":
        modifier = 0
    elif suit and (limit := actor.find_number("armor.dex", suit)) is not None:
        modifier = min(modifier, limit)
    rating = get_rating(suit) if suit else 10
    actor.variables |= {"attributes.ac.armor": rating, "attributes.ac.dex": modifier}
    formula: object = None if suit else _UNARMOURED_FORMULAS.get(str(calculation))
    if calculation in ("custom", "natural"):
        key = "formula" if calculation == "custom" else "flat"
        formula = actor.get_overridden_value(f"attributes.ac.{key}")
    base = actor.evaluate_number(formula, "attributes.ac.formula") or rating + modifier
    record.general_armour_bonus = actor.sum_numbers("attributes.ac.bonus")
    total = base + (get_rating(shield) if shield else 0) + record.general_armour_bonus
    record.armour_class = max(total, actor.sum_numbers("attributes.ac.min"))


def _build_attack(record: CharacterRecord, actor: Actor, weapon: Document) -> AttackRecord | None:
    """Return the weapon's attack, or None if its damage is missing or cannot be read."""
    activity = next(
        (node for node in weapon.list_nodes("activities") if node.get_text("type") == "attack"),
        Node({}),
    )
    subtype, parts = _get_subtype(weapon), _list_damage_parts(actor, weapon, activity)
    if not parts:
        return None
    is_ranged = subtype.endswith("R") or weapon.get_text("actionType") == "rwak"
    stats = [DEXTERITY if is_ranged else STRENGTH]
    if "fin" in weapon.list_keys("properties"):
        stats += [STRENGTH, DEXTERITY]
    stat_key = activity.get_text("attack.ability") or weapon.get_text("ability")
    casting_key = actor.get_text("attributes.spellcasting")
    stat = STATS_BY_KEY.get(casting_key if stat_key == "spellcasting" else stat_key)
    stat = stat or record.select_best_stat(stats)
    bonuses_path = "bonuses.rwak" if is_ranged else "bonuses.mwak"
    bonus_formulas = [
        actor.get_value(f"{bonuses_path}.damage"),
        *(change.value for change in actor.changes.get(f"{bonuses_path}.damage", ())[:10]),
    ]
    parts += [(str(formula), "") for formula in bonus_formulas if formula]
    actor.variables["mod"] = record.get_modifier(stat)
    dice_terms, constant = _split_damage(actor, parts)
    if constant is None:
        return None
    magic_bonus = _get_magic_bonus(actor, weapon, "magicalBonus")
    base_weapon = weapon.get_text("type.baseItem", "baseItem")
    attack = AttackRecord(
        weapon.name,
        dice_terms[0][0] if dice_terms else "",
        parts[0][1],
        stat,
        _is_proficient(actor, weapon, base_weapon),
        attack_bonus=magic_bonus
        + actor.sum_numbers("attackBonus", "attack.bonus", item=weapon)
        + (actor.evaluate_number(activity.get_value("attack.bonus"), "attack.bonus") or 0),
        damage_bonus=magic_bonus + constant - record.get_modifier(stat),
        extra_damage=tuple(f"{term}[{kind}]" if kind else term for term, kind in dice_terms[1:]),
        base_weapon=base_weapon,
    )
    if activity.get_value("attack.flat") or weapon.get_value("attack.flat"):
        bonus = attack.attack_bonus - magic_bonus - record.get_modifier(stat)
        return replace(attack, is_proficient=False, attack_bonus=bonus)
    global_bonus = actor.sum_numbers(f"{bonuses_path}.attack")
    return replace(attack, attack_bonus=attack.attack_bonus + global_bonus)


def _list_damage_parts(actor: Actor, weapon: Document, activity: Node) -> list[tuple[str, str]]:
    """Return the (formula, damage type) pairs of `weapon`."""
    if weapon.get_value("damage.base") is None:
        return [
            (str(part[0]), clean_name(str(part[1] or "")))
            for part in weapon.list_values("damage.parts")[:10]
            if isinstance(part, list) and len(part) == 2 and part[0]
        ]
    base = Node(weapon.get_value("damage.base"))
    formula = _format_damage(base)
    if weapon.get_overridden_value("damage.base.custom.enabled") in (True, "true"):
        formula = str(weapon.get_overridden_value("damage.base.custom.formula") or "")
    if not formula:
        return []
    # The system adds the modifier itself, except to a constant.
    if "@mod" not in formula and _DICE_PATTERN.search(actor.expand_references(formula)):
        formula += " + @mod"
    damage_type = _get_damage_type(base)
    return [
        (formula, damage_type),
        *((str(change.value), "") for change in weapon.changes.get("damage.base.bonus", ())[:10]),
        *(
            (_format_damage(part), _get_damage_type(part))
            for part in activity.list_nodes("damage.parts")[:10]
        ),
    ]


def _format_damage(part: Node) -> str:
    if part.get_value("custom.enabled"):
        return part.get_text("custom.formula")
    count, sides = part.get_value("number"), part.get_value("denomination")
    terms = (f"{count or 1}d{sides}" if sides else "", part.get_text("bonus"))
    return " + ".join(filter(None, terms))


def _get_damage_type(part: Node) -> str:
    return clean_name(str(next(iter(part.list_values("types")), "")))


def _split_damage(
    actor: Actor, parts: list[tuple[str, str]]
) -> tuple[list[tuple[str, str]], int | None]:
    """Return the (dice, damage type) pairs in `parts`, and the sum of their constants."""
    dice_terms, constants = [], ["0"]
    for formula, damage_type in parts:
        for term in filter(str.strip, actor.expand_references(formula).split("+")):
            label = _LABEL_PATTERN.search(term)
            text = _LABEL_PATTERN.sub("", term).strip()
            if _DICE_PATTERN.search(text):
                dice_terms.append((text, label[0][1:-1] if label else damage_type))
            else:
                constants.append(text)
    return dice_terms, actor.evaluate_number(" + ".join(constants), "damage")


def _is_proficient(actor: Actor, weapon: Document, base_weapon: str) -> bool:
    if (proficient := actor.find_number("proficient", weapon)) is not None:
        return bool(proficient)
    subtype, keys = _get_subtype(weapon), actor.list_keys("traits.weaponProf.value")
    return subtype == "natural" or subtype[:3] in keys or base_weapon in keys
