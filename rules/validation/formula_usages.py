"""List each formula in a system file, with what it may contain and what depends on it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rules.common.text import normalize_name
from rules.game_system.field_types import KeyPath
from rules.game_system.named_checks import iter_check_rules
from rules.game_system.reserved_names import (
    CURRENT_PREFIX,
    DIFFICULTY_VARIABLE,
    RECOVER_ALL,
    RECOVER_PER_LEVEL,
    SCORE_VARIABLE,
    VALUE_VARIABLE,
)
from rules.game_system.schema import Growth
from rules.game_system.system import GameSystem
from rules.validation.actions import iter_action_formulas
from rules.validation.conditions import iter_condition_formulas
from rules.validation.creation_rules import iter_picks, iter_rank_grants
from rules.validation.entries import iter_entry_formulas
from rules.validation.names import iter_options

CHECK_VARIABLES = frozenset((VALUE_VARIABLE, SCORE_VARIABLE, DIFFICULTY_VARIABLE))


@dataclass(frozen=True, slots=True)
class FormulaContext:
    allows_dice: bool = False
    is_mandatory_roll: bool = False
    extra_variables: frozenset[str] = frozenset()
    has_sheet: bool = True
    allows_dice_values: bool = False


_MODIFIER_CONTEXT = FormulaContext(extra_variables=frozenset((SCORE_VARIABLE,)), has_sheet=False)
_DERIVED_CONTEXT = FormulaContext()
_ONE_TIME_ROLL_CONTEXT = FormulaContext(allows_dice=True, is_mandatory_roll=True)
_DICE_CONTEXT = FormulaContext(allows_dice=True)
_REST_CONTEXT = FormulaContext(allows_dice=True, allows_dice_values=True)
_CHECK_CONTEXT = FormulaContext(allows_dice=True, extra_variables=CHECK_VARIABLES)
_TARGET_CONTEXT = FormulaContext(extra_variables=CHECK_VARIABLES)


class FormulaUsage(NamedTuple):
    path: KeyPath
    formula: str
    context: FormulaContext
    dependents: tuple[str, ...] = ()
    """The names of the sheet values that this formula contributes to."""


def iter_formula_usages(system: GameSystem) -> Iterator[FormulaUsage]:
    yield from (usage for usage in _iter_sheet_usages(system) if usage.formula)
    yield from _iter_option_usages(system)
    yield from _iter_training_usages(system)
    for path, formula, dependents in iter_entry_formulas(system):
        if formula:
            yield FormulaUsage(path, formula, _DERIVED_CONTEXT, dependents)
    for path, formula, values in iter_condition_formulas(system):
        yield FormulaUsage(path, formula, _DERIVED_CONTEXT if values else _DICE_CONTEXT, values)
    file = system.file
    if file.dying and file.dying.fatal_damage:
        yield FormulaUsage(("dying", "fatal_damage"), file.dying.fatal_damage, _DERIVED_CONTEXT)
    for path, formula, allows_dice in iter_action_formulas(system):
        if formula:
            yield FormulaUsage(path, formula, _REST_CONTEXT if allows_dice else _DERIVED_CONTEXT)
    for path, rule in iter_check_rules(system):
        yield FormulaUsage((*path, "target"), rule.target, _TARGET_CONTEXT)
        for key, formula in rule.roll_formulas.items():
            subpath = ("cases", key) if key in rule.cases else (key,)
            yield FormulaUsage((*path, *subpath), formula, _CHECK_CONTEXT)
    if file.initiative.roll:
        yield FormulaUsage(("initiative", "roll"), file.initiative.roll, _CHECK_CONTEXT)
    yield from _iter_rest_usages(system)


def _iter_rest_usages(system: GameSystem) -> Iterator[FormulaUsage]:
    for name, rest in system.file.rests.items():
        for resource, recovery in rest.recover.items():
            if normalize_name(recovery) not in (RECOVER_ALL, RECOVER_PER_LEVEL):
                yield FormulaUsage(("rests", name, "recover", resource), recovery, _REST_CONTEXT)
        for group, amount in rest.recover_shared.items():
            yield FormulaUsage(("rests", name, "recover_shared", group), amount, _REST_CONTEXT)
        for cost, gains in rest.spend.items():
            for resource, amount in gains.items():
                yield FormulaUsage(("rests", name, "spend", cost, resource), amount, _REST_CONTEXT)
        for resource, amount in rest.reduce.items():
            yield FormulaUsage(("rests", name, "reduce", resource), amount, _REST_CONTEXT)


def _iter_sheet_usages(system: GameSystem) -> Iterator[FormulaUsage]:
    file = system.file
    yield FormulaUsage(("scores", "modifier"), file.scores.modifier, _MODIFIER_CONTEXT)
    yield FormulaUsage(
        ("scores", "trained"), file.scores.trained, _DERIVED_CONTEXT, _list_trainable_traits(system)
    )
    for heading in ("traits", "resources"):
        for name, entry in getattr(file, heading).items():
            yield FormulaUsage((heading, name, "formula"), entry.formula, _DERIVED_CONTEXT, (name,))
    yield from _iter_value_usages(system)
    for name, resource in file.resources.items():
        yield FormulaUsage(
            ("resources", name, "initial"),
            resource.initial,
            _ONE_TIME_ROLL_CONTEXT,
            (CURRENT_PREFIX + name,),
        )
    for heading in ("resources", "points"):
        for name, growth in getattr(file, heading).items():
            yield from _iter_growth_usages((heading, name), growth, name)


def _iter_value_usages(system: GameSystem) -> Iterator[FormulaUsage]:
    for name, value in system.file.values.items():
        is_dice = name in system.dice_values and not value.lookup
        context = _DICE_CONTEXT if is_dice else _DERIVED_CONTEXT
        yield FormulaUsage(("values", name, "formula"), value.formula, context, (name,))
        for predicate, formula in value.cases.items():
            yield FormulaUsage(("values", name, "cases", predicate), formula, context, (name,))
    for name, rows in system.file.lookups.items():
        for row, result in rows.items():
            if isinstance(result, str):
                yield FormulaUsage(("lookups", name, row), result, _DICE_CONTEXT)


def _iter_option_usages(system: GameSystem) -> Iterator[FormulaUsage]:
    for path, option in iter_options(system.file):
        level_bonuses = {
            ("at_level", str(level)): bonuses for level, bonuses in option.at_level.items()
        }
        for subpath, bonuses in [(("bonuses",), option.bonuses), *level_bonuses.items()]:
            for name, formula in bonuses.items():
                yield FormulaUsage(
                    (*path, *subpath, name),
                    formula,
                    _ONE_TIME_ROLL_CONTEXT,
                    (system.resolve_name(name),),
                )
        for name, formula in option.replaces.items():
            yield FormulaUsage(
                (*path, "replaces", name), formula, _DERIVED_CONTEXT, (system.resolve_name(name),)
            )
        for name, growth in option.resources.items():
            yield from _iter_growth_usages(
                (*path, "resources", name), growth, system.resolve_name(name)
            )


def _iter_growth_usages(path: KeyPath, growth: Growth, name: str) -> Iterator[FormulaUsage]:
    for key, formula in (("start", growth.start), ("per_level", growth.per_level)):
        if formula:
            yield FormulaUsage((*path, key), formula, _ONE_TIME_ROLL_CONTEXT, (name,))


def _iter_training_usages(system: GameSystem) -> Iterator[FormulaUsage]:
    file = system.file
    names_by_rank: defaultdict[str, list[str]] = defaultdict(list)
    for _, rank, names in iter_rank_grants(file):
        names_by_rank[normalize_name(rank)] += names
    for rank, formula in file.ranks.items():
        traits = system.expand_names(names_by_rank[normalize_name(rank)])
        yield FormulaUsage(("ranks", rank), formula, _DERIVED_CONTEXT, tuple(traits))
    for path, pick in iter_picks(file):
        yield FormulaUsage((*path, "count"), pick.count, _DERIVED_CONTEXT)
    for name, points in file.points.items():
        for key, formula in (("max_each", points.max_each), ("max_value", points.max_value)):
            if formula:
                yield FormulaUsage(("points", name, key), formula, _DERIVED_CONTEXT)


def _list_trainable_traits(system: GameSystem) -> tuple[str, ...]:
    names = [name for _, option in iter_options(system.file) for name in option.trained]
    names += [
        name for _, pick in iter_picks(system.file) if pick.gives_training for name in pick.among
    ]
    return tuple(system.expand_names(names))
