"""Validate a system file's check rules."""

from collections.abc import Iterator

from rules import dice
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.game_system import predicates
from rules.game_system.check_schema import CheckRule, NamedCheckRule
from rules.game_system.field_types import KeyPath
from rules.game_system.lookup import LookupTable
from rules.game_system.named_checks import (
    collect_rule_names,
    get_attack_rule,
    iter_check_rules,
    list_additional_checks,
    needs_subject,
)
from rules.game_system.reserved_names import DIFFICULTY_VARIABLE, VALUE_VARIABLE
from rules.game_system.system import GameSystem
from rules.validation.problems import ValidationProblem, format_unknown_name
from rules.validation.range_analysis import require_evaluable_formula

MAX_ADDITIONAL_CHECKS = 100


def find_check_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    for path, rule in iter_check_rules(system):
        yield from _find_roll_problems(system, path, rule)
        yield from _find_outcome_problems(system, path, rule)
        yield from _find_degree_problems(path, rule)
        yield from _find_case_problems(system, path, rule)
    yield from _find_subject_problems(system)
    yield from _find_check_name_conflicts(system)


def _find_roll_problems(
    system: GameSystem, path: KeyPath, rule: CheckRule
) -> Iterator[ValidationProblem]:
    for key in ("roll", "empty_pool"):
        formula = rule.roll_formulas.get(key)
        if formula and not dice.has_dice(system.parse_formula(formula)):
            advice = "This has no dice in it. Add some, as in 2d6 + value."
            yield ValidationProblem((*path, key), advice)
    names = collect_rule_names(system, rule)
    if not isinstance(rule, NamedCheckRule) and not names - {DIFFICULTY_VARIABLE}:
        yield ValidationProblem(
            (*path, "roll"),
            f'The stat plays no part in this check. Add it, as in "2d6 + {VALUE_VARIABLE}", or'
            f' to roll under it write target = "{VALUE_VARIABLE}".',
        )
    target_names = dice.collect_names(system.parse_formula(rule.target))
    if VALUE_VARIABLE in target_names and "roll" not in rule.model_fields_set:
        yield ValidationProblem(
            (*path, "target"),
            f"The usual roll adds {VALUE_VARIABLE} too, which cancels this. Add the dice:"
            ' roll = "1d20".',
        )
    if rule.bonus_to == "value" and VALUE_VARIABLE not in names:
        advice = f'This check has no {VALUE_VARIABLE}. Write "total" or "target".'
        yield ValidationProblem((*path, "bonus_to"), advice)


def _find_case_problems(
    system: GameSystem, path: KeyPath, rule: CheckRule
) -> Iterator[ValidationProblem]:
    for predicate, formula in rule.cases.items():
        try:
            for operand in predicates.parse_predicate(system, predicate).operands:
                if dice.has_dice(operand):
                    raise UserError("A case is chosen before the roll, so compare no dice.")
                require_evaluable_formula(operand, is_mandatory_roll=False)
            if not dice.has_dice(system.parse_formula(formula)):
                raise UserError("This has no dice in it. Add some, as in 2d6 + value.")
        except UserError as error:
            yield ValidationProblem((*path, "cases", predicate), str(error))


def _find_outcome_problems(
    system: GameSystem, path: KeyPath, rule: CheckRule
) -> Iterator[ValidationProblem]:
    try:
        LookupTable(rule.outcomes)
    except UserError as error:
        yield ValidationProblem((*path, "outcomes"), str(error))
    for subpath, text in [*rule.predicates, *[(("total",), rule.total)] * bool(rule.total)]:
        try:
            for operand in (
                [predicates.parse_roll_formula(system, text)]
                if subpath == ("total",)
                else predicates.parse_predicate(system, text, reads_roll=True).operands
            ):
                if dice.has_dice(operand):
                    raise UserError("This reads the dice already rolled, so it can't roll more.")
                require_evaluable_formula(operand, is_mandatory_roll=False)
        except UserError as error:
            yield ValidationProblem((*path, *subpath), str(error))


def _find_degree_problems(path: KeyPath, rule: CheckRule) -> Iterator[ValidationProblem]:
    for name, degree in list(rule.degrees.items())[:-1]:
        if not degree.when:
            advice = "This matches every roll, so it must come last. Move it, or give it a “when”."
            yield ValidationProblem((*path, "degrees", name), advice)
    for key in ("step_up", "step_down"):
        if getattr(rule, key) and len(rule.degrees) < 2:
            advice = "There is nothing to step between. Add degrees, from best to worst."
            yield ValidationProblem((*path, key), advice)


def _get_checkable_spellings(system: GameSystem) -> dict[str, str]:
    file = system.file
    resources = {name: resource for name, resource in file.resources.items() if resource.checkable}
    return system.filter_spellings(file.stats, file.traits, resources)


def _find_subject_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    file = system.file
    spellings = _get_checkable_spellings(system) | index_spellings(system.groups)
    rule_name_by_subject: dict[str, str] = {}
    for name, rule in file.checks.items():
        for key in ("used_for", "also_for"):
            for spelling in getattr(rule, key):
                if normalize_name(spelling) not in spellings:
                    message = format_unknown_name("stat, trait or group", spelling, spellings)
                    yield ValidationProblem(("checks", name, key), message)
        for subject in system.expand_names(rule.used_for):
            if (other_name := rule_name_by_subject.setdefault(subject, name)) != name:
                advice = f"{subject} already uses {other_name}. For both, move one to also_for."
                yield ValidationProblem(("checks", name, "used_for"), advice)
        is_used = rule.used_for or rule.also_for or rule is get_attack_rule(system)
        if not is_used and needs_subject(system, rule):
            yield ValidationProblem(
                ("checks", name),
                "Nothing uses this rule. List its stats or traits, as in used_for ="
                f' ["{next(iter(file.stats))}"].',
            )


def _find_check_name_conflicts(system: GameSystem) -> Iterator[ValidationProblem]:
    file, checks = system.file, list_additional_checks(system)
    if len(checks) > MAX_ADDITIONAL_CHECKS:
        advice = f"These add {len(checks)} checks, and the limit is {MAX_ADDITIONAL_CHECKS}."
        yield ValidationProblem(("checks",), f"{advice} List fewer in also_for.")
    seen_names = set(_get_checkable_spellings(system))
    for check in checks:
        if normalize_name(check.name) in seen_names:
            rule_name = next(name for name, rule in file.checks.items() if rule is check.rule)
            advice = (
                f"There is already a check called “{check.name}”. Rename this, or add used_for."
            )
            yield ValidationProblem(("checks", rule_name), advice)
        seen_names.add(normalize_name(check.name))
