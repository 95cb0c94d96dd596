"""Divide a character's levels among the options of the system's multiclass detail."""

from collections import Counter
from collections.abc import Mapping
from copy import replace

from rules.game_system.reserved_names import OTHER_OPTION
from rules.game_system.system import GameSystem
from rules.sheet.model import Profile


def list_level_options(system: GameSystem, profile: Profile, level: int) -> list[str]:
    """Return the option of each level from 1 to `level`. Empty if there is no first option."""
    name = profile.details.get(system.multiclass_label or "")
    if name is None:
        return []
    return [name := profile.level_options.get(number, name) for number in range(1, level + 1)]


def get_option_levels(system: GameSystem, profile: Profile, level: int) -> dict[str, int]:
    """Return the level count of each option, in the order in which they were first taken."""
    return dict(Counter(list_level_options(system, profile, level)))


def assign_option_levels(
    system: GameSystem, profile: Profile, option_levels: Mapping[str, int]
) -> Profile:
    """Return `profile` with consecutive levels in each option of `option_levels`, in order."""
    names = [name for name, count in option_levels.items() for _ in range(count)]
    level_options = frozendict(enumerate(names[1:], 2) if len(option_levels) > 1 else ())
    details = profile.details | {system.multiclass_label or "": names[0]}
    return replace(profile, details=details, level_options=level_options)


def filter_level_options(system: GameSystem, profile: Profile, level: int) -> Profile:
    """Return `profile` without the entries above `level`, or of options that `system` lacks."""
    entries = {
        number: name
        for number, name in profile.level_options.items()
        if 1 < number <= level and name in system.level_variables.values()
    }
    return replace(profile, level_options=frozendict(entries))


def format_option_levels(system: GameSystem, profile: Profile, level: int) -> str:
    """Format the levels as "Paladin 2, Sorcerer 3"."""
    other_name = profile.other_names.get(system.multiclass_label or "", OTHER_OPTION)
    return ", ".join(
        f"{other_name if name == OTHER_OPTION else name} {count}"
        for name, count in get_option_levels(system, profile, level).items()
    )
