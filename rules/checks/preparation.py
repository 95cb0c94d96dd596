"""Bind a check rule to a value, bonuses, an advantage mode and a difficulty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

from rules import dice
from rules.checks.formulas import add_expression, bind_roll, duplicate_roll, require_no_dice
from rules.common.errors import UserError
from rules.dice.nodes import Dice, FunctionCall, Labelled, Number, walk_tree
from rules.game_system import predicates
from rules.game_system.check_schema import CheckRule
from rules.game_system.named_checks import (
    collect_outcome_names,
    get_bonus_destination,
    uses_difficulty,
)
from rules.game_system.reserved_names import DIFFICULTY_VARIABLE, SCORE_VARIABLE, VALUE_VARIABLE
from rules.game_system.system import GameSystem
from rules.rolls.model import AdvantageMode


@dataclass(frozen=True, slots=True)
class PreparedCheck:
    """A check with every value substituted, before any dice are rolled. It can be pickled."""

    name: str
    expr: dice.Expr
    target: int | None
    system: GameSystem
    rule: CheckRule
    variables: frozendict[str, int]
    """The sheet values that the rule's predicates and `total` formula read."""
    bonus_dice: tuple[Dice, ...]
    """The nodes of `expr` that come from a bonus, compared by identity. Predicates skip them."""
    is_rolled_twice: bool
    """Whether `expr` is the `max` or `min` of two copies of the roll."""
    title_suffix: str = ""
    """Names the advantage mode and the conditions that apply."""
    is_automatic_failure: bool = False


def prepare_rule(
    system: GameSystem,
    rule: CheckRule,
    name: str,
    value: int,
    *,
    value_label: str = "",
    score: int | None = None,
    bonuses: Sequence[dice.Expr] = (),
    advantage_mode: AdvantageMode | None = None,
    difficulty: int | None = None,
    get_value: Callable[[str], int] = lambda _: 0,
) -> PreparedCheck:
    """Prepare a check of `rule`, with or without a sheet.

    `bonuses` are bound expressions. `difficulty` is the opposing number, such as a defence.
    `get_value` supplies the other names in the rule's formulas. A bonus or difficulty that the rule
    would ignore raises `UserError`.
    """
    if difficulty is not None and not uses_difficulty(system, rule):
        raise UserError(f"{_describe_rule(system, name)} has no difficulty. Leave it out.")
    numbers = {VALUE_VARIABLE: value, SCORE_VARIABLE: value if score is None else score}
    substitutions: dict[str, dice.Expr] = {
        variable: Labelled(Number(number), value_label or name)
        for variable, number in numbers.items()
    }
    difficulty = rule.difficulty if difficulty is None else difficulty
    if difficulty is not None:
        substitutions[DIFFICULTY_VARIABLE] = Number(numbers.setdefault("difficulty", difficulty))
    case_rule = select_case(system, rule, numbers, get_value)
    roll, is_rolled_twice = _get_roll_formula(system, case_rule, advantage_mode)
    target = system.parse_formula(rule.target)
    destination = get_bonus_destination(system, rule) if bonuses else None
    if bonuses and destination is None:
        raise UserError(f"{_describe_rule(system, name)} takes no bonus. Leave it out.")
    if destination == "value":
        value_expr = reduce(add_expression, bonuses, substitutions[VALUE_VARIABLE])
        substitutions[VALUE_VARIABLE] = value_expr
        numbers[VALUE_VARIABLE] += sum(
            dice.evaluate_formula(bonus, get_value) for bonus in bonuses if not dice.has_dice(bonus)
        )
    elif destination == "target":
        target = reduce(add_expression, bonuses, target)
    expr = bind_roll(system, roll, substitutions, get_value)
    if empty_pool_roll := bind_empty_pool(system, case_rule, substitutions, get_value):
        expr, is_rolled_twice = empty_pool_roll, False
    if destination == "total":
        expr = reduce(add_expression, bonuses, expr)
    target = dice.substitute_names(target, substitutions)
    require_no_dice(system, target)
    has_target = DIFFICULTY_VARIABLE not in dice.collect_names(target)
    sheet_values = {
        variable: get_value(variable)
        for variable in collect_outcome_names(system, rule) - {*numbers, DIFFICULTY_VARIABLE}
        if not predicates.is_roll_variable(variable)
    }
    return PreparedCheck(
        name,
        expr,
        dice.evaluate_formula(target, get_value) if has_target else None,
        system,
        rule,
        frozendict(numbers | sheet_values),
        tuple(node for bonus in bonuses for node in walk_tree(bonus) if isinstance(node, Dice)),
        is_rolled_twice,
    )


def select_case(
    system: GameSystem, rule: CheckRule, numbers: dict[str, int], get_value: Callable[[str], int]
) -> CheckRule:
    """Return `rule` with the `roll` of its first case that holds."""

    def get_variable(name: str) -> int | None:
        is_check_variable = name in (VALUE_VARIABLE, SCORE_VARIABLE, DIFFICULTY_VARIABLE)
        return numbers.get(name) if is_check_variable else get_value(name)

    for predicate, formula in rule.cases.items():
        if predicates.parse_predicate(system, predicate).is_satisfied(get_variable):
            return rule.model_copy(update={"roll": formula})
    return rule


def _describe_rule(system: GameSystem, name: str) -> str:
    return f"{name} in {system.name}" if system.file.checks else f"A check in {system.name}"


def bind_empty_pool(
    system: GameSystem,
    rule: CheckRule,
    substitutions: dict[str, dice.Expr],
    get_value: Callable[[str], int],
) -> dice.Expr | None:
    """Return the bound `empty_pool` of `rule`, or None if it has none or its roll has dice."""
    if not rule.empty_pool or dice.count_dice(
        bind_roll(system, system.parse_formula(rule.roll), substitutions, get_value)
    ):
        return None
    return bind_roll(system, system.parse_formula(rule.empty_pool), substitutions, get_value)


def _get_roll_formula(
    system: GameSystem, rule: CheckRule, advantage_mode: AdvantageMode | None
) -> tuple[dice.Expr, bool]:
    """Return the formula for `advantage_mode`, and whether it is two copies of the roll."""
    roll = system.parse_formula(rule.roll)
    if advantage_mode is None:
        return roll, False
    has_advantage = advantage_mode is AdvantageMode.ADVANTAGE
    if custom_formula := rule.advantage if has_advantage else rule.disadvantage:
        return system.parse_formula(custom_formula), False
    duplicated_roll = duplicate_roll(roll, keep_higher=has_advantage == rule.is_higher_better)
    return duplicated_roll, isinstance(duplicated_roll, FunctionCall)
