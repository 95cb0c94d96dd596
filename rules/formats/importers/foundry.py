"""Read a Foundry VTT dnd5e actor. Totals are computed, because stored ones can be stale."""

import re
from collections.abc import Iterator, Mapping

from rules.common.errors import UserError
from rules.formats.importers import foundry_classes, foundry_equipment
from rules.formats.importers.foundry_actor import STATS_BY_KEY, Actor, Node
from rules.formats.importers.record import (
    BACKSTORY,
    CONSTITUTION,
    DEXTERITY,
    EXPERTISE_RANK,
    HALF_RANK,
    HALF_ROUNDED_UP_RANK,
    LONG_REST,
    SHORT_REST,
    SKILL_STATS,
    SLOT_NAMES,
    STRENGTH,
    CharacterRecord,
    FeatureUses,
    SpellRecord,
)
from rules.sheet.model import TRAINED_RANK

SOURCE = "Foundry VTT"
ADVICE = "From Foundry VTT: right-click a dnd5e player character in Actors, and choose Export Data."

_SKILL_KEYS = frozendict({name: name[:3].lower() for name in SKILL_STATS}) | {
    "Intimidation": "itm",
    "Perception": "prc",
    "Performance": "prf",
    "Sleight of Hand": "slt",
}
_RANKS = frozendict({"0.5": HALF_RANK, "1": TRAINED_RANK, "2": EXPERTISE_RANK})
_RESTS = frozendict({"sr": SHORT_REST, "lr": LONG_REST, "day": LONG_REST, "dawn": LONG_REST})
_KNOWN_ITEM_TYPES = frozenset(
    {"class", "subclass", "race", "background", "feat", "spell", *foundry_equipment.ITEM_TYPES}
)
_BACKSTORY_KEYS = ("biography.value", "trait", "ideal", "bond", "flaw")
_OMITTED_TRAITS = frozendict(dr="resistance", di="immunity", dv="vulnerability", ci="immunity")
_ALWAYS_PREPARED = 2
_MAX_CLASSES = 20
_FEET_PER_METRE = 10 / 3


def is_foundry_actor(document: Mapping[str, object]) -> bool:
    return "items" in document and "type" in document and bool({"system", "data"} & document.keys())


def read_foundry_actor(document: Mapping[str, object]) -> CharacterRecord:
    actor = Actor(Node(document))
    if actor.type != "character":
        raise UserError(f"That actor's type is “{actor.type}”, not a player character. {ADVICE}")
    class_items = actor.list_items("class")[: _MAX_CLASSES + 1]
    original_id = actor.get_text("details.originalClass")
    class_items.sort(key=lambda item: item.root.get_text("_id") != original_id)
    classes = [foundry_classes.read_class(actor, item) for item in class_items]
    record = CharacterRecord(SOURCE, actor.name, classes, {})
    actor.variables |= dict.fromkeys(("prof", "attributes.prof"), record.proficiency)
    actor.variables["details.level"] = record.level
    _read_scores(record, actor)
    _read_details(record, actor)
    foundry_classes.read_hit_points(record, actor, class_items)
    _read_traits(record, actor)
    _read_speed(record, actor)
    _read_spellcasting(record, actor)
    foundry_equipment.read_equipment(record, actor)
    record.feature_uses = list(_iter_feature_uses(actor))
    record.current["XP"] = actor.sum_numbers("details.xp.value")
    record.add_note("Formulas that could not be worked out", actor.unresolved_paths)
    record.add_note(
        "Left out",
        (
            *(item.name for item in actor.items if item.type not in _KNOWN_ITEM_TYPES),
            "exhaustion" * bool(actor.sum_numbers("attributes.exhaustion")),
            BACKSTORY * bool(actor.get_text(*(f"details.{key}" for key in _BACKSTORY_KEYS))),
            *(
                f"{key} {noun}"
                for trait, noun in _OMITTED_TRAITS.items()
                for key in actor.list_keys(f"traits.{trait}.value")
            ),
        ),
    )
    return record


def _read_scores(record: CharacterRecord, actor: Actor) -> None:
    for key, stat in STATS_BY_KEY.items():
        score = actor.find_number(f"abilities.{key}.value")
        if score is None:
            raise UserError(f"That actor has no {stat} score, so it isn't from dnd5e. {ADVICE}")
        record.scores[stat] = score
        actor.variables[f"abilities.{key}.value"] = score
        actor.variables[f"abilities.{key}.mod"] = record.get_modifier(stat)
    record.add_note(
        "Scores that include an effect",
        (stat for key, stat in STATS_BY_KEY.items() if f"abilities.{key}.value" in actor.changes),
    )


def _read_details(record: CharacterRecord, actor: Actor) -> None:
    for label in ("Race", "Background"):
        items = actor.list_items(label.lower())
        # Newer versions store the id of an item where older ones store the name.
        text = actor.get_text(f"details.{label.lower()}")
        is_id = re.fullmatch(r"(?=.*\d)[A-Za-z\d]{16}", text)
        record.details[label] = items[0].name if items else "" if is_id else text
    record.details["Alignment"] = actor.get_text("details.alignment")
    languages = [
        *actor.list_keys("traits.languages.value"),
        *actor.get_text("traits.languages.custom").split(";"),
    ]
    names = dict.fromkeys(name.strip().capitalize() for name in languages if name.strip())
    record.details["Languages"] = ", ".join(names)
    record.features = [item.name for item in actor.list_items("feat")]


def _find_rank(actor: Actor, path: str) -> str | None:
    """Return the rank for the proficiency multiplier at `path`, which may be a half."""
    multiplier = actor.find_number(path)
    return _RANKS.get(str(min(multiplier, 2) if multiplier else actor.get_value(path)))


