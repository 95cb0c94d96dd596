"""Estimate the cost of computing an expression's odds, without importing icepool.

Cost is measured in steps. One step is about the time to combine one pair of outcomes.
"""

import math
from typing import NamedTuple

from rules.dice.arithmetic import reject_unbound_name
from rules.dice.errors import MAX_DICE, TOO_MANY_DICE_MESSAGE, DiceError
from rules.dice.intervals import (
    Interval,
    UnboundedError,
    compute_binary_interval,
    compute_call_interval,
    count_dice,
)
from rules.dice.nodes import (
    Chain,
    Clamp,
    Comparison,
    Dice,
    Expr,
    FunctionCall,
    Labelled,
    Name,
    Negation,
    Number,
    Reroll,
    RollLine,
)
from rules.dice.pool_plan import PoolPlan, build_pool_plan

_MAX_STEPS = 6_000_000
_MAX_OUTCOMES = 20_000
_MAX_DENOMINATOR_BITS = 8_000  # Of a probability.
_MAX_RANKED_FACES = 300  # icepool recurses once per face when it ranks a pool.

_BITS_PER_STEP = 500
_STEPS_PER_OUTCOME = 15  # To construct an icepool die.
_STEPS_PER_FRACTION = 20
_STEPS_PER_POOL_STATE = 6
_STEPS_PER_RANKING = 6

_TOO_COSTLY_MESSAGE = (
    "Exact odds for that would take too long. Try fewer dice, fewer sides or no explosions."
)


class _SizeEstimate(NamedTuple):
    """The estimated size of a subexpression's probability distribution."""

    outcome_count: int
    bits: float
    interval: Interval
    is_integer: bool = True


def to_single_expression(line: RollLine) -> Expr:
    """Return the only expression of `line`, summed over its repeats.

    Raise DiceError if `line` has several statements or repeats a comparison.
    """
    statement, *other_statements = line.statements
    if other_statements:
        raise DiceError("Odds are for one roll at a time. Ask for each part, or join them with +.")
    if statement.repeat_count == 1:
        return statement.expr
    if isinstance(statement.expr, Comparison):
        raise DiceError("Each repeat has the same chance to pass. Ask again without the repeats.")
    return Chain(statement.expr, (("+", statement.expr),) * (statement.repeat_count - 1))


def check_cost(expr: Expr) -> float:
    """Return the estimated step count for the odds of the bound expression `expr`.

    Raise DiceError if the computation would take more than a few seconds.
    """
    if count_dice(expr) > MAX_DICE:
        raise DiceError(TOO_MANY_DICE_MESSAGE)
    estimator = _CostEstimator()
    left = estimator.estimate_node(expr, exact=False)
    if isinstance(expr, Comparison):
        right = estimator.estimate_node(expr.right, exact=False)
        estimator.add_cost(left.outcome_count * right.outcome_count, 2, left.bits + right.bits)
    return estimator.step_count


