"""Convert SRD 5.1 weapons and spells into actions."""

from collections.abc import Mapping
from typing import Any

lazy from dnd5e_db.models.srd2014 import Equipment
lazy from dnd5e_db.models.srd2014 import Spell as SpellRecord

from rules.game_system.action_schema import Action, Amounts

SPELL_ATTACK, SPELL_DIFFICULTY, SPELL_MODIFIER = "Spell attack", "Spell save DC", "Spell modifier"
SPELL_VALUES = (SPELL_ATTACK, SPELL_DIFFICULTY, SPELL_MODIFIER)
"""The values that a system defines to have the compendium's spells resolved."""

_ONE_MINUTE_ROUNDS = 10
_ROUNDS_BY_DURATION = {"1 round": 1, "1 minute": 10, "10 minutes": 100, "1 hour": 600}
"""Longer durations exceed the limit on rounds, and last until they are removed."""

_TEXT_ONLY_SPELLS = frozenset(
    {
        *("Aid", "Branding Smite", "Contact Other Plane", "Contagion", "Control Water"),
        *("Dimension Door", "Dispel Evil and Good", "Divine Favor", "Dream", "Faithful Hound"),
        *("Fire Shield", "Hallow", "Light", "Magic Circle", "Mass Heal", "Prismatic Spray"),
        "Sleep",
    }
)
"""Spells whose recorded dice or save are not what happens to a target when they are cast."""

_SEVERAL_TARGET_SPELLS = frozenset(
    {
        *("Acid Splash", "Animal Friendship", "Bane", "Banishment", "Bless", "Blindness/Deafness"),
        *("Chain Lightning", "Charm Person", "Command", "Compulsion", "Divine Word", "Enthrall"),
        *("Flaming Sphere", "Hold Monster", "Hold Person", "Hypnotic Pattern", "Invisibility"),
        *("Mass Healing Word", "Mass Suggestion", "Prayer of Healing", "Storm of Vengeance"),
    }
)

_SPELL_CONDITIONS = {
    **{name: name for name in ("Bane", "Bless", "Blur", "Faerie Fire", "Haste", "Shield")},
    **{name: name for name in ("Shield of Faith", "Slow")},
    **dict.fromkeys(("Animal Friendship", "Charm Person", "Dominate Beast", "Geas"), "Charmed"),
    **dict.fromkeys(("Dominate Monster", "Dominate Person"), "Charmed"),
    **dict.fromkeys(("Black Tentacles", "Entangle", "Flesh to Stone", "Web"), "Restrained"),
    **dict.fromkeys(("Blindness/Deafness", "Sunburst"), "Blinded"),
    **dict.fromkeys(("Fear", "Phantasmal Killer", "Weird"), "Frightened"),
    **dict.fromkeys(("Greater Invisibility", "Invisibility"), "Invisible"),
    **dict.fromkeys(("Hideous Laughter", "Hypnotic Pattern"), "Incapacitated"),
    **dict.fromkeys(("Hold Monster", "Hold Person"), "Paralyzed"),
    "Grease": "Prone",
}

_SPELL_DAMAGE_TYPES = {
    "Flame Strike": ("fire", "radiant"),
    "Ice Storm": ("bludgeoning", "cold"),
    "Meteor Swarm": ("fire", "bludgeoning"),
}
"""The type of each term, where the package records only the first."""

_POTION_HEALING = {
    "Potion of Healing": "2d4 + 2",
    "Potion of Greater Healing": "4d4 + 4",
    "Potion of Superior Healing": "8d4 + 8",
    "Potion of Supreme Healing": "10d4 + 20",
}

_NO_SCALING: dict[str, Any] = {"at_slot": frozendict(), "at_level": frozendict()}
_SPELL_CORRECTIONS: dict[str, dict[str, Any]] = {
    "Call Lightning": {"save": f"DEX {SPELL_DIFFICULTY} half"},
    "Disintegrate": {"targets": "one", "per_slot": Amounts(damage="3d6")},
    "Eldritch Blast": {
        "at_level": frozendict(
            {level: Amounts(strikes=str(count)) for level, count in ((5, 2), (11, 3), (17, 4))}
        )
    },
    "False Life": {"resource": "Temp HP", "targets": "self"},
    "Feeblemind": {"save": "", "condition": None},
    "Flame Blade": {"attack": SPELL_ATTACK, "tags": ("spell", "melee")},
    "Flaming Sphere": {"save": f"DEX {SPELL_DIFFICULTY} half"},
    "Freezing Sphere": {"per_slot": Amounts(damage="1d6")},
    "Grease": {"rounds": None},
    "Heat Metal": {"save": ""},
    "Magic Missile": _NO_SCALING
    | {"damage": "1d4[force] + 1", "strikes": "3", "per_slot": Amounts(strikes="1")},
    "Phantasmal Killer": _NO_SCALING | {"damage": ""},
    "Ray of Enfeeblement": {"save": ""},
    "Scorching Ray": {
        "attack": SPELL_ATTACK,
        "tags": ("spell", "ranged"),
        "strikes": "3",
        "per_slot": Amounts(strikes="1"),
    },
    "Sunburst": {"rounds": _ONE_MINUTE_ROUNDS},
    "Wall of Fire": {"per_slot": Amounts(damage="1d8")},
    "Web": {"save": f"DEX {SPELL_DIFFICULTY}"},
}
"""What the package states only in prose."""