def _find_default_rank(actor: Actor, stat: str, *, is_initiative: bool = False) -> str | None:
    """Return the rank of an untrained check. The 2024 rules changed both of these features."""
    is_modern = any(item.get_text("source.rules") == "2024" for item in actor.list_items("class"))
    is_physical = stat in (STRENGTH, DEXTERITY, CONSTITUTION)
    if actor.has_flag("initiativeAlert") and is_initiative and is_modern:
        return TRAINED_RANK
    if actor.has_flag("remarkableAthlete") and is_physical and not is_modern:
        return HALF_ROUNDED_UP_RANK
    if actor.has_flag("jackOfAllTrades") and not (is_initiative and is_modern):
        return HALF_RANK
    return None


def _read_traits(record: CharacterRecord, actor: Actor) -> None:
    for key, stat in STATS_BY_KEY.items():
        rank = _find_rank(actor, f"abilities.{key}.proficient")
        bonus = actor.sum_numbers("bonuses.abilities.save", f"abilities.{key}.bonuses.save")
        rank = TRAINED_RANK if actor.has_flag("diamondSoul") else rank
        record.set_trait(f"{stat} save", stat, rank, bonus)

    def sum_check_bonuses(stat: str, *paths: str) -> int:
        stat_path = f"abilities.{stat[:3].lower()}.bonuses.check"
        return actor.sum_numbers("bonuses.abilities.check", stat_path, *paths)

    for name, key in _SKILL_KEYS.items():
        stat = STATS_BY_KEY.get(actor.get_text(f"skills.{key}.ability"), SKILL_STATS[name])
        rank = _find_rank(actor, f"skills.{key}.value")
        bonus = sum_check_bonuses(stat, "bonuses.abilities.skill", f"skills.{key}.bonuses.check")
        record.set_trait(
            name, stat, _find_default_rank(actor, stat) if rank is None else rank, bonus
        )
    stat = STATS_BY_KEY.get(actor.get_text("attributes.init.ability"), DEXTERITY)
    rank = _find_default_rank(actor, stat, is_initiative=True)
    # Old versions store the typed bonus in `value`, and a total that includes it in `bonus`.
    is_old = actor.get_value("attributes.init.value") is not None
    bonus = sum_check_bonuses(stat, f"attributes.init.{'value' if is_old else 'bonus'}")
    bonus += 5 * (actor.has_flag("initiativeAlert") and rank != TRAINED_RANK)
    record.set_trait("Initiative", stat, rank, bonus)


def _read_speed(record: CharacterRecord, actor: Actor) -> None:
    speed, unit = None, ""
    sources = [(actor, "attributes."), *((race, "") for race in actor.list_items("race"))]
    for document, prefix in sources:
        for path in (f"{prefix}movement.walk", f"{prefix}movement.speeds.walk"):
            if speed is None:
                speed = actor.evaluate_number(document.get_value(path), path)
                unit = document.get_text(f"{prefix}movement.units")
    if speed is not None:
        speed = actor.apply_changes(actor, "attributes.movement.walk", speed) or 0
        speed += actor.sum_numbers("attributes.movement.bonus")
        record.values["Speed"] = (
            round(min(speed, 10**9) * _FEET_PER_METRE) if unit == "m" else speed
        )


def _read_spellcasting(record: CharacterRecord, actor: Actor) -> None:
    record.set_spellcasting(
        actor.sum_numbers("bonuses.rsak.attack"), actor.sum_numbers("bonuses.spell.dc")
    )
    slot_keys = {f"spell{level}": name for level, name in SLOT_NAMES.items()}
    for key, name in (slot_keys | {"pact": "Pact slots"}).items():
        if (maximum := actor.find_number(f"spells.{key}.override")) is not None:
            record.values[name] = maximum
        if (current := actor.find_number(f"spells.{key}.value")) is not None:
            record.current[name] = current
    for item in actor.list_items("spell"):
        mode, prepared = item.get_text("method", "preparation.mode"), item.get_value("prepared")
        if not item.root.get_value("flags.dnd5e.cachedFor"):
            is_granted = prepared == _ALWAYS_PREPARED or mode not in ("", "spell", "prepared")
            is_granted |= item.get_value("level") == 0
            is_prepared = bool(prepared or item.get_value("preparation.prepared"))
            record.spells.append(SpellRecord(item.name, is_prepared, is_granted))
    record.add_note(
        "Items' and features' spells left out",
        (
            item.name
            for item in actor.list_items("spell")
            if item.root.get_value("flags.dnd5e.cachedFor")
        ),
    )


def _iter_feature_uses(actor: Actor) -> Iterator[FeatureUses]:
    for key in ("primary", "secondary", "tertiary"):
        resource = Node(actor.get_value(f"resources.{key}"))
        maximum = actor.sum_numbers(f"resources.{key}.max")
        rest = next((name for flag, name in _RESTS.items() if resource.get_value(flag)), "")
        spent = maximum - actor.sum_numbers(f"resources.{key}.value")
        yield FeatureUses(resource.get_text("label"), maximum, spent, rest)
    for item in actor.list_items("feat"):
        maximum = actor.evaluate_number(item.get_value("uses.max"), item.name) or 0
        remaining = actor.find_number("uses.value", item)
        spent = (
            actor.sum_numbers("uses.spent", item=item) if remaining is None else maximum - remaining
        )
        periods = [
            item.get_text("uses.per"),
            *(
                recovery.get_text("period")
                for recovery in item.list_nodes("uses.recovery")
                if recovery.get_text("type") == "recoverAll"
            ),
        ]
        rest = next((name for period, name in _RESTS.items() if period in periods), "")
        yield FeatureUses(item.name, maximum, spent, rest)
