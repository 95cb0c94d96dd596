"""Read the classes of a Foundry VTT actor, and the hit points that they give."""

import re
from collections.abc import Iterator

from rules.formats.importers.foundry_actor import STATS_BY_KEY, Actor, Document, Node
from rules.formats.importers.record import CONSTITUTION, CharacterRecord, ClassRecord, Progression

_PROGRESSIONS = frozendict(
    {
        "full": Progression.FULL,
        "half": Progression.HALF,
        "artificer": Progression.HALF_ROUNDED_UP,
        "third": Progression.THIRD,
        "pact": Progression.PACT,
    }
)


def _get_identifier(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))


def read_class(actor: Actor, item: Document) -> ClassRecord:
    """Return the class `item`, and define the formula variables that depend on its level."""
    level = actor.find_number("levels", item) or 1
    identifier = item.get_text("identifier") or _get_identifier(item.name)
    subclasses = [
        subclass
        for subclass in actor.list_items("subclass")
        if subclass.get_text("classIdentifier") == identifier
    ][:1]
    actor.variables[f"classes.{identifier}.levels"] = level
    progression, stat_key = Progression.NONE, ""
    for document in (item, *subclasses):
        _define_scale_values(actor, document, level)
        key = document.get_text("spellcasting.progression", "spellcasting")
        if key in _PROGRESSIONS:
            progression = _PROGRESSIONS[key]
            stat_key = document.get_text("spellcasting.ability")
            stat_key = stat_key or actor.get_text("attributes.spellcasting")
    hit_die = re.fullmatch(r"1?d(\d\d?)", item.get_text("hd.denomination", "hitDice"))
    return ClassRecord(
        item.name,
        level,
        subclasses[0].name if subclasses else item.get_text("subclass"),
        int(hit_die[1]) if hit_die else None,
        progression,
        STATS_BY_KEY.get(stat_key, ""),
        actor.sum_numbers("hd.spent", "hitDiceUsed", item=item),
    )


def _define_scale_values(actor: Actor, item: Document, level: int) -> None:
    prefix = f"scale.{item.get_text('identifier') or _get_identifier(item.name)}"
    for advancement in item.list_nodes("advancement"):
        if advancement.get_text("type") != "ScaleValue":
            continue
        name = advancement.get_text("configuration.identifier")
        name = name or _get_identifier(advancement.get_text("title", "name"))
        for number in range(1, min(level, 20) + 1):
            step = Node(advancement.get_value(f"configuration.scale.{number}"))
            if faces := step.get_value("faces"):
                actor.variables[f"{prefix}.{name}"] = f"{step.get_value('number') or ''}d{faces}"
            elif step.data:
                actor.variables[f"{prefix}.{name}"] = step.get_value("value")


def read_hit_points(record: CharacterRecord, actor: Actor, class_items: list[Document]) -> None:
    maximum = actor.evaluate_number(actor.get_value("attributes.hp.max"), "attributes.hp.max")
    if maximum is None:
        gains = [
            gain
            for item, entry in zip(class_items, record.classes, strict=True)
            for gain in _iter_hit_point_gains(actor, item, entry)
        ]
        if len(gains) == record.level:
            record.hit_points_per_level = actor.sum_numbers("attributes.hp.bonuses.level")
            maximum = sum(max(1, gain + record.get_modifier(CONSTITUTION)) for gain in gains)
            maximum += record.hit_points_per_level * record.level
            maximum += actor.sum_numbers("attributes.hp.bonuses.overall")
    if maximum is None:
        record.notes.append("The file has no maximum HP, so it is the rules' average")
    else:
        record.values["HP"] = actor.apply_changes(actor, "attributes.hp.max", maximum) or 0
    if (current := actor.find_number("attributes.hp.value")) is not None:
        record.current["HP"] = current
    record.current["Temp HP"] = actor.sum_numbers("attributes.hp.temp")
    if actor.sum_numbers("attributes.hp.tempmax"):
        record.notes.append("Left out: a temporary change to maximum HP")


def _iter_hit_point_gains(actor: Actor, item: Document, entry: ClassRecord) -> Iterator[int]:
    hit_die = entry.hit_die or 0
    for advancement in item.list_nodes("advancement"):
        if advancement.get_text("type") == "HitPoints":
            for level in range(1, min(entry.level, 20) + 1):
                value = advancement.get_value(f"value.{level}")
                if value in ("max", "avg"):
                    yield hit_die if value == "max" else hit_die // 2 + 1
                elif (gain := actor.evaluate_number(value, "advancement")) is not None:
                    yield gain
