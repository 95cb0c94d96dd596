"""Read D&D Beyond's character JSON, which stores choices and modifiers instead of totals."""

from collections.abc import Mapping
from itertools import product

from pydantic import ValidationError

from rules.common.errors import UserError
from rules.common.text import normalize_whitespace
from rules.formats.importers import dndbeyond_classes, dndbeyond_equipment
from rules.formats.importers.dndbeyond_modifiers import (
    CLASS_SOURCE,
    ITEM_SOURCE,
    ModifierIndex,
    format_slug,
    list_active_toggles,
)
from rules.formats.importers.dndbeyond_schema import Character, Stat, ValueType
from rules.formats.importers.record import (
    BACKSTORY,
    COINS,
    CONSTITUTION,
    DEXTERITY,
    EXPERTISE_RANK,
    HALF_RANK,
    HALF_ROUNDED_UP_RANK,
    SAVE_STATS,
    SKILL_STATS,
    STATS,
    CharacterRecord,
)
from rules.sheet.model import TRAINED_RANK

SOURCE = "D&D Beyond"
ADVICE = (
    "From D&D Beyond: make the character public, open"
    " character-service.dndbeyond.com/character/v5/character/ followed by its number, and save"
    " that page as JSON."
)

_ALIGNMENTS = frozendict(
    enumerate(
        (
            "Neutral" if ethic == moral else f"{ethic} {moral}"
            for moral, ethic in product(
                ("Good", "Neutral", "Evil"), ("Lawful", "Neutral", "Chaotic")
            )
        ),
        1,
    )
)
_SKILL_IDS = frozendict(
    (name, skill_id)
    for skill_id, name in enumerate(
        sorted(SKILL_STATS, key=lambda name: STATS.index(SKILL_STATS[name])), 2
    )
)
"""The ids start at 2, and follow the order of the stats, then the alphabet."""
_RANKS_BY_MODIFIER_TYPE = frozendict(
    {
        "expertise": EXPERTISE_RANK,
        "twice-proficiency": EXPERTISE_RANK,
        "proficiency": TRAINED_RANK,
        "half-proficiency-round-up": HALF_ROUNDED_UP_RANK,
        "half-proficiency": HALF_RANK,
    }
)
_DAMAGE_RESPONSE_TYPES = ("resistance", "immunity", "vulnerability")
_OMITTED_TYPE_LABELS = frozendict(
    {
        "advantage": "advantages",
        "disadvantage": "disadvantages",
        "monk-weapon": "added monk weapons",
        "sense": "senses",
        "set-base": "senses",
        "stealth-disadvantage": "changes to armour's Stealth disadvantage",
        "weapon-mastery": "weapon masteries",
    }
)
_KNOWN_MODIFIER_TYPES = frozenset(
    {
        *("bonus", "damage", "enable-feature", "ignore", "language", "set"),
        *_RANKS_BY_MODIFIER_TYPE,
        *_DAMAGE_RESPONSE_TYPES,
        *_OMITTED_TYPE_LABELS,
        # The sheet has no such number, or takes it from a feature's name.
        *("carrying-capacity", "eldritch-blast", "size"),
    }
)
_RANKS_BY_ID = frozendict({1: None, 2: HALF_RANK, 3: TRAINED_RANK, 4: EXPERTISE_RANK})
_FIXED_HIT_POINTS = 1
_WALKING_ID = 1


def is_dndbeyond_character(document: Mapping[str, object]) -> bool:
    return "baseHitPoints" in document or {"stats", "classes", "modifiers"} <= document.keys()


