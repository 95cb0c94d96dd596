"""The options that a character has selected, and the picks that they offer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rules.game_system.reserved_names import OTHER_OPTION
from rules.game_system.schema import Option, Pick
from rules.game_system.system import GameSystem
from rules.sheet.model import Profile
from rules.sheet.option_levels import list_level_options


class Selection(NamedTuple):
    source: str
    """The detail's label for its first option, and otherwise a prefix unique to the option."""
    name: str
    option: Option
    levels: Sequence[int]
    """The character level at which each level of the option was gained."""
    is_first: bool = True
    """False for a multiclass option that was taken after level 1."""


def iter_selections(system: GameSystem, profile: Profile, level: int) -> Iterator[Selection]:
    """Yield the selected options of details, each followed by those of its picks."""
    return iter(_list_selections(system, profile, level))


@lru_cache(256)
def _list_selections(system: GameSystem, profile: Profile, level: int) -> tuple[Selection, ...]:
    """Cached because evaluating and rendering one sheet reads its selections many times."""
    return tuple(_generate_selections(system, profile, level))


def _generate_selections(system: GameSystem, profile: Profile, level: int) -> Iterator[Selection]:
    for label, detail in system.file.details.items():
        first_name = profile.details.get(label, "")
        levels_by_name: dict[str, list[int]] = {}
        is_divided = detail.multiclass and profile.level_options
        names = list_level_options(system, profile, level) if is_divided else [first_name] * level
        for number, name in enumerate(names, 1):
            levels_by_name.setdefault(name, []).append(number)
        for name, levels in levels_by_name.items():
            if option := detail.find_option(name):
                is_first = name == first_name
                selection = Selection(label if is_first else name, name, option, levels, is_first)
                yield from _iter_with_picked_options(profile, selection)


def _iter_with_picked_options(profile: Profile, selection: Selection) -> Iterator[Selection]:
    yield selection
    for key, pick in iter_selection_picks(selection):
        for name in profile.picks.get(key, ()):
            if option := pick.options.get(name):
                picked = selection._replace(source=name, name=name, option=option)
                yield from _iter_with_picked_options(profile, picked)


def iter_selection_picks(selection: Selection) -> Iterator[tuple[str, Pick]]:
    """Yield each offered pick with its key in `Profile.picks`. Its level is a character level."""
    for name, pick in selection.option.picks.items():
        if pick.level > len(selection.levels):
            continue
        changes: dict[str, object] = {}
        if (character_level := selection.levels[pick.level - 1]) != pick.level:
            changes["level"] = character_level
        if not selection.is_first and pick.multiclass_count is not None:
            changes |= {"count": str(pick.multiclass_count), "optional": True}
        yield f"{selection.source}: {name}", pick.model_copy(update=changes) if changes else pick


def format_pick_title(profile: Profile, key: str) -> str:
    """Return the displayed name of the pick `key`, such as "Wizard skills" for "Class: Skills"."""
    source, separator, name = key.partition(": ")
    if not separator:
        return key
    option_name = profile.details.get(source, source)
    prefix = source if option_name == OTHER_OPTION else option_name
    if name.startswith("More "):
        prefix, name = f"More {prefix}", name.removeprefix("More ")
    return f"{prefix} {name.lower() if name == name.capitalize() else name}"
