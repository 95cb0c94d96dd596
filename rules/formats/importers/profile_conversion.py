"""Convert the names in a `CharacterRecord` to the options, picks and details of `fifth`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import replace
from textwrap import shorten

from rules.common.text import normalize_name
from rules.formats.importers.record import CharacterRecord, ClassRecord, Progression
from rules.game_system.reserved_names import OTHER_OPTION
from rules.game_system.system import GameSystem
from rules.sheet.model import Profile
from rules.sheet.option_levels import assign_option_levels
from rules.sheet.questions import MAX_LONG_TEXT_LENGTH, MAX_NAME_LENGTH, MAX_SHORT_TEXT_LENGTH
from rules.sheet.selections import iter_selection_picks, iter_selections

_CLASS_LABEL = "Class"
_DEFAULT_HIT_DIE = 8
_CASTER_OPTIONS = frozendict(
    {
        Progression.FULL: "Full caster",
        Progression.HALF: "Half caster",
        Progression.HALF_ROUNDED_UP: "Half caster",
    }
)
_BOOKKEEPING_FEATURE_PATTERN = re.compile(
    r"(?i).*ability score.*|increase .* scores?\b.*|core \w+ traits|\w+ subclass|hit points"
    r"|activate .*|proficiencies|equipment|languages|age|alignment|size|speed|creature type"
    r"|strength|dexterity|constitution|intelligence|wisdom|charisma"
)


def split_words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", normalize_name(name).replace("'", "")))


def get_class_option(system: GameSystem, entry: ClassRecord) -> str:
    """Return the listed class that `entry` names, as in "Eldritch Knight Fighter", or Other."""
    options = system.file.details[_CLASS_LABEL].options
    return next(
        (name for name in options if split_words(name) <= split_words(entry.name)), OTHER_OPTION
    )


def build_profile(system: GameSystem, record: CharacterRecord) -> Profile:
    details, other_names = {}, dict[str, str]()
    for label, text in record.details.items():
        options = system.file.details[label].options
        option = next((name for name in options if split_words(name) == split_words(text)), None)
        if text and options:
            details[label] = option or OTHER_OPTION
            other_names |= {} if option else {label: text}
        elif text:
            details[label] = shorten(text, MAX_SHORT_TEXT_LENGTH, placeholder="…")
    if "Race" not in details:
        details["Race"], other_names["Race"] = OTHER_OPTION, "Not given"
    levels, classes = Counter[str](), {}
    for entry in record.classes:
        option = get_class_option(system, entry)
        levels[option] += entry.level
        classes[option] = entry
    unlisted_names = [
        entry.name for entry in record.classes if get_class_option(system, entry) == OTHER_OPTION
    ]
    if unlisted_names:
        other_names[_CLASS_LABEL] = " / ".join(unlisted_names)[:MAX_NAME_LENGTH].strip()
    record.add_note(
        "Not in the SRD, so kept by name with its numbers",
        (
            other_names.get(label, "")
            for label in ("Race", _CLASS_LABEL)
            if other_names.get(label) != "Not given"
        ),
    )
    if features := _format_features(record):
        details["Features"] = features
    profile = Profile(record.name, frozendict(details), frozendict(other_names))
    profile = assign_option_levels(system, profile, levels)
    return replace(profile, picks=frozendict(_iter_picks(system, record, profile, classes)))


def _iter_picks(
    system: GameSystem, record: CharacterRecord, profile: Profile, classes: dict[str, ClassRecord]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield the answers to the classes' picks among names. `fit_sheet` answers the others."""
    feature_names = {
        normalize_name(name.rpartition(": ")[2].partition(" (")[0]) for name in record.features
    }
    for selection in iter_selections(system, profile, record.level):
        is_class = selection.source in (_CLASS_LABEL, selection.name)
        if not (is_class and (entry := classes.get(selection.name))):
            continue
        for key, pick in iter_selection_picks(selection):
            choices = [*pick.names, *pick.options]
            match key.rpartition(": ")[2]:
                case "Subclass":
                    answers = _match_subclass(entry, choices)
                case "Hit die":
                    answers = [f"d{entry.hit_die}"]
                    if answers[0] not in choices:
                        answers = [f"d{_DEFAULT_HIT_DIE}"]
                        record.notes.append(f"{entry.name} has no usable hit die, so it gets a d8")
                case "Spellcasting":
                    caster = _CASTER_OPTIONS.get(entry.progression)
                    answers = [f"{caster}, {entry.casting_stat[:3].upper()}"]
                case _:
                    answers = [name for name in choices if normalize_name(name) in feature_names]
            if answers := [name for name in answers if name in choices][: pick.fixed_count]:
                yield key, tuple(answers)


def _match_subclass(entry: ClassRecord, choices: Iterable[str]) -> list[str]:
    words = split_words(f"{entry.name} {entry.subclass}")
    matches = [name for name in choices if split_words(name) <= words]
    return matches or [OTHER_OPTION] * bool(entry.subclass)


def _format_features(record: CharacterRecord) -> str:
    """Return the subclasses and the features' names, as many as the detail holds."""
    subclasses = [entry.subclass or entry.name * (" " in entry.name) for entry in record.classes]
    names = [
        name
        for name in dict.fromkeys((*subclasses, *record.features))
        if name and not _BOOKKEEPING_FEATURE_PATTERN.fullmatch(name)
    ]
    length = 0
    for index, name in enumerate(names):
        length += len(name) + len(", ")
        if length > MAX_LONG_TEXT_LENGTH:
            record.add_note("Features that don't fit on the sheet", names[index:])
            return ", ".join(names[:index])
    return ", ".join(names)