def read_dndbeyond_character(document: Mapping[str, object]) -> CharacterRecord:
    try:
        character = Character.model_validate(document)
    except ValidationError as error:
        first_error = error.errors(include_url=False, include_input=False)[0]
        path = ".".join(normalize_whitespace(str(part)[:40]) for part in first_error["loc"])
        raise UserError(f"In that file, {path} is wrong: {first_error['msg']}. {ADVICE}") from None
    character.classes.sort(key=lambda entry: not entry.is_starting_class)
    index = ModifierIndex(character)
    record = CharacterRecord(
        SOURCE,
        character.name,
        [dndbeyond_classes.convert_class(entry) for entry in character.classes],
        {stat: _compute_score(character, index, stat) for stat in STATS},
    )
    _read_details(record, character, index)
    _read_hit_points(record, character, index)
    _read_traits(record, index)
    _read_speed(record, character, index)
    dndbeyond_classes.read_spellcasting(record, character, index)
    dndbeyond_equipment.read_equipment(record, character, index)
    record.feature_uses = list(dndbeyond_classes.iter_feature_uses(record, character))
    record.current |= {coin: character.currencies.get(coin.lower()) or 0 for coin in COINS}
    record.current |= {"XP": character.current_xp, "Temp HP": character.temporary_hit_points}
    _add_notes(record, character, index)
    return record


