"""Warnings about check rules that are valid but probably not what the author intends."""

from contextlib import suppress

from rules import dice
from rules.checks.lookup import get_named_check, list_check_names
from rules.checks.resolution import prepare_check
from rules.common.errors import UserError
from rules.common.text import format_number
from rules.game_system.methods import AnyMethod
from rules.game_system.methods.array import ArrayMethod
from rules.game_system.methods.base import compute_score_bounds
from rules.game_system.methods.point_buy import PointBuyMethod
from rules.game_system.methods.roll import RollMethod
from rules.game_system.named_checks import iter_check_rules, uses_difficulty
from rules.game_system.system import GameSystem
from rules.rolls.model import CheckParameters
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Profile, Sheet
from rules.validation.key_locations import locate_keys
from rules.validation.problems import ValidationProblem, format_problem


def list_system_warnings(system: GameSystem) -> list[str]:
    """Return a warning for each check rule whose pool is empty at the lowest scores."""
    score = min(_get_lowest_score(system, method) for method in system.file.methods.values())
    evaluator = SheetEvaluator(
        system, Sheet(Profile(), frozendict.fromkeys(system.file.stats, score))
    )
    problems = []
    for path, rule in iter_check_rules(system):
        needs_difficulty = rule.difficulty is None and uses_difficulty(system, rule)
        for name in list_check_names(evaluator):
            check = CheckParameters(name, 0 if needs_difficulty else None)
            if get_named_check(evaluator, name).rule is rule and _rolls_no_dice(evaluator, check):
                message = (
                    f"With scores of {format_number(score)}, {name} can roll no dice. Say what to"
                    ' roll then, as in empty_pool = "2d6kl1", or set a least count, as in'
                    " (max(1, value))d6."
                )
                problems.append(ValidationProblem((*path, "roll"), message))
                break
    key_lines = locate_keys(system.source) if problems else {}
    return [format_problem(problem, key_lines) for problem in problems]


def _rolls_no_dice(evaluator: SheetEvaluator, check: CheckParameters) -> bool:
    with suppress(UserError):
        return not dice.count_dice(prepare_check(evaluator, check).expr)
    return False


def _get_lowest_score(system: GameSystem, method: AnyMethod) -> int:
    match method:
        case ArrayMethod():
            return min(method.scores)
        case PointBuyMethod():
            return min(method.costs)
        case RollMethod():
            formulas = method.get_formulas(system.score_constraints)
            return min(compute_score_bounds(formula, len(formulas))[0] for formula in formulas)
    return system.file.scores.min or 0
