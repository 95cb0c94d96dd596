"""Validate picks, ranks and the requirements of options."""

from collections.abc import Iterator, Mapping, Sequence

from rules import dice
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.game_system.field_types import KeyPath
from rules.game_system.predicates import parse_predicate
from rules.game_system.reserved_names import (
    BONUSES_LABEL,
    DIFFICULTY_VARIABLE,
    NAME_LABEL,
    OTHER_NAME_SUFFIX,
    SCORE_VARIABLE,
    VALUE_VARIABLE,
)
from rules.game_system.schema import Detail, Pick, SystemFile
from rules.game_system.system import GameSystem
from rules.validation.names import iter_options
from rules.validation.problems import ValidationProblem, format_unknown_name
from rules.validation.range_analysis import require_evaluable_formula

MAX_PICK_CHOICES = 25


def iter_picks(file: SystemFile) -> Iterator[tuple[KeyPath, Pick]]:
    yield from ((("creation", "picks", name), pick) for name, pick in file.creation.picks.items())
    for path, option in iter_options(file):
        yield from (((*path, "picks", name), pick) for name, pick in option.picks.items())


def iter_rank_grants(file: SystemFile) -> Iterator[tuple[KeyPath, str, Sequence[str]]]:
    """Yield the key path, the rank and the trait or group names of each use of a rank."""
    for path, option in iter_options(file):
        yield from (((*path, "ranks", rank), rank, names) for rank, names in option.ranks.items())
        for level, ranks in option.ranks_at_level.items():
            for rank, names in ranks.items():
                yield (*path, "ranks_at_level", str(level), rank), rank, names
    for path, pick in iter_picks(file):
        if pick.rank:
            yield (*path, "rank"), pick.rank, pick.among


def find_creation_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file = system.file
    for path, pick in iter_picks(file):
        yield from _find_pick_problems(system, path, pick)
    for name in file.creation.picks:
        labels = index_spellings((NAME_LABEL, BONUSES_LABEL, *file.details))
        if normalize_name(name.removesuffix(OTHER_NAME_SUFFIX)) in labels or ":" in name:
            advice = "Give this a name that no detail has, with no colon in it."
            yield ValidationProblem(("creation", "picks", name), advice)
    ranks = index_spellings(file.ranks)
    for path, rank, names in iter_rank_grants(file):
        if normalize_name(rank) not in ranks:
            yield ValidationProblem(path, format_unknown_name("rank", rank, ranks))
        yield from find_unknown_names(system, path, names)
        if non_traits := set(system.expand_names(names)) - file.traits.keys():
            advice = f"Only a trait can have a rank, and {min(non_traits)} isn't one. Remove it."
            yield ValidationProblem(path, advice)
    for label, detail in file.details.items():
        yield from _find_requirement_problems(system, label, detail)


def find_unknown_names(
    system: GameSystem, path: KeyPath, names: Sequence[str]
) -> Iterator[ValidationProblem]:
    for spelling in names:
        if not system.expand_name(spelling):
            spellings: Mapping[str, str] = system.spellings | index_spellings(system.groups)
            yield ValidationProblem(path, format_unknown_name("name or group", spelling, spellings))


def _find_pick_problems(
    system: GameSystem, path: KeyPath, pick: Pick
) -> Iterator[ValidationProblem]:
    if sum(map(bool, (pick.among, pick.names, pick.options))) != 1:
        advice = (
            "Give either “among”, for stats and traits, or “names”, for plain words, or “options”."
        )
        yield ValidationProblem(path, advice)
        return
    if sum((not pick.among, pick.bonus is not None, bool(pick.rank))) > 1:
        yield ValidationProblem(path, "Keep only one of “names”, “bonus” and “rank”.")
    if pick.only_trained and (not pick.among or pick.gives_training):
        yield ValidationProblem(
            (*path, "only_trained"), "This needs a “rank” or a “bonus” to give."
        )
    if pick.level > system.max_level:
        advice = "No one reaches this level. Raise max under [levels]."
        yield ValidationProblem((*path, "level"), advice)
    list_path = (*path, "among" if pick.among else "names" if pick.names else "options")
    if problems := list(find_unknown_names(system, list_path, pick.among)):
        yield problems[0]
        return
    choices = set(index_spellings(pick.names or pick.options) or system.expand_names(pick.among))
    min_count = 1 if pick.fixed_count is None else pick.fixed_count
    if min_count < 1:
        yield ValidationProblem((*path, "count"), "This must be 1 or more.")
    elif not min_count <= len(choices) <= MAX_PICK_CHOICES:
        yield ValidationProblem(
            list_path,
            f"This offers {len(choices)} to choose from. Offer {min_count} to {MAX_PICK_CHOICES}.",
        )
    if pick.gives_training and (non_traits := choices - system.file.traits.keys()):
        advice = f"Only a trait can be trained, and {min(non_traits)} isn't one. Add bonus = 1."
        yield ValidationProblem(list_path, advice)


def _find_requirement_problems(
    system: GameSystem, label: str, detail: Detail
) -> Iterator[ValidationProblem]:
    requirements = {
        name: option.requires for name, option in detail.options.items() if option.requires
    }
    for name, text in requirements.items():
        try:
            _validate_requirement(system, detail, text)
        except UserError as error:
            yield ValidationProblem(("details", label, "options", name, "requires"), str(error))
    is_unavoidable = detail.required and not detail.other
    if is_unavoidable and requirements and len(requirements) == len(detail.options):
        yield ValidationProblem(
            ("details", label, "required"),
            "A character could qualify for no option. Add one with no “requires”, or other = true.",
        )


def _validate_requirement(system: GameSystem, detail: Detail, text: str) -> None:
    if detail.ask == "first" or detail.random:
        raise UserError(
            'Only a choice made after the scores can require them. Write ask = "card" for this'
            " detail, with no “random”."
        )
    validate_sheet_predicate(system, text)


def validate_sheet_predicate(system: GameSystem, text: str) -> None:
    operands = parse_predicate(system, text).operands
    names = set().union(*map(dice.collect_names, operands))
    has_check_variables = names & {VALUE_VARIABLE, SCORE_VARIABLE, DIFFICULTY_VARIABLE}
    if not names or has_check_variables or any(map(dice.has_dice, operands)):
        stat = system.score_constraints.stats[0]
        raise UserError(f"Compare the character's own numbers, with no dice, as in {stat} >= 13.")
    for operand in operands:
        require_evaluable_formula(operand, is_mandatory_roll=False)