def convert_weapon(record: Equipment) -> frozendict[str, Action]:
    """Return the attacks of the weapon `record`, or nothing if it deals no damage."""
    if record.damage is None:
        return frozendict()
    properties = [reference.name.lower() for reference in record.properties or ()]
    is_ranged = record.weapon_range == "Ranged"
    modifier = "DEX mod" if is_ranged else "STR mod"
    if "finesse" in properties:
        modifier = "max(STR mod, DEX mod)"
    category = (record.weapon_category or "").lower()
    tags = ("weapon", category, "ranged" if is_ranged else "melee", record.name, *properties)
    tags += ("strength",) * (modifier == "STR mod")
    is_one_handed = "two-handed" not in properties
    damages = {record.name: record.damage, f"{record.name}, two-handed": record.two_handed_damage}
    return frozendict(
        {
            name: Action(
                attack=modifier,
                damage=f"{damage.damage_dice}[{damage.damage_type.name.lower()}] + {modifier}",
                tags=(*tags, *["one-handed"] * (is_one_handed and name == record.name)),
                needs_training=True,
            )
            for name, damage in damages.items()
            if damage
        }
    )


def convert_potion(name: str) -> frozendict[str, Action]:
    healing = _POTION_HEALING.get(name)
    return frozendict({name: Action(healing=healing, cost=f"{name} 1")} if healing else {})


def convert_spell_effects(record: SpellRecord) -> dict[str, Any]:
    """Return the `Action` fields of the spell `record`."""
    name = record.name
    fields: dict[str, Any] = {"concentration": record.concentration}
    if record.concentration or name in _SPELL_CONDITIONS:
        fields["rounds"] = _ROUNDS_BY_DURATION.get(record.duration.removeprefix("Up to "))
    if name in _TEXT_ONLY_SPELLS:
        return fields
    fields["tags"] = ("spell", *filter(None, [record.attack_type]))
    if record.attack_type:
        fields["attack"] = SPELL_ATTACK
    if record.dc:
        suffix = " half" * (record.dc.dc_success == "half")
        fields["save"] = f"{record.dc.dc_type.name} {SPELL_DIFFICULTY}{suffix}"
    if record.area_of_effect or name in _SEVERAL_TARGET_SPELLS:
        fields["targets"] = "several"
    if name in _SPELL_CONDITIONS:
        fields["condition"] = _SPELL_CONDITIONS[name]
        if record.range == "Self" and not record.area_of_effect:
            fields["targets"] = "self"
    if (damage := record.damage) and damage.damage_type:
        types = _SPELL_DAMAGE_TYPES.get(name, (damage.damage_type.name.lower(),))
        fields |= _convert_table("damage", "at_slot", damage.damage_at_slot_level, types)
        fields |= _convert_table("damage", "at_level", damage.damage_at_character_level, types)
    fields |= _convert_table("healing", "at_slot", record.heal_at_slot_level, ())
    return fields | _SPELL_CORRECTIONS.get(name, {})


def _convert_table(
    key: str, table_key: str, table: Mapping[str, str] | None, damage_types: tuple[str, ...]
) -> dict[str, Any]:
    if not table:
        return {}
    formulas = {}
    for level, text in table.items():
        terms = text.replace("MOD", SPELL_MODIFIER).split(" + ")
        for index, damage_type in enumerate(damage_types):
            terms[index] += f"[{damage_type}]"
        formulas[int(level)] = " + ".join(terms)
    base_formula = formulas.pop(min(formulas))
    rows = {level: Amounts.model_validate({key: formula}) for level, formula in formulas.items()}
    return {key: base_formula, table_key: frozendict(rows)}
