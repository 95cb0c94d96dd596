"""Validate multiclassing, the effects of "Other", and the conditions for displaying values."""

from collections.abc import Iterator

from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.game_system.field_types import KeyPath
from rules.game_system.system import GameSystem
from rules.validation.creation_rules import iter_picks, validate_sheet_predicate
from rules.validation.names import iter_options
from rules.validation.problems import ValidationProblem

_DETAIL_OPTION_PATH_LENGTH = 4


def find_multiclass_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    yield from _find_detail_problems(system)
    yield from _find_option_problems(system)
    for path, pick in iter_picks(system.file):
        if pick.multiclass_count is not None and path[:2] != ("details", system.multiclass_label):
            advice = "Write multiclass = true for this option's detail, or remove this."
            yield ValidationProblem((*path, "multiclass_count"), advice)
        if pick.options and path[0] == "creation":
            advice = "Only an option's pick can have options. Make this a detail of its own."
            yield ValidationProblem((*path, "options"), advice)
    for name, value in system.file.values.items():
        yield from _find_predicate_problems(system, ("values", name, "show_when"), value.show_when)


def _find_detail_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    for label, detail in system.file.details.items():
        path = ("details", label)
        if detail.other_option and not detail.other:
            advice = "No one can answer “Other”. Write other = true for this detail."
            yield ValidationProblem((*path, "other_option"), advice)
        if detail.multiclass and label != system.multiclass_label:
            advice = f"Only one detail can divide the levels, and {system.multiclass_label} does."
            yield ValidationProblem((*path, "multiclass"), advice + " Remove this.")
        elif detail.multiclass and (len(detail.options) < 2 or system.max_level == 1):
            advice = "This needs two or more options, and a [levels] heading. Add them."
            yield ValidationProblem((*path, "multiclass"), advice)


def _find_option_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    labels = set(map(normalize_name, system.file.details))
    for path, option in iter_options(system.file):
        is_multiclass = path[1] == system.multiclass_label
        is_picked = len(path) > _DETAIL_OPTION_PATH_LENGTH
        is_listed = not is_picked and path[2] == "options"
        # The name of such an option prefixes the keys of its picks, as a detail's label does.
        if (is_multiclass or is_picked) and normalize_name(path[-1]) in labels:
            yield ValidationProblem(path, "A detail has this name. Rename one of them.")
        for key in ("kit", "requires", "multiclass_requires"):
            if getattr(option, key) and not is_listed:
                advice = "Only an option that a detail lists can have this. Remove it."
                yield ValidationProblem((*path, key), advice)
        requirement_path = (*path, "multiclass_requires")
        if option.multiclass_requires and not is_multiclass:
            advice = "Write multiclass = true for this option's detail, or remove this."
            yield ValidationProblem(requirement_path, advice)
        yield from _find_predicate_problems(system, requirement_path, option.multiclass_requires)


def _find_predicate_problems(
    system: GameSystem, path: KeyPath, text: str
) -> Iterator[ValidationProblem]:
    try:
        if text:
            validate_sheet_predicate(system, text)
    except UserError as error:
        yield ValidationProblem(path, str(error))
