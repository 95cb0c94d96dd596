"""Detect parts of a system file that are well formed but unplayable."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from rules import dice
from rules.common.errors import UserError
from rules.game_system.field_types import KeyPath
from rules.game_system.lookup import LookupTable
from rules.game_system.methods import AnyMethod
from rules.game_system.methods.distribution import compute_total_distribution
from rules.game_system.schema import Growth, Option
from rules.game_system.system import GameSystem
from rules.validation.creation_rules import MAX_PICK_CHOICES
from rules.validation.names import iter_options
from rules.validation.problems import ValidationProblem
from rules.validation.range_analysis import compute_max_dice_count, require_evaluable_formula

MAX_TERMS_PER_SHEET = 2000
"""Maximum bonuses and gains at the highest level. A term with dice counts once per die."""
MAX_PICKS_PER_SHEET = 300
MAX_SETTABLE_VALUES = 5
"""The number of fields that fit in one modal."""


def find_playability_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file, constraints = system.file, system.score_constraints
    if (
        constraints.min is not None
        and constraints.max is not None
        and constraints.min > constraints.max
    ):
        yield ValidationProblem(
            ("scores", "min"), f"This is above the highest score, {constraints.max}. Lower it."
        )
        return
    for key, method in file.methods.items():
        try:
            validate_method(system, method)
        except UserError as error:
            yield ValidationProblem(("methods", key), str(error))
    for name, rows in file.lookups.items():
        yield from _find_lookup_problems(("lookups", name), rows)
    for name, points in file.points.items():
        if points.spend_on == "traits" and not file.traits:
            yield ValidationProblem(
                ("points", name), "There are no traits to spend these on. Add [traits]."
            )
    settable_names = [name for name, value in file.values.items() if value.settable]
    for name in settable_names[MAX_SETTABLE_VALUES:]:
        advice = f"At most {MAX_SETTABLE_VALUES} values can be settable. Remove this."
        yield ValidationProblem(("values", name, "settable"), advice)
    yield from _find_level_problems(system)
    pick_count = len(file.creation.picks) + _sum_largest_selection(system, _count_option_picks)
    if pick_count > MAX_PICKS_PER_SHEET:
        yield ValidationProblem(
            ("details",),
            f"A sheet could have {pick_count:,} picks, and the limit is {MAX_PICKS_PER_SHEET}."
            " Give fewer.",
        )


def validate_method(system: GameSystem, method: AnyMethod) -> None:
    """Raise `UserError` if `method` cannot be completed in `system` or its odds are too costly."""
    method.validate_constraints(system.score_constraints)
    if formulas := method.get_formulas(system.score_constraints):
        for formula in set(formulas):
            require_evaluable_formula(dice.parse_formula(formula), is_mandatory_roll=True)
        compute_total_distribution(formulas)


def _find_lookup_problems(path: KeyPath, rows: Mapping[str, object]) -> Iterator[ValidationProblem]:
    try:
        LookupTable(rows)
    except UserError as error:
        yield ValidationProblem(path, str(error))


def _find_level_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file, max_level = system.file, system.max_level
    advice = "Raise max under [levels]" if file.levels else "Add a [levels] heading"
    growths: list[tuple[KeyPath, Growth]] = [
        ((heading, name), growth)
        for heading in ("resources", "points")
        for name, growth in getattr(file, heading).items()
    ]
    max_term_count = sum(_count_growth_terms(system, growth) for _, growth in growths)
    for path, option in iter_options(file):
        growths += [
            ((*path, "resources", name), growth) for name, growth in option.resources.items()
        ]
        if (level := max(option.at_level, default=1)) > max_level:
            yield ValidationProblem(
                (*path, "at_level", str(level)), f"No one reaches this level. {advice}."
            )
    for path, growth in growths:
        if growth.per_level and max_level == 1:
            yield ValidationProblem(
                (*path, "per_level"), f"No one gains a level. {advice}, or remove this."
            )
    max_term_count += _sum_largest_selection(system, partial(_count_option_terms, system))
    if max_term_count > MAX_TERMS_PER_SHEET:
        yield ValidationProblem(
            ("levels",),
            f"By level {max_level} a sheet could have {max_term_count:,} bonuses, gains and dice,"
            f" and the limit is {MAX_TERMS_PER_SHEET:,}. Set a lower max here, or give fewer.",
        )


def _sum_largest_selection(system: GameSystem, measure_option: Callable[[Option], int]) -> int:
    """Return the largest sum of `measure_option` over options that one sheet can combine."""
    total = 0
    for label, detail in system.file.details.items():
        options = filter(None, (*detail.options.values(), detail.other_option))
        counts = sorted(map(measure_option, options), reverse=True)
        total += sum(counts[: system.max_level if label == system.multiclass_label else 1])
    return total


def _count_option_picks(option: Option) -> int:
    return sum(
        1 + sum(map(_count_option_picks, pick.options.values())) for pick in option.picks.values()
    )


def _count_option_terms(system: GameSystem, option: Option) -> int:
    formulas = [
        formula
        for bonuses in (option.bonuses, *option.at_level.values())
        for formula in bonuses.values()
    ]
    return (
        sum(_count_formula_terms(system, formula) for formula in formulas)
        + sum(
            _count_option_terms(system, picked_option)
            for pick in option.picks.values()
            for picked_option in pick.options.values()
        )
        + sum(pick.fixed_count or MAX_PICK_CHOICES for pick in option.picks.values())
        + sum(_count_growth_terms(system, growth) for growth in option.resources.values())
    )


def _count_growth_terms(system: GameSystem, growth: Growth) -> int:
    gain_count = _count_formula_terms(system, growth.per_level) * (system.max_level - 1)
    return _count_formula_terms(system, growth.start) + gain_count


def _count_formula_terms(system: GameSystem, formula: str) -> int:
    return max(1, compute_max_dice_count(system.parse_formula(formula))) if formula else 0
