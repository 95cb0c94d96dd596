"""Validate the names, dice and dependencies of every formula in a system file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from rules import dice
from rules.common.errors import UserError
from rules.dice.nodes import Dice, walk_tree
from rules.game_system.field_types import KeyPath
from rules.game_system.predicates import parse_predicate
from rules.game_system.reserved_names import (
    CURRENT_PREFIX,
    MODIFIER_SUFFIX,
    SCORE_VARIABLE,
)
from rules.game_system.system import GameSystem
from rules.validation.formula_usages import (
    CHECK_VARIABLES,
    FormulaContext,
    FormulaUsage,
    iter_formula_usages,
)
from rules.validation.problems import ValidationProblem
from rules.validation.range_analysis import require_evaluable_formula

MAX_DEPENDENCY_DEPTH = 15
"""With the limit on formula depth, this keeps sheet evaluation well below the recursion limit."""

_DICE_CONDITION_PATTERN = re.compile(r"(?<=[\d)%])(?:!+o?|[a-z]{1,2})[<>=]+", re.IGNORECASE)
_CONDITIONAL_PATTERN = re.compile(r"[<>=≤≥]|\bif\b", re.IGNORECASE)
_ROUND_PATTERN = re.compile(r"\bround(?:up|down)? ?\(", re.IGNORECASE)


def find_formula_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    for usage in iter_formula_usages(system):
        try:
            _validate_formula(system, _parse_formula(system, usage), usage.context)
        except UserError as error:
            yield ValidationProblem(usage.path, str(error))


def _parse_formula(system: GameSystem, usage: FormulaUsage) -> dice.Expr:
    """Parse `usage`. An error names the key to use where the parser would advise on a roll."""
    try:
        return system.parse_formula(usage.formula)
    except dice.DiceError:
        if _ROUND_PATTERN.search(usage.formula):
            raise UserError("Division rounds down. To round up, write ceil(X / 2).") from None
        if not _CONDITIONAL_PATTERN.search(_DICE_CONDITION_PATTERN.sub("", usage.formula)):
            raise
        stat = system.score_constraints.stats[0]
        advice = (
            'Give only the dice, with the comparison in passes = "at most" and target = "value".'
            " Other dice for some scores go in “cases”."
            if usage.path[0] in ("check", "checks")
            else f'Give a value cases, as in cases."{stat} > 12" = 9, and use that value.'
        )
        raise UserError(f"A formula can't compare, and has no “if”. {advice}") from None


def _validate_formula(system: GameSystem, expr: dice.Expr, context: FormulaContext) -> None:
    for name in sorted(dice.collect_names(expr) - context.extra_variables):
        if not context.has_sheet:
            raise UserError(
                f"A modifier comes from one score. Write “{SCORE_VARIABLE}” in place of “{name}”."
            )
        if name in CHECK_VARIABLES:
            raise UserError(f"“{name}” belongs in [check]. Here, name the stat or value itself.")
        stat = name.removesuffix(MODIFIER_SUFFIX)
        if stat != name and stat in system.file.stats and not system.has_modifiers:
            raise UserError(f"There is no “{name}” until you add a modifier under [scores].")
    for node in walk_tree(expr):
        # A count or a number of sides must be a number even where a value's dice can be rolled.
        if isinstance(node, Dice) or (node is expr and not context.allows_dice_values):
            system.require_numeric(dice.collect_names(node))
    if dice.has_dice(expr) and not context.allows_dice:
        raise UserError(
            "This is worked out afresh each time, so it can't roll dice. Dice that are rolled once"
            " go in “start”, “per_level”, “initial” or an option's bonuses. For a value that"
            ' holds dice, write show = "dice".'
        )
    require_evaluable_formula(expr, is_mandatory_roll=context.is_mandatory_roll)


def find_dependency_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    """Report dependency cycles and chains longer than `MAX_DEPENDENCY_DEPTH`.

    All options are analyzed together, so that no combination of choices can form either.
    """
    dependencies: defaultdict[str, dict[str, KeyPath]] = defaultdict(dict)
    for name, dependency, path in _iter_dependencies(system):
        dependencies[name].setdefault(dependency, path)
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(dependencies).static_order():
            depths[name] = 1 + max(
                (depths[dependency] for dependency in dependencies[name]), default=0
            )
            if depths[name] > MAX_DEPENDENCY_DEPTH:
                yield ValidationProblem(
                    dependencies[name][max(dependencies[name], key=depths.__getitem__)],
                    f"{name} ends a chain of more than {MAX_DEPENDENCY_DEPTH} numbers, each built"
                    " on the one before. Build it from the stats more directly.",
                )
                return
    except CycleError as error:
        cycle = error.args[1][::-1]
        path = max(
            (dependencies[dependent][dependency] for dependent, dependency in pairwise(cycle)),
            key=len,
        )
        displayed_names = (
            cycle if len(cycle) <= MAX_DEPENDENCY_DEPTH else [*cycle[:3], "…", cycle[-1]]
        )
        yield ValidationProblem(
            path, f"These go in a circle: {' needs '.join(displayed_names)}. Change one of them."
        )


def _iter_dependencies(system: GameSystem) -> Iterator[tuple[str, str, KeyPath]]:
    for stat in system.file.stats:
        yield stat + MODIFIER_SUFFIX, stat, ("stats", stat)
    case_dependencies = [
        (name, dependency, ("values", name, "cases", predicate))
        for name, value in system.file.values.items()
        for predicate in value.cases
        for operand in parse_predicate(system, predicate).operands
        for dependency in sorted(dice.collect_names(operand))
    ]
    used_names = {dependency for _, dependency, _ in case_dependencies} | {
        name
        for usage in iter_formula_usages(system)
        for name in dice.collect_names(system.parse_formula(usage.formula))
    }
    used_names &= set(system.current_spellings.values())
    for name in system.resource_rules:
        if CURRENT_PREFIX + name in used_names:
            yield (
                CURRENT_PREFIX + name,
                name,
                ("stats" if name in system.file.stats else "resources", name),
            )
    for name, trait in system.file.traits.items():
        if trait.stat and not trait.formula:
            yield name, system.resolve_name(trait.stat) + MODIFIER_SUFFIX, ("traits", name, "stat")
    yield from case_dependencies
    for usage in iter_formula_usages(system):
        for dependency in sorted(dice.collect_names(system.parse_formula(usage.formula))):
            yield from ((name, dependency, usage.path) for name in usage.dependents)