def _add_notes(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    record.add_note(
        "Scores that include an item's effect",
        (
            stat
            for stat, kind in product(STATS, ("set", "bonus"))
            for active in index.list_modifiers(kind, f"{stat.lower()}-score")
            if active.source == ITEM_SOURCE
        ),
    )
    record.add_note(
        "Left out",
        (
            "active conditions" * bool(character.conditions),
            *(
                f"active {option.name.removeprefix('Activate ')}"
                for option in list_active_toggles(character)
            ),
            BACKSTORY * any((*character.notes.values(), *character.traits.values())),
            *(
                f"{name} {modifier_type}"
                for modifier_type in _DAMAGE_RESPONSE_TYPES
                for name in index.list_subtype_names(modifier_type)
            ),
            *(entry.name for entry in character.custom_proficiencies),
            *(_OMITTED_TYPE_LABELS.get(name, "") for name in index.list_types()),
        ),
    )
    record.add_note(
        "Modifiers of an unknown type, left out",
        (name for name in index.list_types() if name not in _KNOWN_MODIFIER_TYPES),
    )


def _compute_score(character: Character, index: ModifierIndex, stat: str) -> int:
    stat_id, subtype = STATS.index(stat) + 1, f"{stat.lower()}-score"

    def find_value(entries: list[Stat]) -> int | None:
        return next((entry.value for entry in entries if entry.id == stat_id), None)

    if override := find_value(character.override_stats):
        return override
    base = find_value(character.stats)
    if base is None:
        raise UserError(
            f"That character has no {stat} score. Finish it in D&D Beyond, then save it again."
        )
    maximum = 20 + sum(
        active.modifier.value or 0
        for active in index.list_modifiers("bonus", "ability-score-maximum")
        if active.modifier.stat_id in (stat_id, None)
    )
    score = min(base + sum(index.list_values("bonus", subtype)), max(base, maximum))
    return max(
        [score + (find_value(character.bonus_stats) or 0), *index.list_values("set", subtype)]
    )


def _read_details(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    background = character.background
    record.details = {
        "Race": character.race.full_name,
        "Background": background.custom_background.name
        if background.has_custom_background
        else background.definition.name,
        "Alignment": _ALIGNMENTS.get(character.alignment_id or 0, ""),
        "Languages": ", ".join(
            name for name in index.list_subtype_names("language") if not name.startswith("Choose")
        ),
    }
    features = [
        *character.feats,
        *(option for options in character.options.values() for option in options or ()),
        *(
            feature
            for entry in character.classes
            for feature in entry.class_features
            if feature.definition.required_level <= entry.level
        ),
        *character.race.racial_traits,
    ]
    record.features = [
        feature.definition.name for feature in features if not feature.definition.hide_in_sheet
    ]


def _read_hit_points(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    maximum = character.base_hit_points + record.get_modifier(CONSTITUTION) * record.level
    if character.preferences.hit_point_type == _FIXED_HIT_POINTS and all(
        entry.hit_die for entry in record.classes
    ):
        # With fixed hit points, `baseHitPoints` can still hold an earlier manual total.
        gains = [
            (entry.hit_die or 0) // 2 + 1
            for entry in record.classes
            for _ in range(min(entry.level, 100))
        ]
        maximum += sum(gains[1:]) + sum(entry.hit_die or 0 for entry in record.classes[:1])
        maximum -= character.base_hit_points
    for modifier, source, class_level in index.list_modifiers("bonus", "hit-points-per-level"):
        maximum += (modifier.value or 0) * (class_level or record.level)
        if source != CLASS_SOURCE:
            record.hit_points_per_level += modifier.value or 0
    if character.override_hit_points is not None:
        maximum = character.override_hit_points
    record.values["HP"] = maximum + character.bonus_hit_points
    record.spent["HP"] = character.removed_hit_points


def _find_rank(index: ModifierIndex, *subtypes: str) -> str | None:
    return next(
        (
            rank
            for modifier_type, rank in _RANKS_BY_MODIFIER_TYPE.items()
            if index.has_modifier(modifier_type, *subtypes)
        ),
        None,
    )


def _read_traits(record: CharacterRecord, index: ModifierIndex) -> None:
    def read_trait(name: str, stat: str, subtypes: tuple[str, ...], target_id: int) -> None:
        override_type, bonus_type, magic_bonus_type, rank_type = (
            (
                ValueType.SAVE_OVERRIDE,
                ValueType.SAVE_BONUS,
                ValueType.SAVE_MAGIC_BONUS,
                ValueType.SAVE_RANK,
            )
            if name in SAVE_STATS
            else (
                ValueType.SKILL_OVERRIDE,
                ValueType.SKILL_BONUS,
                ValueType.SKILL_MAGIC_BONUS,
                ValueType.SKILL_RANK,
            )
        )
        rank_id = index.get_custom_number(rank_type, target_id) or 0
        bonus = index.sum_custom_numbers(bonus_type, magic_bonus_type, target_id=target_id)
        rank = _RANKS_BY_ID.get(rank_id, _find_rank(index, *subtypes))
        record.set_trait(name, stat, rank, bonus + index.sum_bonuses(record, *subtypes))
        if (override := index.get_custom_number(override_type, target_id)) is not None:
            record.values[name] = override

    for stat_id, (name, stat) in enumerate(SAVE_STATS.items(), 1):
        read_trait(name, stat, ("saving-throws", f"{stat.lower()}-saving-throws"), stat_id)
    for name, skill_id in _SKILL_IDS.items():
        custom_stat_id = index.get_custom_number(ValueType.SKILL_STAT, skill_id) or 0
        stat = dict(enumerate(STATS, 1)).get(custom_stat_id, SKILL_STATS[name])
        subtypes = (format_slug(name), "ability-checks", f"{stat.lower()}-ability-checks")
        read_trait(name, stat, subtypes, skill_id)
    subtypes = ("initiative", "ability-checks", "dexterity-ability-checks")
    bonus = index.sum_bonuses(record, *subtypes)
    # Ability checks include initiative only where a modifier names it, as in the 2014 rules.
    rank = _find_rank(index, "initiative")
    if any(active.modifier.bonus_types for active in index.list_modifiers("bonus", "initiative")):
        rank, bonus = TRAINED_RANK, bonus - record.proficiency
    record.set_trait("Initiative", DEXTERITY, rank, bonus)


def _read_speed(record: CharacterRecord, character: Character, index: ModifierIndex) -> None:
    race_speed = (character.race.weight_speeds.get("normal") or {}).get("walk")
    speeds = [race_speed or 0, *index.list_values("set", "innate-speed-walking", "speed-walking")]
    speed = max(speeds) + index.sum_bonuses(record, "speed", "speed-walking")
    if not dndbeyond_equipment.list_worn_armour(character):
        speed += index.sum_bonuses(record, "unarmored-movement")
    for entry in character.custom_speeds:
        if entry.movement_id == _WALKING_ID and entry.distance is not None:
            speed = entry.distance
    if speed:
        record.values["Speed"] = speed
