"""Convert SRD 5.1 monsters into creatures.

Saving throws are read from an action's text, because the package omits or misstates some.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from rules.game_system.action_schema import Action
from rules.game_system.compendium import srd
from rules.game_system.creature_schema import Creature

type _Record = dict[str, Any]

_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_PHYSICAL_DAMAGE_TYPES = ("bludgeoning", "piercing", "slashing")
_SAVE_PATTERN = re.compile(r"DC (\d+) (Str|Dex|Con|Int|Wis|Cha)\w+ saving throw")
_DAMAGE_PATTERN = re.compile(r"\((\d+d\d+(?: ?[+-] ?\d+)?)\) (\w+) damage")
_CONDITION_PATTERN = re.compile(
    r"\b(?:or|failed save,[^.]*?)(?: [^.]*? and)?"
    r" (?:be|become|becomes|fall|is) (?:magically |knocked )?"
    r"(blinded|charmed|deafened|frightened|paralyzed|poisoned|prone|restrained|stunned|unconscious)"
    r"(?: for (\d+) minutes?)?"
)
_ROUNDS_PER_MINUTE = 10
_HYDRA_HEAD_COUNT = 5


def load_creatures() -> frozendict[str, Creature]:
    with srd.open_database() as database:
        return frozendict(
            {
                record.name: _convert_monster(record.model_dump(exclude_none=True, by_alias=True))
                for record in database.monsters
            }
        )


def _convert_monster(record: _Record) -> Creature:
    numbers = {ability[:3].upper(): record[ability] for ability in _ABILITIES}
    for entry in record["proficiencies"]:
        kind, _, name = entry["proficiency"]["name"].partition(": ")
        numbers[name if kind == "Skill" else f"{name} save"] = entry["value"]
    actions = dict(
        pair
        for action in (*record.get("actions", ()), *record.get("legendary_actions", ()))
        for pair in _convert_action(action)
    )
    return Creature(
        hint=f"{record['size']} {record['type']}, challenge {Fraction(record['challenge_rating'])}",
        text=_format_description(record),
        hp=str(record["hit_points"]),
        defence=record["armor_class"][0]["value"],
        numbers=frozendict(numbers),
        actions=frozendict(dict(_convert_multiattacks(record, actions)) | actions),
        resistant=_convert_damage_types(record["damage_resistances"]),
        immune=(
            *_convert_damage_types(record["damage_immunities"]),
            *(condition["name"] for condition in record["condition_immunities"]),
        ),
        vulnerable=_convert_damage_types(record["damage_vulnerabilities"]),
    )


def _convert_damage_types(descriptions: Iterable[str]) -> tuple[str, ...]:
    """Return the damage types. Those that depend on a spell or the attacker are left to the GM."""
    types = []
    for text in descriptions:
        if " " not in text:
            types.append(text)
        elif "nonmagical" in text and "stoneskin" not in text:
            types += [f"nonmagical {name}" for name in _PHYSICAL_DAMAGE_TYPES if name in text]
    return tuple(types)


def _convert_action(record: _Record) -> Iterator[tuple[str, Action]]:
    """Yield the action. One with options yields an action for each."""
    name, text = record["name"].partition(" (Costs")[0], record["desc"]
    if "multiattack_type" in record:
        return
    if "options" in record or "attacks" in record:
        for paragraph in text.splitlines()[1:]:
            option_name, _, option_text = paragraph.partition(". ")
            if _SAVE_PATTERN.search(option_text):
                yield option_name, _convert_save(option_text)
    elif "attack_bonus" in record:
        parts = [part for part in record.get("damage", ()) if "dc" not in part]
        parts = [part["from"]["options"][0] if "from" in part else part for part in parts]
        save = _SAVE_PATTERN.search(text)
        # The package lists some damage that a save avoids with the damage of the hit.
        hit_text = text[: save.start()].replace(" ", "") if save else None
        damage = _format_damage(
            (part["damage_dice"], part["damage_type"]["name"])
            for index, part in enumerate(parts)
            if not index or hit_text is None or part["damage_dice"].replace(" ", "") in hit_text
        )
        tags = tuple(tag for tag in ("melee", "ranged", "weapon") if tag in text[:32].lower())
        action = Action(text=text, attack=str(record["attack_bonus"]), damage=damage, tags=tags)
        if save and ((effect := _convert_save(text)).damage or effect.condition):
            fields = effect.model_dump(include={"save", "condition", "rounds"})
            action = action.model_copy(update=fields | {"save_damage": effect.damage})
        yield name, action
    else:
        yield name, _convert_save(text) if _SAVE_PATTERN.search(text) else Action(text=text)


def _convert_save(text: str) -> Action:
    save = next(_SAVE_PATTERN.finditer(text))
    # Later sentences describe repeated saves and lasting effects.
    effect_text = text[save.end() :]
    sentences = effect_text.split(". ")
    has_outcome_sentence = len(sentences) > 1 and sentences[1].startswith("On a fail")
    failure_text = ". ".join(sentences[: 1 + has_outcome_sentence])
    damage = _format_damage(_DAMAGE_PATTERN.findall(failure_text.partition(" at the start")[0]))
    is_halved = damage and re.search(r"half (as much|the)", effect_text)
    condition = _CONDITION_PATTERN.search(failure_text)
    return Action(
        text=text,
        save=f"{save[2].upper()} {save[1]}{' half' if is_halved else ''}",
        damage=damage,
        condition=condition[1].capitalize() if condition else None,
        rounds=int(condition[2]) * _ROUNDS_PER_MINUTE if condition and condition[2] else None,
        targets="several"
        if re.search(r"\b([Ee]ach|one or more)\b", text[: save.start()])
        else "one",
    )


def _format_damage(parts: Iterable[tuple[str, str]]) -> str:
    terms = []
    for amount, damage_type in parts:
        first_term, *modifier = re.split(r"([+-])", amount.replace(" ", ""))
        terms.append(" ".join([f"{first_term}[{damage_type.lower()}]", *modifier]))
    return " + ".join(terms)


def _convert_multiattacks(
    record: _Record, actions: dict[str, Action]
) -> Iterator[tuple[str, Action]]:
    """Yield each form of Multiattack, with its attacks. Other parts are used separately."""
    for entry in record.get("actions", ()):
        if "multiattack_type" not in entry:
            continue
        options = entry["action_options"]["from"]["options"] if "action_options" in entry else ()
        forms = [option.get("items", [option]) for option in options] or [entry["actions"]]
        attack_lists = dict.fromkeys(
            tuple(
                part["action_name"]
                for part in form
                if actions.get(part["action_name"], Action()).attack
                for _ in range(_get_attack_count(part, entry["desc"]))
            )
            for form in forms
        )
        for index, names in enumerate(filter(None, attack_lists)):
            name = f"{entry['name']} {index + 1}" if index else entry["name"]
            yield name, Action(text=entry["desc"], includes=names)


def _get_attack_count(part: _Record, text: str) -> int:
    """Return the count of `part`. A count that is rolled is 1, for the GM to repeat."""
    if f"also make a {part['action_name'].lower()} attack" in text:
        return 1  # The package counts two for the veterans' extra attack.
    if part["count"] == "Number of Heads":
        return _HYDRA_HEAD_COUNT
    return int(part["count"]) if str(part["count"]).isdecimal() else 1


def _format_description(record: _Record) -> str:
    def format_properties(properties: _Record) -> str:
        return ", ".join(f"{key.replace('_', ' ')} {value}" for key, value in properties.items())

    conditional_types = [
        f"{label}: {text}"
        for label, key in (
            ("Resistant", "damage_resistances"),
            ("Immune", "damage_immunities"),
            ("Vulnerable", "damage_vulnerabilities"),
        )
        for text in record[key]
        if " " in text
    ]
    lines = [
        f"Speed: {format_properties(record['speed'])}",
        f"Senses: {format_properties(record['senses'])}",
        f"Languages: {record['languages']}" if record["languages"] else "",
        f"Experience: {record['xp']:,}",
        *conditional_types,
        *(
            f"\n{prefix}{entry['name']}{_format_usage(entry.get('usage'))}. {entry['desc']}"
            for prefix, key in (("", "special_abilities"), ("Reaction: ", "reactions"))
            for entry in record.get(key, ())
        ),
        *(
            f"\nLimited use: {entry['name']}{_format_usage(entry['usage'])}"
            for entry in record.get("actions", ())
            if "usage" in entry
        ),
    ]
    if legendary_names := [entry["name"] for entry in record.get("legendary_actions", ())]:
        lines.append(f"\nLegendary actions: {', '.join(legendary_names)}")
    return "\n".join(filter(None, lines))


def _format_usage(usage: _Record | None) -> str:
    match usage:
        case {"times": times}:
            return f" ({times} a day)"
        case {"min_value": minimum, "dice": die}:
            return f" (recharges on {minimum} or more on {die})"
        case {"type": description}:
            return f" ({description})"
    return ""
