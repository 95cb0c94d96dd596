"""Convert a `CharacterRecord` to a sheet of `fifth` that displays the source's numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import replace

from rules.character.imported_update import ImportedSheet
from rules.common.errors import UserError
from rules.common.text import format_signed_number, has_visible_characters, normalize_name
from rules.creation.sheet_import import limit_warnings
from rules.formats.importers import item_conversion
from rules.formats.importers.profile_conversion import build_profile, get_class_option
from rules.formats.importers.record import (
    CharacterRecord,
    Progression,
    list_slot_classes,
)
from rules.game_system.field_types import MAX_NUMBER
from rules.game_system.loader import load_bundled_systems
from rules.game_system.system import GameSystem
from rules.sheet import counters, spells
from rules.sheet.adjustments import add_amounts
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.fitting import fit_sheet
from rules.sheet.model import Sheet
from rules.sheet.questions import build_questions

_SYSTEM_ID = "fifth"
_MAX_SCORE = 100
_PREPARED_SPELLS = "Prepared spells"
_RESOURCE_SPELLINGS = frozendict(
    {
        "ki points": "Ki",
        "focus points": "Ki",
        "monk's focus": "Ki",
        "font of magic": "Sorcery Points",
        "font of magic: sorcery points": "Sorcery Points",
        "lay on hands pool": "Lay on Hands",
        "lay on hands: healing pool": "Lay on Hands",
    }
)
_FEATURE_GROUP = "Feature uses"


def load_target_system() -> GameSystem:
    return load_bundled_systems()[_SYSTEM_ID]


def convert_record(record: CharacterRecord) -> ImportedSheet:
    system = load_target_system()
    _validate_record(system, record)
    sheet = Sheet(
        build_profile(system, record),
        frozendict(record.scores),
        record.level,
        ranks=frozendict(record.ranks),
    )
    sheet = replace(sheet, adjustment_formulas=_build_formulas(system, record, sheet))
    sheet = item_conversion.add_items(system, record, sheet)
    sheet = _add_feature_uses(system, record, sheet)
    values = record.scores | record.values
    if not any(entry.casting_stat for entry in record.classes) and not _is_caster(system, sheet):
        values = {name: value for name, value in values.items() if not name.startswith("Spell ")}
    # Worn armour changes other values, such as a monk's speed, and depends on the final scores.
    scored_sheet = fit_sheet(system, sheet, record.scores)
    armoured_sheet = item_conversion.fit_armour_class(system, record, scored_sheet)
    sheet = replace(
        sheet,
        equipped=armoured_sheet.equipped,
        adjustment_formulas=armoured_sheet.adjustment_formulas,
        adjusted=frozendict(
            {
                name: amount
                for name, amount in armoured_sheet.adjusted.items()
                if name in system.file.values
            }
        ),
    )
    sheet = fit_sheet(system, sheet, values, infer_training=not record.has_all_ranks)
    sheet = _add_spells(system, record, _set_current_values(system, record, sheet))
    sheet = item_conversion.add_attacks(system, record, sheet)
    record.add_note(
        "Still to choose, with /character edit",
        (question.title for question in build_questions(system, sheet) if question.is_missing),
    )
    record.add_note("Differs from the SRD", _describe_adjustments(system, sheet))
    return ImportedSheet(sheet, record.source, limit_warnings(record.notes))


def _validate_record(system: GameSystem, record: CharacterRecord) -> None:
    advice = "Correct that in the original, and send a new file."
    if not has_visible_characters(record.name):
        raise UserError(f"That character has no name. {advice}")
    if not record.classes or not all(
        has_visible_characters(entry.name) for entry in record.classes
    ):
        raise UserError(f"That character has no class. {advice}")
    if record.level > system.max_level or any(entry.level < 1 for entry in record.classes):
        raise UserError(f"That character's level is outside 1 to {system.max_level}. {advice}")
    for stat, score in record.scores.items():
        if not 1 <= score <= _MAX_SCORE:
            raise UserError(f"That character's {stat} is outside 1 to {_MAX_SCORE}. {advice}")
    amounts = (record.armour_class or 0, record.general_armour_bonus, record.hit_points_per_level)
    if max(map(abs, (*amounts, *(item.armour_bonus for item in record.items)))) > _MAX_SCORE:
        raise UserError(f"That character's AC or HP per level is over {_MAX_SCORE}. {advice}")


def _is_caster(system: GameSystem, sheet: Sheet) -> bool:
    return SheetEvaluator(system, sheet).get_value("Highest spell") > 0


def _build_formulas(
    system: GameSystem, record: CharacterRecord, sheet: Sheet
) -> frozendict[str, frozendict[str, int]]:
    """Return adjustments for the features outside the SRD that grow with the level."""
    formulas = {}
    race_gain = sheet.profile.details["Race"] == "Hill Dwarf"
    if (gain := record.hit_points_per_level - race_gain) > 0:
        formulas["HP"] = {"level": gain}
    slot_classes = list_slot_classes(record.classes)
    is_only_caster = len(slot_classes) == 1
    caster_levels = Counter[str]()
    for entry in slot_classes:
        level = f"{get_class_option(system, entry)} level"
        if entry.progression is Progression.THIRD:
            caster_levels[f"ceil({level} / 3)" if is_only_caster else f"{level} / 3"] += 1
            highest_level = f"ceil({level} / 6)"
        elif entry.progression is Progression.HALF_ROUNDED_UP:
            caster_levels[
                f"max(0, 2 - {level})" if is_only_caster else f"{level} - {level} / 2 * 2"
            ] += 1
            highest_level = f"max(0, 2 - {level})"
        else:
            continue
        if not _is_caster(system, sheet):
            formulas["Highest spell"] = {highest_level: 1}
            if entry.progression is Progression.THIRD and entry.casting_stat:
                formulas["Spell modifier"] = {entry.casting_stat: 1}
    if caster_levels:
        formulas["Caster level"] = caster_levels
    return frozendict({name: frozendict(counts) for name, counts in formulas.items()})


def _add_feature_uses(system: GameSystem, record: CharacterRecord, sheet: Sheet) -> Sheet:
    """Store each limited feature in the record as the system's resource, or else as a counter."""
    omitted_names, seen_names = [], set()
    spellings = system.spellings | _RESOURCE_SPELLINGS
    for uses in record.feature_uses:
        short_name = re.sub(r" \(.*", "", uses.name)
        keys = [normalize_name(text) for text in (short_name, short_name.partition(" - ")[0])]
        name = next((spellings[key] for key in keys if key in spellings), short_name)
        if not 0 < uses.maximum <= MAX_NUMBER or not name or name in seen_names:
            continue
        seen_names.add(name)
        if (resource := system.file.resources.get(name)) and resource.group == _FEATURE_GROUP:
            record.values[name] = uses.maximum
        elif len(sheet.counters) >= counters.MAX_COUNTERS:
            omitted_names.append(uses.name)
            continue
        else:
            if len(name) > counters.MAX_COUNTER_NAME_LENGTH:
                name = re.split(r": | - ", name)[-1][: counters.MAX_COUNTER_NAME_LENGTH]
            try:
                name, sheet = counters.add_counter(
                    SheetEvaluator(system, sheet), name, str(uses.maximum), reset=uses.reset
                )
            except UserError:
                omitted_names.append(uses.name)
                continue
        record.spent[name] = uses.spent
    record.add_note("Limited uses left out", omitted_names)
    return replace(sheet, overrides=frozendict(), override_count=0)


