"""Validate that each name in a system file is unambiguous and that each reference resolves."""

from collections.abc import Iterable, Iterator, Mapping

from rules import dice
from rules.common.text import index_spellings, normalize_name
from rules.game_system.field_types import KeyPath
from rules.game_system.methods.roll import RollMethod
from rules.game_system.reserved_names import (
    BONUSES_LABEL,
    CUSTOM_TERM_SOURCE,
    MODIFIER_SUFFIXES,
    NAME_LABEL,
    OTHER_NAME_SUFFIX,
    OTHER_OPTION,
    RESERVED_VARIABLES,
    SYSTEM_TERM_SOURCE,
)
from rules.game_system.schema import Detail, Option, SystemFile
from rules.game_system.system import GameSystem
from rules.validation.problems import ValidationProblem, format_unknown_name


def iter_options(file: SystemFile) -> Iterator[tuple[KeyPath, Option]]:
    """Yield the options of details, including "Other", and those of their picks."""
    for label, detail in file.details.items():
        for name, option in detail.options.items():
            yield from iter_nested_options(("details", label, "options", name), option)
        if detail.other_option:
            yield from iter_nested_options(("details", label, "other_option"), detail.other_option)


def iter_nested_options(path: KeyPath, option: Option) -> Iterator[tuple[KeyPath, Option]]:
    yield path, option
    for pick_name, pick in option.picks.items():
        for name, nested in pick.options.items():
            yield from iter_nested_options((*path, "picks", pick_name, "options", name), nested)


def find_name_conflicts(system: GameSystem) -> Iterator[ValidationProblem]:
    meanings: dict[str, KeyPath | str] = dict.fromkeys(
        map(normalize_name, (*RESERVED_VARIABLES, *system.level_variables)),
        "has a meaning of its own in formulas",
    )
    for spelling, stat in system.score_constraints.spellings.items():
        for suffix in MODIFIER_SUFFIXES:
            meanings[spelling + suffix] = f"is how formulas write the modifier of {stat}"
    for path, spelling in _iter_defined_spellings(system.file):
        meaning = meanings.setdefault(normalize_name(spelling), path[:2])
        if meaning != path[:2]:
            reason = meaning if isinstance(meaning, str) else f"already means {'.'.join(meaning)}"
            yield ValidationProblem(path, f"“{spelling}” {reason}. Choose another name.")
        elif not dice.is_usable_name(spelling):
            yield ValidationProblem(
                path,
                f"“{spelling}” would be misread in a roll or a typed line. Use words, as in"
                " THAC0, Zero-G, Art/Craft or Fighting (Brawl),"
                " and no dice word such as d, kh, adv or max.",
            )
    for label, detail in system.file.details.items():
        yield from _find_detail_conflicts(system.file, label, detail)


def _iter_defined_spellings(file: SystemFile) -> Iterator[tuple[KeyPath, str]]:
    for heading in ("stats", "traits", "values", "resources"):
        for name, entry in getattr(file, heading).items():
            yield (heading, name), name
            yield from (((heading, name, "aliases"), alias) for alias in entry.aliases)
    yield from (
        (("stats", name, "short"), stat.short) for name, stat in file.stats.items() if stat.short
    )
    yield from ((("points", name), name) for name in file.points)


def _find_detail_conflicts(
    file: SystemFile, label: str, detail: Detail
) -> Iterator[ValidationProblem]:
    path = ("details", label)
    reserved_labels = {NAME_LABEL, BONUSES_LABEL} | {
        detail_label + OTHER_NAME_SUFFIX
        for detail_label, candidate in file.details.items()
        if candidate.other
    }
    if normalize_name(label) in index_spellings(reserved_labels):
        yield ValidationProblem(
            path, f"The bot already asks for “{label}”. Remove this, or rename it."
        )
    elif label in (SYSTEM_TERM_SOURCE, CUSTOM_TERM_SOURCE) or ":" in label:
        yield ValidationProblem(
            path, "Start this name with a capital letter, and use no colon in it."
        )
    if other_option := index_spellings(detail.options).get(normalize_name(OTHER_OPTION)):
        advice = (
            f"Remove this option and write other = true, which offers “{OTHER_OPTION}” by itself."
        )
        yield ValidationProblem((*path, "options", other_option), advice)
    if not detail.options and (detail.other or detail.ask in ("first", "card")):
        key = "other" if detail.other else "ask"
        yield ValidationProblem(
            (*path, key), "This is for a list of options. Add some, or remove this key."
        )


def find_invalid_references(system: GameSystem) -> Iterator[ValidationProblem]:
    """Report references to names that are undefined or belong to the wrong section."""
    file, stats = system.file, system.score_constraints.spellings
    lookups = index_spellings(file.lookups)
    yield from _validate_reference(
        ("scores", "modifier_lookup"), file.scores.modifier_lookup, "lookup", lookups
    )
    for key, method in file.methods.items():
        if isinstance(method, RollMethod):
            yield from _validate_references(
                ("methods", key, "dice_for"), method.dice_for, "stat", stats
            )
    for name, trait in file.traits.items():
        yield from _validate_reference(("traits", name, "stat"), trait.stat, "stat", stats)
        yield from _validate_reference(("traits", name, "lookup"), trait.lookup, "lookup", lookups)
    for name, value in file.values.items():
        yield from _validate_reference(("values", name, "lookup"), value.lookup, "lookup", lookups)
    checkable_spellings = system.filter_spellings(file.stats, file.traits)
    yield from _validate_reference(
        ("initiative", "check"), file.initiative.check, "stat or trait", checkable_spellings
    )
    yield from _find_invalid_option_references(system)


def _find_invalid_option_references(system: GameSystem) -> Iterator[ValidationProblem]:
    file, all_spellings = system.file, system.spellings
    traits = system.filter_spellings(file.traits)
    growth_targets = system.filter_spellings(file.resources, file.points)
    for path, option in iter_options(file):
        yield from _validate_references((*path, "bonuses"), option.bonuses, "name", all_spellings)
        for level, bonuses in option.at_level.items():
            yield from _validate_references(
                (*path, "at_level", str(level)), bonuses, "name", all_spellings
            )
        yield from _validate_references(
            (*path, "replaces"), option.replaces, "value", system.filter_spellings(file.values)
        )
        yield from _validate_references((*path, "trained"), option.trained, "trait", traits)
        yield from _validate_references(
            (*path, "resources"), option.resources, "resource", growth_targets
        )


def _validate_reference(
    path: KeyPath, spelling: str | None, noun: str, spellings: Mapping[str, str]
) -> Iterator[ValidationProblem]:
    if spelling is not None and normalize_name(spelling) not in spellings:
        yield ValidationProblem(path, format_unknown_name(noun, spelling, spellings))


def _validate_references(
    path: KeyPath, names: Iterable[str], noun: str, spellings: Mapping[str, str]
) -> Iterator[ValidationProblem]:
    seen_names = set()
    for spelling in names:
        name = spellings.get(normalize_name(spelling))
        if name is None:
            yield from _validate_reference((*path, spelling), spelling, noun, spellings)
        elif name in seen_names:
            yield ValidationProblem((*path, spelling), f"{name} is here twice. Keep one.")
        seen_names.add(name)
