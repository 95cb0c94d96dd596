"""Roll initiative by the rules in the system file."""

from collections.abc import Callable
from functools import reduce

from rules import dice
from rules.checks.condition_effects import ConditionEffects, collect_check_effects
from rules.checks.formulas import (
    add_expression,
    bind_roll,
    build_substitutions,
    duplicate_roll,
    parse_bonus,
    repeats_roll_dice,
)
from rules.checks.preparation import bind_empty_pool, select_case
from rules.checks.resolution import INITIATIVE_LABEL
from rules.common.errors import UserError
from rules.dice.nodes import Number
from rules.game_system.check_schema import CheckRule
from rules.game_system.named_checks import get_default_rule
from rules.game_system.reserved_names import DIFFICULTY_VARIABLE, SCORE_VARIABLE, VALUE_VARIABLE
from rules.game_system.system import GameSystem
from rules.rolls.model import AdvantageMode
from rules.rolls.recorder import RollRecorder
from rules.sheet.evaluator import SheetEvaluator


def roll_initiative(
    evaluator: SheetEvaluator,
    recorder: RollRecorder,
    bonus: str = "",
    advantage_mode: AdvantageMode | None = None,
) -> dice.RollResult:
    """Roll initiative from a sheet, with its conditions. `bonus` is added to the total."""
    system, check_name = evaluator.system, evaluator.system.file.initiative.check
    substitutions, effects = {}, ConditionEffects()
    if check_name:
        substitutions = build_substitutions(evaluator, system.resolve_name(check_name))
        effects = collect_check_effects(evaluator, system.resolve_name(check_name))
    bonus_expr = parse_bonus(bonus, evaluator)
    if bonus_expr and repeats_roll_dice(_get_initiative_formula(system), bonus, bonus_expr):
        raise UserError("The roll already has those dice. Give only the bonus, such as +2.")
    expr = _build_initiative_roll(
        system, substitutions, evaluator.get_value, effects.resolve_advantage(advantage_mode)
    )
    bonuses = [*effects.bonuses, *filter(None, [bonus_expr])]
    return recorder.roll_expression(reduce(add_expression, bonuses, expr), INITIATIVE_LABEL)


def roll_foe_initiative(
    system: GameSystem,
    bonus: str,
    recorder: RollRecorder,
    advantage_mode: AdvantageMode | None = None,
) -> dice.RollResult:
    """Roll initiative for a foe or a side: `bonus` replaces all sheet values.

    A `bonus` that contains the game's initiative dice is the whole roll.
    """
    bonus_expr, formula = parse_bonus(bonus, None), _get_initiative_formula(system)
    if bonus_expr is not None and repeats_roll_dice(formula, bonus, bonus_expr):
        return recorder.roll_expression(bonus_expr, INITIATIVE_LABEL)
    substitutions = {} if bonus_expr is None else {VALUE_VARIABLE: bonus_expr}
    expr = _build_initiative_roll(system, substitutions, lambda _: 0, advantage_mode)
    if bonus_expr is not None and VALUE_VARIABLE not in dice.collect_names(formula):
        expr = add_expression(expr, bonus_expr)
    return recorder.roll_expression(expr, INITIATIVE_LABEL)


def _get_check_rule(system: GameSystem) -> CheckRule:
    name = system.file.initiative.check
    return get_default_rule(system, system.resolve_name(name)) if name else system.file.check


def _get_initiative_formula(system: GameSystem) -> dice.Expr:
    return system.parse_formula(system.file.initiative.roll or _get_check_rule(system).roll)


def _build_initiative_roll(
    system: GameSystem,
    substitutions: dict[str, dice.Expr],
    get_value: Callable[[str], int],
    advantage_mode: AdvantageMode | None,
) -> dice.Expr:
    defaults = {
        VALUE_VARIABLE: 0,
        SCORE_VARIABLE: 0,
        DIFFICULTY_VARIABLE: _get_check_rule(system).difficulty or 0,
    }
    substitutions = {name: Number(value) for name, value in defaults.items()} | substitutions
    numbers = {
        name: dice.evaluate_formula(expr, get_value)
        for name, expr in substitutions.items()
        if not dice.has_dice(expr)
    }
    rule = system.file.initiative
    check_rule = select_case(system, _get_check_rule(system), numbers, get_value)
    if not rule.roll and (expr := bind_empty_pool(system, check_rule, substitutions, get_value)):
        return expr
    formula = system.parse_formula(rule.roll or check_rule.roll)
    if advantage_mode:
        has_advantage = advantage_mode is AdvantageMode.ADVANTAGE
        custom_formula = check_rule.advantage if has_advantage else check_rule.disadvantage
        keep_higher = has_advantage == (rule.order == "highest first")
        is_check_compatible = check_rule.is_higher_better == (rule.order == "highest first")
        formula = (
            system.parse_formula(custom_formula)
            if custom_formula and is_check_compatible and not rule.roll
            else duplicate_roll(formula, keep_higher=keep_higher)
        )
    return bind_roll(system, formula, substitutions, get_value)
