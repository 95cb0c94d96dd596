"""Validate the cases of values, the lookup tables that hold dice, and the targets of points."""

from collections.abc import Iterator

from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.game_system.field_types import KeyPath
from rules.game_system.system import GameSystem
from rules.validation.creation_rules import find_unknown_names, validate_sheet_predicate
from rules.validation.problems import ValidationProblem


def find_value_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    for name, value in system.file.values.items():
        for predicate in value.cases:
            try:
                validate_sheet_predicate(system, predicate)
            except UserError as error:
                yield ValidationProblem(("values", name, "cases", predicate), str(error))
    yield from _find_dice_lookup_problems(system)
    yield from _find_point_target_problems(system)


def _find_dice_lookup_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    dice_lookups = {
        normalize_name(name)
        for name, rows in system.file.lookups.items()
        if any(isinstance(result, str) for result in rows.values())
    }
    for path, lookup in _iter_numeric_lookups(system):
        if lookup and normalize_name(lookup) in dice_lookups:
            yield ValidationProblem(
                path,
                f'{lookup} has dice in its rows. Use it in a value with show = "dice", or make'
                " each row a whole number.",
            )


def _iter_numeric_lookups(system: GameSystem) -> Iterator[tuple[KeyPath, str | None]]:
    yield ("scores", "modifier_lookup"), system.file.scores.modifier_lookup
    for heading in ("traits", "values", "resources"):
        for name, entry in getattr(system.file, heading).items():
            if name not in system.dice_values:
                yield (heading, name, "lookup"), entry.lookup


def _find_point_target_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file = system.file
    for name, points in file.points.items():
        path = ("points", name, "among")
        yield from find_unknown_names(system, path, points.among)
        targets = file.stats if points.spend_on == "stats" else file.traits
        if invalid_names := set(system.expand_names(points.among)) - targets.keys():
            yield ValidationProblem(
                path,
                f"These points go on {points.spend_on}, and {min(invalid_names)} isn't one."
                " Remove it, or change “spend_on”.",
            )
        if points.only_trained and points.spend_on == "stats":
            yield ValidationProblem(
                ("points", name, "only_trained"), "Only a trait can be trained. Remove this."
            )
