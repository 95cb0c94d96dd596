"""The SRD 5.1 conditions. Their effects are listed here, since the package has only prose."""

from typing import Any

from rules.game_system.compendium import srd
from rules.game_system.condition_schema import ATTACKS, ATTACKS_AGAINST, Condition

_ABILITY_CHECKS = ("STR", "DEX", "CON", "INT", "WIS", "CHA", "Skills", "Initiative")
_SAVES = ("Saving throws", "Death save")
_MELEE_ATTACKS_AGAINST = f"melee {ATTACKS_AGAINST}"
_EXHAUSTION = "Exhaustion"
_HELPLESS = {
    "includes": ("Incapacitated",),
    "fails": ("STR save", "DEX save"),
    "advantage": (ATTACKS_AGAINST,),
}

_CONDITION_EFFECTS: dict[str, dict[str, Any]] = {
    "Blinded": {"advantage": (ATTACKS_AGAINST,), "disadvantage": (ATTACKS,)},
    "Frightened": {"disadvantage": (ATTACKS, *_ABILITY_CHECKS)},
    "Incapacitated": {"incapacitates": True},
    "Invisible": {"advantage": (ATTACKS,), "disadvantage": (ATTACKS_AGAINST,)},
    "Paralyzed": _HELPLESS | {"critical": (_MELEE_ATTACKS_AGAINST,)},
    "Petrified": _HELPLESS | {"resistant": ("all",), "immune": ("poison",)},
    "Poisoned": {"disadvantage": (ATTACKS, *_ABILITY_CHECKS)},
    "Prone": {
        "advantage": (_MELEE_ATTACKS_AGAINST,),
        "disadvantage": (ATTACKS, f"ranged {ATTACKS_AGAINST}"),
    },
    "Restrained": {"advantage": (ATTACKS_AGAINST,), "disadvantage": (ATTACKS, "DEX save")},
    "Stunned": _HELPLESS,
    "Unconscious": _HELPLESS
    | {"includes": ("Incapacitated", "Prone"), "critical": (_MELEE_ATTACKS_AGAINST,)},
}

_SPELL_EFFECTS: dict[str, dict[str, Any]] = {
    "Bane": {"bonuses": dict.fromkeys((ATTACKS, *_SAVES), "-1d4")},
    "Bless": {"bonuses": dict.fromkeys((ATTACKS, *_SAVES), "1d4")},
    "Blur": {"disadvantage": (ATTACKS_AGAINST,)},
    "Faerie Fire": {"advantage": (ATTACKS_AGAINST,)},
    "Haste": {"bonuses": {srd.REQUIRED_VALUE: "2"}, "advantage": ("DEX save",)},
    "Shield": {"bonuses": {srd.REQUIRED_VALUE: "5"}},
    "Shield of Faith": {"bonuses": {srd.REQUIRED_VALUE: "2"}},
    "Slow": {"bonuses": {srd.REQUIRED_VALUE: "-2", "DEX save": "-2"}},
}
"""Spells whose lasting effect is a condition of the same name."""


def load_conditions() -> frozendict[str, Condition]:
    conditions: dict[str, Condition] = {}
    with srd.open_database() as database:
        for record in database.conditions:
            text = "\n".join(line.removeprefix("- ") for line in record.desc)
            if record.name == _EXHAUSTION:
                conditions |= _build_exhaustion_levels(text)
            else:
                conditions[record.name] = Condition(
                    text=text, **_CONDITION_EFFECTS.get(record.name, {})
                )
    for name, effects in _SPELL_EFFECTS.items():
        conditions[name] = Condition(**effects)
    return frozendict(sorted(conditions.items()))


def _build_exhaustion_levels(text: str) -> dict[str, Condition]:
    return {
        f"{_EXHAUSTION} {level}": Condition(
            text=text,
            exclusive=_EXHAUSTION,
            disadvantage=(*_ABILITY_CHECKS, *((ATTACKS, *_SAVES) if level >= 3 else ())),
        )
        for level in range(1, 7)
    }