def _set_current_values(system: GameSystem, record: CharacterRecord, sheet: Sheet) -> Sheet:
    evaluator, spent = SheetEvaluator(system, sheet), Counter(record.spent)
    for entry in record.classes:
        spent[f"Hit dice d{entry.hit_die}"] += entry.spent_hit_dice
    values = {
        name: max(0, evaluator.get_maximum(name) - amount)
        for name, amount in spent.items()
        if name in evaluator.resources
    } | {name: value for name, value in record.current.items() if name in evaluator.resources}
    current = {
        name: max(0, min(value, evaluator.get_maximum(name))) for name, value in values.items()
    }
    record.add_note(
        "Outside the allowed range, so limited",
        (f"current {name}" for name in values if current[name] != values[name]),
    )
    return replace(sheet, current=frozendict(current))


def _add_spells(system: GameSystem, record: CharacterRecord, sheet: Sheet) -> Sheet:
    """Add the record's spells. A granted spell that needs preparing raises the prepared limit."""
    records = {}
    for spell in sorted(record.spells, key=lambda spell: (spell.is_granted, spell.is_prepared)):
        if has_visible_characters(spell.name):
            name = _find_spell_name(system, spell.name)
            records[normalize_name(name)] = replace(spell, name=name)
    known_spells = list(records.values())
    record.add_note(
        "Spells over the sheet's limit",
        (spell.name for spell in known_spells[spells.MAX_KNOWN_SPELLS :]),
    )
    del known_spells[spells.MAX_KNOWN_SPELLS :]
    names = [spell.name for spell in known_spells]
    record.add_note(
        "Spells outside the SRD, by name only",
        (name for name in names if not system.spells.find_entry(name)),
    )
    evaluator = SheetEvaluator(system, replace(sheet, spells=frozendict.fromkeys(names, False)))
    prepared_spells = {
        spell.name: spell
        for spell in known_spells
        if (spell.is_prepared or spell.is_granted)
        and not spells.is_spell_ready(evaluator, spell.name)
    }
    sheet = replace(sheet, spells=frozendict({name: name in prepared_spells for name in names}))
    if granted_count := sum(spell.is_granted for spell in prepared_spells.values()):
        sheet = replace(
            sheet, adjusted=add_amounts(sheet.adjusted, {_PREPARED_SPELLS: granted_count})
        )
    return sheet


def _find_spell_name(system: GameSystem, name: str) -> str:
    """Return the listed spelling of `name`. The SRD omits the wizards' names from spells."""
    short_name = re.sub(r"^\w+['’]s ", "", name)
    candidates = (name, short_name, f"Arcane {short_name}", f"Arcanist's {short_name}")
    listed_names = filter(system.spells.find_entry, candidates if short_name != name else [name])
    return system.spells.get_canonical_name(next(listed_names, name))


def _describe_adjustments(system: GameSystem, sheet: Sheet) -> Iterator[str]:
    evaluator = SheetEvaluator(system, sheet)
    base_sheet = replace(sheet, adjusted=frozendict(), adjustment_formulas=frozendict())
    base_evaluator = SheetEvaluator(system, base_sheet)
    for name in (*evaluator.visible_values, *evaluator.resources, *evaluator.traits):
        if difference := evaluator.get_value(name) - base_evaluator.get_value(name):
            yield f"{name} {format_signed_number(difference)}"
