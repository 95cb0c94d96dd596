"""Evaluate a rolled check: its total, its degree, and whether it passed or is critical."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence

from rules import dice
from rules.checks.preparation import PreparedCheck
from rules.dice.arithmetic import evaluate_node, reject_unbound_name
from rules.dice.nodes import Dice, FunctionCall, Keep, walk_tree
from rules.dice.results import Pool
from rules.game_system import predicates
from rules.game_system.lookup import LookupTable
from rules.rolls.model import CheckResult

_PASS_COMPARATORS: dict[str, Callable[[int, int], bool]] = {
    "at least": operator.ge,
    "above": operator.gt,
    "at most": operator.le,
    "below": operator.lt,
}


class _RollVariables:
    """The variables of a finished roll. A variable is None if the roll lacks it."""

    def __init__(self, check: PreparedCheck, total: int, pools: Sequence[Pool]) -> None:
        self._check = check
        self._pools = [
            pool for pool in pools if not any(pool.term is term for term in check.bonus_dice)
        ]
        self.total = total
        if check.rule.total:
            formula = predicates.parse_roll_formula(check.system, check.rule.total)
            self.total = dice.evaluate_formula(formula, lambda name: self.get_value(name) or 0)

    def get_value(self, name: str) -> int | None:
        if name == predicates.TOTAL_VARIABLE:
            return self.total
        if name == predicates.TARGET_VARIABLE:
            return self._check.target
        if name == "natural":
            return sum(die.faces[0] for pool in self._pools for die in pool.dice if die.kept)
        if not predicates.is_dice_variable(name):
            return self._check.variables.get(name)
        faces = self._list_faces()
        if (face := predicates.get_counted_face(name)) is not None:
            return faces.count(face)
        if name == "matching":
            return max(Counter(faces).values(), default=0)
        return max(faces, default=None) if name == "highest" else min(faces, default=None)

    def _list_faces(self) -> list[int]:
        # A die dropped by the rule's own roll is part of the pool. One dropped by an edge is not.
        includes_dropped = any(
            isinstance(dice_operator, Keep)
            for node in walk_tree(self._check.system.parse_formula(self._check.rule.roll))
            if isinstance(node, Dice)
            for dice_operator in node.operators
        )
        return [
            die.faces[0]
            for pool in self._pools
            for die in pool.dice
            if die.kept or (includes_dropped and not die.rerolled)
        ]

    def evaluate_predicate(self, predicate_text: str) -> bool:
        predicate = predicates.parse_predicate(self._check.system, predicate_text, reads_roll=True)
        return predicate.is_satisfied(self.get_value)


def evaluate_check(check: PreparedCheck, result: dice.RollResult) -> CheckResult:
    """Apply the rule of `check` to `result`. One roll can be evaluated against several targets."""
    rule, target, variables = check.rule, check.target, _select_roll(check, result)
    total = variables.total
    passed = None if target is None else _PASS_COMPARATORS[rule.passes](total, target)
    outcome, is_critical = LookupTable(rule.outcomes)(total) if rule.outcomes else "", False
    if degree_name := _find_degree(check, variables):
        degree = rule.degrees[degree_name]
        outcome, is_critical = degree_name, degree.critical
        passed = passed if degree.passes is None else degree.passes
    if check.is_automatic_failure:
        passed, outcome, is_critical = False, "", False
    return CheckResult(
        target, passed, outcome, is_critical, None if total == result.total else total
    )


def _select_roll(check: PreparedCheck, result: dice.RollResult) -> _RollVariables:
    """Return the variables of `result`, or of the copy that counts if it was rolled twice."""
    if not check.is_rolled_twice:
        return _RollVariables(check, result.total, result.pools)
    call = next(node for node in walk_tree(result.expr) if isinstance(node, FunctionCall))
    pools, copies = iter(result.pools), []
    for argument in call.arguments:
        copy_pools = [next(pools) for node in walk_tree(argument) if isinstance(node, Dice)]
        copies.append((_compute_total(argument, copy_pools), copy_pools))
    select = max if call.function == "max" else min
    bonus = result.total - select(total for total, _ in copies)
    candidates = [_RollVariables(check, total + bonus, pools) for total, pools in copies]
    direction = 1 if check.rule.is_higher_better else -1
    degree_names = list(check.rule.degrees)

    def get_sort_key(candidate: _RollVariables) -> tuple[int, int]:
        name = _find_degree(check, candidate)
        return candidate.total, -direction * (
            degree_names.index(name) if name else len(degree_names)
        )

    return select(candidates, key=get_sort_key)


def _compute_total(expr: dice.Expr, pools: Sequence[Pool]) -> int:
    totals = (pool.total for pool in pools)
    return int(evaluate_node(expr, reject_unbound_name, lambda _: next(totals)))


def _find_degree(check: PreparedCheck, variables: _RollVariables) -> str | None:
    rule = check.rule
    is_undecided = False
    for index, degree in enumerate(rule.degrees.values()):
        if not degree.when and is_undecided:
            return None
        if not degree.when or variables.evaluate_predicate(degree.when):
            step_count = sum(map(variables.evaluate_predicate, rule.step_down))
            step_count -= sum(map(variables.evaluate_predicate, rule.step_up))
            return list(rule.degrees)[max(0, min(index + step_count, len(rule.degrees) - 1))]
        # Without a difficulty, the catch-all degree would report a failure that is not known.
        is_undecided |= any(
            not predicates.is_dice_variable(name) and variables.get_value(name) is None
            for name in predicates.parse_predicate(check.system, degree.when, reads_roll=True).names
        )
    return None
