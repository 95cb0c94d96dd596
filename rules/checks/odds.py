"""Compute the exact probability of each result of a check."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations_with_replacement, product
from typing import NamedTuple

from rules import dice
from rules.checks.outcomes import evaluate_check
from rules.checks.preparation import PreparedCheck
from rules.common.errors import UserError
from rules.dice.arithmetic import resolve_dice_size
from rules.dice.distribution import Odds
from rules.dice.nodes import CountSuccesses, Dice, Explode, Reroll, walk_tree
from rules.dice.odds import compute_odds
from rules.game_system import predicates
from rules.game_system.named_checks import collect_outcome_names
from rules.rolls.model import CheckResult
from rules.rolls.replay import FixedDiceSource

MAX_COMBINATIONS = 20_000


class CheckOdds(NamedTuple):
    totals: Odds
    """The distribution of the total. Its `pass_probability` is None if no roll passes or fails."""
    outcome_probabilities: dict[str, Fraction]
    critical_success_probability: Fraction


def compute_check_odds(check: PreparedCheck) -> CheckOdds:
    """Return the odds of `check`, or raise `UserError` if they would take too long."""
    names = collect_outcome_names(check.system, check.rule)
    weights: Counter[tuple[int, CheckResult]] = Counter()
    explosion_depth = None
    if dice_variables := set(filter(predicates.is_dice_variable, names)):
        weighted_results = _enumerate_rolls(check.expr, dice_variables)
    else:
        odds = compute_odds(check.expr)
        explosion_depth = odds.explosion_depth
        weighted_results = (
            (dice.RollResult(check.expr, total, ()), weight)
            for total, weight in odds.weights.items()
        )
    for result, weight in weighted_results:
        check_result = evaluate_check(check, result)
        weights[
            result.total if check_result.total is None else check_result.total, check_result
        ] += weight
    return _summarize_weights(check, weights, explosion_depth)


def _summarize_weights(
    check: PreparedCheck, weights: Counter[tuple[int, CheckResult]], explosion_depth: int | None
) -> CheckOdds:
    denominator, total_weights = weights.total(), Counter[int]()
    outcome_weights = dict.fromkeys((*check.rule.degrees, *check.rule.outcomes.values()), 0)
    pass_weight = critical_weight = 0
    for (total, result), weight in weights.items():
        total_weights[total] += weight
        pass_weight += weight * bool(result.passed)
        critical_weight += weight * bool(result.passed and result.is_critical)
        if result.outcome:
            outcome_weights[result.outcome] += weight
    is_decided = all(result.passed is not None for _, result in weights)
    return CheckOdds(
        Odds(
            dict(sorted(total_weights.items())),
            Fraction(pass_weight, denominator) if is_decided else None,
            explosion_depth,
        ),
        {name: Fraction(weight, denominator) for name, weight in outcome_weights.items() if weight},
        Fraction(critical_weight, denominator),
    )


def _enumerate_rolls(expr: dice.Expr, variables: set[str]) -> Iterator[tuple[dice.RollResult, int]]:
    """Yield each distinguishable roll of `expr` with its weight."""
    terms = [node for node in walk_tree(expr) if isinstance(node, Dice)]
    if any(isinstance(operator, Explode | Reroll) for term in terms for operator in term.operators):
        raise UserError(
            "This check reads dice that explode or re-roll, so it has no exact odds. Give /odds"
            " the dice themselves for the odds of their total."
        )
    pools = [(resolve_dice_size(term)[0], _group_faces(term, variables)) for term in terms]
    combination_count = math.prod(
        math.comb(count + len(face_weights) - 1, count) for count, face_weights in pools
    )
    if (
        combination_count > MAX_COMBINATIONS
        or combination_count * dice.count_dice(expr) > 20 * MAX_COMBINATIONS
    ):
        raise UserError(
            "This check has too many dice for exact odds. Give /odds the dice themselves for the"
            " odds of their total."
        )
    for draws in product(*(_list_draws(count, face_weights) for count, face_weights in pools)):
        source = FixedDiceSource(chain.from_iterable(faces for faces, _ in draws))
        yield dice.roll_expression(expr, source), math.prod(weight for _, weight in draws)


def _group_faces(term: Dice, variables: set[str]) -> dict[int, int]:
    """Map one draw of each class of equivalent faces to the size of that class."""
    faces = term.get_faces(resolve_dice_size(term)[1])
    counted_faces = set(map(predicates.get_counted_face, variables))
    classes: defaultdict[object, list[int]] = defaultdict(list)
    for draw, face in enumerate(faces, 1):
        match term.operators:
            case (CountSuccesses() as operator,) if not counted_faces & {None, face}:
                classes["score", operator.score_value(face)].append(draw)
            case _:
                classes[face].append(draw)
    return {draws[0]: len(draws) for draws in classes.values()}


def _list_draws(count: int, face_weights: dict[int, int]) -> list[tuple[Sequence[int], int]]:
    """Return each unordered draw of `count` dice, with its number of ordered draws."""
    draws: list[tuple[Sequence[int], int]] = []
    for faces in combinations_with_replacement(face_weights, count):
        orderings = math.factorial(count) // math.prod(map(math.factorial, Counter(faces).values()))
        draws.append((faces, orderings * math.prod(face_weights[face] for face in faces)))
    return draws
