"""House values: numbers that a system file chooses because its game does not define them."""

from collections.abc import Iterator

from rules.game_system.field_types import Section
from rules.game_system.system import GameSystem


def list_house_values(system: GameSystem) -> list[tuple[str, str]]:
    """Return the subject and the file's explanation of each house value."""
    option_sections = [
        (f"{label}: {name}", section)
        for label, detail in system.file.details.items()
        for name, option in detail.options.items()
        for section in (option, *option.resources.values(), *option.picks.values())
    ]
    sections = [
        *_iter_named_sections(system),
        *iter_rule_sections(system),
        *system.file.methods.items(),
        *option_sections,
    ]
    return [(subject, section.house) for subject, section in sections if section.house]


def _iter_named_sections(system: GameSystem) -> Iterator[tuple[str, Section]]:
    file = system.file
    for group in (file.stats, file.traits, file.values, file.resources, file.points, file.details):
        yield from group.items()


def iter_rule_sections(system: GameSystem) -> Iterator[tuple[str, Section]]:
    """Yield the display label and section of each system-wide rule."""
    file = system.file
    yield "The game", file
    yield "Modifiers" if system.has_modifiers else "Scores", file.scores
    yield "Creation", file.creation
    if file.levels:
        yield "Levels", file.levels
    yield "Checks", file.check
    yield from (("Checks", rule) for rule in file.checks.values())
    for rule in (file.check, *file.checks.values()):
        yield from (("Checks", degree) for degree in rule.degrees.values())
    yield from (("Creation", pick) for pick in file.creation.picks.values())
    yield from (("Random tables", table) for table in file.random.values())
    yield "Initiative", file.initiative
    yield from (("Rests", rest) for rest in file.rests.values())