class _CostEstimator:
    def __init__(self) -> None:
        self.step_count = 0.0

    def add_cost(self, step_count: float, outcome_count: int, bits: float) -> None:
        if outcome_count > _MAX_OUTCOMES or bits > _MAX_DENOMINATOR_BITS:
            raise DiceError(_TOO_COSTLY_MESSAGE)
        slowdown = 1 + (bits / _BITS_PER_STEP) ** 1.6
        self.step_count += (step_count + outcome_count * _STEPS_PER_OUTCOME) * slowdown
        if self.step_count > _MAX_STEPS:
            raise DiceError(_TOO_COSTLY_MESSAGE)

    def estimate_node(self, expr: Expr, exact: bool) -> _SizeEstimate:
        match expr:
            case Number() | Name():
                value = expr.value if isinstance(expr, Number) else reject_unbound_name(expr.name)
                return _SizeEstimate(1, 0, (value, value))
            case Dice():
                return self._estimate_pool(build_pool_plan(expr))
            case Labelled(inner) | Comparison(inner):
                return self.estimate_node(inner, exact)
            case Negation():
                return self._estimate_binary_operation(
                    "-", _SizeEstimate(1, 0, (0, 0)), self.estimate_node(expr.operand, exact)
                )
            case Chain():
                estimate = self.estimate_node(expr.first, exact)
                for symbol, operand in expr.rest:
                    estimate = self._estimate_binary_operation(
                        symbol, estimate, self.estimate_node(operand, exact), exact
                    )
                return estimate
            case FunctionCall():
                return self._estimate_call(expr, exact or expr.is_rounding)

    def _estimate_call(self, expr: FunctionCall, exact: bool) -> _SizeEstimate:
        estimate, *other_estimates = (
            self.estimate_node(argument, exact) for argument in expr.arguments
        )
        for other_estimate in other_estimates or [_SizeEstimate(1, 0, estimate.interval)]:
            interval = compute_call_interval(
                expr.function,
                [estimate.interval, other_estimate.interval]
                if other_estimates
                else [estimate.interval],
            )
            is_integer = expr.is_rounding or (estimate.is_integer and other_estimate.is_integer)
            estimate = self._estimate_cross_product(estimate, other_estimate, interval, is_integer)
        return estimate

    def _estimate_binary_operation(
        self, symbol: str, left: _SizeEstimate, right: _SizeEstimate, exact: bool = False
    ) -> _SizeEstimate:
        try:
            interval = compute_binary_interval(symbol, left.interval, right.interval, exact)
        except UnboundedError:
            raise DiceError(
                "That may divide by zero, so it has no odds. Change the divisor."
            ) from None
        is_integer = left.is_integer and right.is_integer and not (exact and symbol == "/")
        return self._estimate_cross_product(left, right, interval, is_integer)

    def _estimate_cross_product(
        self, left: _SizeEstimate, right: _SizeEstimate, interval: Interval, is_integer: bool
    ) -> _SizeEstimate:
        pair_count, bits = left.outcome_count * right.outcome_count, left.bits + right.bits
        outcome_count = (
            min(pair_count, int(interval[1] - interval[0]) + 1) if is_integer else pair_count
        )
        has_fractions = not (is_integer and left.is_integer and right.is_integer)
        self.add_cost(
            pair_count * (_STEPS_PER_FRACTION if has_fractions else 1), outcome_count, bits
        )
        return _SizeEstimate(outcome_count, bits, interval, is_integer)

    def _estimate_pool(self, plan: PoolPlan) -> _SizeEstimate:
        die_estimate = self._estimate_die(plan)
        score_estimate = (
            _SizeEstimate(3, die_estimate.bits, (-bool(plan.success_counter.failure), 1))
            if plan.success_counter
            else die_estimate
        )
        if not plan.adds_dice:
            kept_count = len(plan.get_kept_indexes(plan.count))
            if kept_count == plan.count:
                return self._estimate_repeated_sum(score_estimate, plan.count)
            return self._estimate_ranked_pool(
                plan,
                die_estimate,
                _estimate_sum(
                    score_estimate, kept_count, kept_count, die_estimate.bits * plan.count
                ),
            )
        max_chain_length = plan.explosion_depth + 1
        if plan.keeps:
            return self._estimate_pool_states(plan, die_estimate, score_estimate)
        chain_estimate = _estimate_sum(
            score_estimate, 1, max_chain_length, die_estimate.bits * max_chain_length
        )
        self.add_cost(
            _count_explosion_steps(
                plan, score_estimate.outcome_count, chain_estimate.outcome_count
            ),
            chain_estimate.outcome_count,
            chain_estimate.bits,
        )
        return self._estimate_repeated_sum(chain_estimate, plan.count)

    def _estimate_die(self, plan: PoolPlan) -> _SizeEstimate:
        """Estimate one die after all operators except keeps and explosions that add dice."""
        operators = (*plan.before_explosion, *plan.after_explosion)
        limits = [operator.limit for operator in operators if isinstance(operator, Clamp)]
        draw_count = 1 + sum(isinstance(operator, Reroll) for operator in operators)
        values = [plan.faces[0], plan.faces[-1], *limits]
        low, high = min(values), max(values)
        outcome_count = min(len(plan.faces) + len(limits), high - low + 1)
        die_estimate = _SizeEstimate(
            outcome_count, draw_count * math.log2(len(plan.faces) + 1), (low, high)
        )
        if plan.explosion and not plan.adds_dice:
            die_estimate = _estimate_sum(
                die_estimate,
                1,
                plan.explosion_depth + 1,
                die_estimate.bits * (plan.explosion_depth + 1),
            )
            self.add_cost(
                _count_explosion_steps(plan, outcome_count, die_estimate.outcome_count),
                die_estimate.outcome_count,
                die_estimate.bits,
            )
        for _ in range(
            1 + len(operators) * (1 + plan.explosion_depth * plan.adds_dice) + plan.explosion_depth
        ):
            self.add_cost(
                die_estimate.outcome_count * _STEPS_PER_OUTCOME,
                die_estimate.outcome_count,
                die_estimate.bits,
            )
        return die_estimate

    def _estimate_repeated_sum(self, estimate: _SizeEstimate, count: int) -> _SizeEstimate:
        if count <= 1:
            return estimate
        half = self._estimate_repeated_sum(estimate, count // 2)
        doubled = self._estimate_binary_operation("+", half, half)
        return self._estimate_binary_operation("+", doubled, estimate) if count % 2 else doubled

    def _estimate_ranked_pool(
        self, plan: PoolPlan, die_estimate: _SizeEstimate, total: _SizeEstimate
    ) -> _SizeEstimate:
        kept_indexes = plan.get_kept_indexes(plan.count)
        rank_depth = min(kept_indexes.stop, plan.count - kept_indexes.start)  # From the nearer end.
        if rank_depth > 1 and die_estimate.outcome_count > _MAX_RANKED_FACES:
            raise DiceError(_TOO_COSTLY_MESSAGE)
        transitions = plan.count * rank_depth * _STEPS_PER_RANKING if rank_depth > 1 else 0
        states = (
            total.outcome_count * (2 + rank_depth * min(plan.count, 2 * rank_depth) / 20)
            if rank_depth > 1
            else 1
        )
        self.add_cost(
            die_estimate.outcome_count * (states + transitions), total.outcome_count, total.bits
        )
        return total

    def _estimate_pool_states(
        self, plan: PoolPlan, die_estimate: _SizeEstimate, score_estimate: _SizeEstimate
    ) -> _SizeEstimate:
        """Estimate an exploding pool with keeps, in which each state lists the tracked faces."""
        max_chain_length = plan.explosion_depth + 1
        bits = die_estimate.bits * max_chain_length * plan.count
        self.add_cost(0, 0, bits)
        is_drop = plan.keeps[0].kind in ("dh", "dl")
        tracked_count = (
            plan.tracked_dice.count if plan.tracked_dice else max_chain_length * plan.count
        )

        def count_states(dice_count: int) -> int:
            combination_count = math.comb(
                die_estimate.outcome_count + min(tracked_count, dice_count),
                die_estimate.outcome_count,
            )
            untracked_count = max(dice_count - tracked_count, 0)
            return combination_count * (
                _estimate_sum(score_estimate, 0, untracked_count, 0).outcome_count if is_drop else 1
            )

        chain_state_count = count_states(max_chain_length)
        if _explodes_on_single_face(plan):
            chain_state_count = min(
                chain_state_count,
                max_chain_length
                * die_estimate.outcome_count
                * (die_estimate.outcome_count if plan.before_explosion else 1),
            )
        steps_per_pair = _STEPS_PER_POOL_STATE + min(
            tracked_count, max_chain_length * plan.count
        ) * (1 if is_drop else 0.1)
        self.add_cost(0, chain_state_count, bits)
        self.add_cost(
            _count_explosion_steps(plan, die_estimate.outcome_count, chain_state_count)
            * steps_per_pair,
            chain_state_count,
            bits,
        )
        pool_state_count = chain_state_count
        for count in range(2, plan.count + 1):
            pair_count, pool_state_count = (
                pool_state_count * chain_state_count,
                min(pool_state_count * chain_state_count, count_states(count * max_chain_length)),
            )
            self.add_cost(pair_count * steps_per_pair, pool_state_count, bits * count / plan.count)
        total = _estimate_sum(
            score_estimate, 0, len(plan.get_kept_indexes(max_chain_length * plan.count)), bits
        )
        return total._replace(outcome_count=min(total.outcome_count, pool_state_count))


def _explodes_on_single_face(plan: PoolPlan) -> bool:
    has_reroll = any(isinstance(operator, Reroll) for operator in plan.after_explosion)
    return not has_reroll and plan.exploding_face_count == 1


def _count_explosion_steps(plan: PoolPlan, face_count: int, chain_outcome_count: int) -> int:
    """Return the step count for computing one die's explosion chain."""
    trigger_count = 1 if _explodes_on_single_face(plan) else face_count
    return (
        plan.explosion_depth * (trigger_count + 2 * _STEPS_PER_OUTCOME)
        + face_count * bool(plan.before_explosion)
    ) * chain_outcome_count


def _estimate_sum(
    estimate: _SizeEstimate, min_count: int, max_count: int, bits: float
) -> _SizeEstimate:
    """Estimate the sum of `min_count` to `max_count` dice, each described by `estimate`."""
    extremes = [count * value for count in (min_count, max_count) for value in estimate.interval]
    return _SizeEstimate(
        int(max(extremes) - min(extremes)) + 1, bits, (min(extremes), max(extremes))
    )
