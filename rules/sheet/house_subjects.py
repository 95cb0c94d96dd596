"""List the house values that affect a character's sheet."""

from collections.abc import Mapping

from rules.game_system.caching import cache_per_system
from rules.game_system.field_types import Section
from rules.game_system.house_values import iter_rule_sections
from rules.game_system.system import GameSystem
from rules.sheet.model import Profile
from rules.sheet.terms import iter_selected_options


def list_house_subjects(system: GameSystem, profile: Profile) -> list[str]:
    """Return a short label for each house value that applies to `profile`."""
    option_subjects = [
        f"{label.lower()} ({name})"
        for label, name, option in iter_selected_options(system, profile)
        if any(
            section.house
            for section in (option, *option.resources.values(), *option.picks.values())
        )
    ]
    return [*_list_common_subjects(system), *option_subjects]


@cache_per_system
def _list_common_subjects(system: GameSystem) -> tuple[str, ...]:
    file = system.file
    groups: dict[str, Mapping[str, Section]] = {"stats": file.stats, "some traits": file.traits}
    subjects = [subject.lower() for subject, section in iter_rule_sections(system) if section.house]
    subjects += [
        label for label, group in groups.items() if any(section.house for section in group.values())
    ]
    subjects += [
        name
        for group in (file.values, file.resources, file.points, file.details)
        for name, section in group.items()
        if section.house
    ]
    return tuple(dict.fromkeys(subjects))
