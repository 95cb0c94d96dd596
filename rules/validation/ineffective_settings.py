"""Detect settings that are playable but would silently not have their intended effect."""

from collections.abc import Iterator

from rules.common.text import normalize_name
from rules.game_system.schema import DerivedValue, Resource
from rules.game_system.system import GameSystem
from rules.validation.problems import ValidationProblem


def find_ineffective_settings(system: GameSystem) -> Iterator[ValidationProblem]:
    file, scores = system.file, system.file.scores
    if scores.modifier and scores.modifier_lookup:
        yield ValidationProblem(
            ("scores", "modifier"),
            "The modifier comes from this formula or from modifier_lookup. Remove one of the two.",
        )
    entries: tuple[DerivedValue | Resource, ...] = (
        *file.traits.values(),
        *file.values.values(),
        *file.resources.values(),
    )
    used_lookups = {
        normalize_name(name)
        for name in (scores.modifier_lookup, *(entry.lookup for entry in entries))
        if name
    }
    for name in file.lookups:
        if normalize_name(name) not in used_lookups:
            yield ValidationProblem(
                ("lookups", name),
                f'Nothing uses this table. Write modifier_lookup = "{name}" under [scores], in'
                f' place of any modifier, or give a trait or value lookup = "{name}".',
            )
