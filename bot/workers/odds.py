"""Summarize and chart the odds of an expression. Run these functions in a `WorkerPool`."""

from copy import replace
from dataclasses import dataclass
from fractions import Fraction

from bot.workers.charts import TargetRange, render_odds_chart
from rules.dice.nodes import Comparison, Expr, Number, has_dice
from rules.dice.odds import Odds, compute_odds
lazy from rules.checks.odds import compute_check_odds
lazy from rules.checks.preparation import PreparedCheck

_RELATIONS = {"at least": ">=", "above": ">", "at most": "<=", "below": "<"}


@dataclass(frozen=True, slots=True)
class OddsSummary:
    mean: Fraction
    deviation: float
    min_total: int
    max_total: int
    target_probability: Fraction | None
    """The probability of a total greater than or equal to the target."""
    pass_probability: Fraction | None
    explosion_depth: int | None
    chart: bytes
    outcome_probabilities: tuple[tuple[str, Fraction], ...] = ()


def summarize_odds(expr: Expr, target: int | None) -> OddsSummary:
    return _summarize_distribution(compute_odds(expr), target, _get_target_range(expr, target))


def summarize_check_odds(check: PreparedCheck) -> OddsSummary:
    odds, target_range = compute_check_odds(check), None
    if check.target is not None and not check.is_automatic_failure:
        comparison = Comparison(check.expr, _RELATIONS[check.rule.passes], Number(check.target))
        target_range = _get_target_range(comparison, None)
    return replace(
        _summarize_distribution(odds.totals, None, target_range),
        outcome_probabilities=tuple(odds.outcome_probabilities.items()),
    )


def _summarize_distribution(
    distribution: Odds, target: int | None, target_range: TargetRange | None
) -> OddsSummary:
    chart = render_odds_chart(distribution.float_probabilities, target_range)
    target_probability = None if target is None else distribution.get_probability_at_least(target)
    min_total, max_total = min(distribution.weights), max(distribution.weights)
    return OddsSummary(
        distribution.mean,
        distribution.standard_deviation,
        min_total,
        max_total,
        target_probability,
        distribution.pass_probability,
        distribution.explosion_depth,
        chart,
    )


def _get_target_range(expr: Expr, target: int | None) -> TargetRange | None:
    """Return the totals that reach `target`, or that pass a comparison with a constant."""
    if target is not None:
        return TargetRange(target)
    if not isinstance(expr, Comparison) or has_dice(expr.right):
        return None
    (threshold,) = compute_odds(expr.right).weights
    ranges_by_relation = {
        ">=": TargetRange(threshold),
        ">": TargetRange(threshold + 1),
        "<=": TargetRange(threshold + 1, is_below=True),
        "<": TargetRange(threshold, is_below=True),
    }
    return ranges_by_relation.get(expr.relation)
