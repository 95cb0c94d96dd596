"""Validate a system file's conditions, and its rules for dying and concentration."""

from collections.abc import Iterator

from rules import dice
from rules.common.errors import UserError
from rules.common.text import index_spellings, normalize_name
from rules.dice.nodes import Dice, walk_tree
from rules.game_system.check_schema import CheckRule
from rules.game_system.condition_schema import (
    ALL_CHECKS,
    ATTACKS,
    ATTACKS_AGAINST,
    DAMAGE_VARIABLE,
    Condition,
)
from rules.game_system.condition_subjects import expand_subject, is_keyword_subject
from rules.game_system.field_types import KeyPath
from rules.game_system.named_checks import (
    get_bonus_destination,
    get_default_rule,
    iter_check_rules,
    list_additional_checks,
    uses_difficulty,
)
from rules.game_system.reserved_names import DIFFICULTY_VARIABLE, SCORE_VARIABLE, VALUE_VARIABLE
from rules.game_system.system import GameSystem
from rules.validation.problems import ValidationProblem, format_unknown_name
from rules.validation.range_analysis import require_evaluable_formula


def iter_condition_formulas(
    system: GameSystem,
) -> Iterator[tuple[KeyPath, str, tuple[str, ...]]]:
    """Yield the path, text and dependent values of each bonus. Only a bonus to rolls has none."""
    for name, condition in system.file.conditions.items():
        for subject, formula in condition.bonuses.items():
            values = tuple(filter(system.file.values.__contains__, system.expand_name(subject)))
            yield ("conditions", name, "bonuses", subject), formula, values


def find_condition_problems(system: GameSystem) -> Iterator[ValidationProblem]:
    rules = _index_check_rules(system)
    for name, condition in system.file.conditions.items():
        path = ("conditions", name)
        yield from _find_subject_problems(system, rules, path, condition)
        for included_name in condition.includes:
            yield from _find_unknown_condition(system, (*path, "includes"), included_name)
    yield from _find_dying_problems(system, rules)
    yield from _find_concentration_problems(system, rules)


def _index_check_rules(system: GameSystem) -> dict[str, CheckRule]:
    file = system.file
    resources = [name for name, resource in file.resources.items() if resource.checkable]
    rules = {
        name: get_default_rule(system, name) for name in (*file.stats, *file.traits, *resources)
    }
    return rules | {check.name: check.rule for check in list_additional_checks(system)}


def _find_subject_problems(
    system: GameSystem, rules: dict[str, CheckRule], path: KeyPath, condition: Condition
) -> Iterator[ValidationProblem]:
    spellings = index_spellings((ALL_CHECKS, ATTACKS, ATTACKS_AGAINST, *system.groups, *rules))
    for key in ("advantage", "disadvantage", "fails", "critical", "bonuses"):
        for subject in getattr(condition, key):
            names = expand_subject(system, subject)
            is_value = key == "bonuses" and bool(names & system.file.values.keys())
            is_keyword = is_keyword_subject(subject)
            if key == "critical" and not (is_keyword and ATTACKS in normalize_name(subject)):
                advice = f"Only attacks can be listed here, as “{ATTACKS}” or “{ATTACKS_AGAINST}”."
                yield ValidationProblem((*path, key), advice)
            elif not (is_value or is_keyword or names & rules.keys()):
                message = format_unknown_name("check or group", subject, spellings)
                yield ValidationProblem((*path, key, subject), message)
            elif key == "bonuses" and not is_value:
                selected_rules = (
                    [rule for _, rule in iter_check_rules(system)]
                    if normalize_name(subject) == ALL_CHECKS
                    else [rules[name] for name in names & rules.keys()]
                )
                if advice := _find_bonus_restriction(
                    system, selected_rules, condition.bonuses[subject]
                ):
                    yield ValidationProblem((*path, key, subject), advice)


def _find_bonus_restriction(system: GameSystem, rules: list[CheckRule], formula: str) -> str:
    """Return the reason why one of `rules` cannot take the bonus `formula`, or ""."""
    for rule in rules:
        destination = get_bonus_destination(system, rule)
        if destination is None:
            return 'That check takes no bonus. Give it bonus_to = "total".'
        dice_free_exprs = [
            system.parse_formula(rule.target),
            *(
                node
                for node in walk_tree(system.parse_formula(rule.roll))
                if isinstance(node, Dice)
            ),
        ]
        needs_number = destination == "target" or (
            destination == "value"
            and any(VALUE_VARIABLE in dice.collect_names(expr) for expr in dice_free_exprs)
        )
        if needs_number and dice.has_dice(system.parse_formula(formula)):
            return "A bonus to that check can't have dice in it. Give a number."
    return ""


def _find_unknown_condition(
    system: GameSystem, path: KeyPath, name: str
) -> Iterator[ValidationProblem]:
    if system.conditions.find_entry(name) is None:
        spellings = system.conditions.spellings
        yield ValidationProblem(path, format_unknown_name("condition", name, spellings))


def _find_save_problems(
    system: GameSystem, rules: dict[str, CheckRule], path: KeyPath, name: str, difficulty: str = ""
) -> Iterator[ValidationProblem]:
    names = expand_subject(system, name) & rules.keys()
    if len(names) != 1 or normalize_name(name) in system.groups:
        yield ValidationProblem(path, format_unknown_name("check", name, index_spellings(rules)))
        return
    rule = rules[min(names)]
    has_difficulty = uses_difficulty(system, rule)
    if difficulty and not has_difficulty:
        yield ValidationProblem(path, "That check has no difficulty. Remove “difficulty” here.")
    elif has_difficulty and not difficulty and rule.difficulty is None:
        yield ValidationProblem(path, "That check needs a difficulty, such as difficulty = 10.")


def _find_dying_problems(
    system: GameSystem, rules: dict[str, CheckRule]
) -> Iterator[ValidationProblem]:
    if (dying := system.file.dying) is None:
        return
    if system.health_resource is None:
        yield ValidationProblem(("dying",), "This needs health. Add one under [resources].")
    if dying.condition:
        yield from _find_unknown_condition(system, ("dying", "condition"), dying.condition)
    if dying.check:
        yield from _find_save_problems(system, rules, ("dying", "check"), dying.check)


def _find_concentration_problems(
    system: GameSystem, rules: dict[str, CheckRule]
) -> Iterator[ValidationProblem]:
    if (concentration := system.file.concentration) is None:
        return
    formula = concentration.difficulty
    yield from _find_save_problems(
        system, rules, ("concentration", "check"), concentration.check, formula
    )
    if not formula:
        return
    try:
        expr = system.parse_damage_formula(formula)
        if dice.has_dice(expr) or dice.collect_names(expr) & {
            VALUE_VARIABLE,
            SCORE_VARIABLE,
            DIFFICULTY_VARIABLE,
        }:
            raise UserError(f"Use only numbers, names from the sheet and “{DAMAGE_VARIABLE}”.")
        require_evaluable_formula(expr, is_mandatory_roll=False)
    except UserError as error:
        yield ValidationProblem(("concentration", "difficulty"), str(error))
