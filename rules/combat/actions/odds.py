"""Compute the exact chance to hit and the expected damage of an action."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules import dice
from rules.checks.odds import compute_check_odds
from rules.combat.actions import damage
from rules.combat.actions.model import Amount
from rules.combat.actions.planning import StrikeInputs
from rules.common.errors import UserError
from rules.dice.cost import check_cost
from rules.dice.nodes import Chain, FunctionCall, Number
from rules.dice.odds import compute_odds
from rules.game_system.action_syntax import join_terms


@dataclass(frozen=True, slots=True)
class ActionOdds:
    hit_probability: Fraction | None
    """Of the first attack, or None if there is no attack."""
    critical_probability: Fraction
    expected_damage: Fraction
    """Of all strikes, before any save or resistance."""


def compute_action_odds(strikes: Sequence[StrikeInputs]) -> ActionOdds:
    strike_odds = [_compute_strike_odds(strike) for strike in strikes]
    return ActionOdds(
        strike_odds[0].hit_probability,
        strike_odds[0].critical_probability,
        sum((odds.expected_damage for odds in strike_odds), Fraction()),
    )


def _compute_strike_odds(strike: StrikeInputs) -> ActionOdds:
    mean = _compute_mean_damage(strike.damage, is_critical=False)
    if strike.attack is None:
        return ActionOdds(None, Fraction(), mean)
    odds = compute_check_odds(strike.attack)
    hit_probability, critical = odds.totals.pass_probability, odds.critical_success_probability
    if hit_probability is None:
        raise UserError("Add the defence to hit, as in target:15.")
    critical_mean = _compute_mean_damage(strike.damage, is_critical=True) if critical else 0
    return ActionOdds(
        hit_probability, critical, (hit_probability - critical) * mean + critical * critical_mean
    )


def _compute_mean_damage(amounts: Sequence[Amount], *, is_critical: bool) -> Fraction:
    mean = Fraction()
    for amount in amounts:
        expr = _build_critical_total(amount) if is_critical else amount.roll.expr
        expr = FunctionCall("max", (expr, Number(0)))
        check_cost(expr)
        mean += compute_odds(expr).mean
    return mean


def _build_critical_total(amount: Amount) -> dice.Expr:
    expr = amount.roll.expr
    if amount.critical_roll:
        return join_terms([("+", expr), ("+", amount.critical_roll.expr)])
    if amount.critical_rule == "maximum":
        return FunctionCall("max", (expr, Number(damage.get_maximum_total(expr))))
    return Chain(expr, (("*", Number(2)),)) if amount.critical_rule == "double total" else expr
