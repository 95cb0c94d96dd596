"""Compute the exact distribution of one dice term as an icepool die."""

import operator
from collections.abc import Callable, Hashable
from typing import Any

from icepool import Die, MultisetEvaluator  # type: ignore[import-untyped]

from rules.dice.nodes import Clamp, Condition, Explode, Reroll
from rules.dice.pool_plan import PoolPlan

# The state of an exploding pool: the faces that a keep or drop can select, and the total score of
# the other dice.
PoolState = tuple[tuple[int, ...], int]
Combiner = Callable[[Any, Any], Hashable]


def compute_pool_distribution(plan: PoolPlan) -> Die:
    if not plan.count:
        return Die([0])
    base_die = Die(plan.faces)
    die = _apply_modifiers(base_die, plan.before_explosion, base_die)
    if plan.explosion:
        if plan.adds_dice:
            return _compute_exploding_pool(plan, plan.explosion, die, base_die)
        die = _compute_explosion_chain(
            plan, plan.explosion, die, base_die, lambda partial_die: partial_die, operator.add
        )
        die = _apply_modifiers(die, plan.after_explosion, base_die)
    kept_indexes = plan.get_kept_indexes(plan.count)
    if len(kept_indexes) == plan.count:
        return _combine_copies(die.map(plan.score_value), plan.count, operator.add)
    if not kept_indexes:
        return Die([0])
    if kept_indexes.stop == 1:
        return die.lowest(plan.count, 1).map(plan.score_value)
    if kept_indexes.start == plan.count - 1:
        return die.highest(plan.count, 1).map(plan.score_value)
    return _ScoreEvaluator(plan).evaluate(
        die.pool(plan.count)[kept_indexes.start : kept_indexes.stop]
    )


class _ScoreEvaluator(MultisetEvaluator):  # type: ignore[misc]
    def __init__(self, plan: PoolPlan) -> None:
        self._plan = plan

    def next_state(self, total: int | None, _order: object, value: int, count: int) -> int:
        return (total or 0) + self._plan.score_value(value) * count


def _branch_on_condition(
    die: Die, condition: Condition, if_true: Callable[[Die], Die], if_false: Callable[[Die], Die]
) -> Die:
    """Split `die` by `condition`, transform each branch, and merge the results by weight."""
    branches, weights = [], []
    for expected, transform in ((True, if_true), (False, if_false)):
        if branch_weights := {
            value: weight
            for value, weight in die.items()
            if condition.matches_value(value) == expected
        }:
            branches.append(transform(Die(branch_weights)))
            weights.append(sum(branch_weights.values()))
    return Die(branches, times=weights).simplify()


def _apply_modifiers(die: Die, modifiers: tuple[Reroll | Clamp, ...], base_die: Die) -> Die:
    for modifier in modifiers:
        die = (
            die.map(modifier.apply_limit)
            if isinstance(modifier, Clamp)
            else _apply_reroll(die, modifier, base_die)
        )
    return die


def _apply_reroll(die: Die, reroll: Reroll, base_die: Die) -> Die:
    replacement_die = (
        base_die
        if reroll.once
        else Die([face for face in base_die if not reroll.condition.matches_value(face)])
    )
    return _branch_on_condition(
        die, reroll.condition, lambda _: replacement_die, lambda partial_die: partial_die
    )


def _compute_explosion_chain(
    plan: PoolPlan,
    explosion: Explode,
    initial_die: Die,
    base_die: Die,
    to_state: Callable[[Die], Die],
    combine: Combiner,
) -> Die:
    """Return the distribution of one die and its explosions, built from the last die back."""
    trigger = explosion.get_trigger(plan.faces)

    def prepend_die(die: Die, tail: Die) -> Die:
        return _branch_on_condition(
            die,
            trigger,
            lambda partial_die: to_state(partial_die).binary_operator(tail, combine),
            to_state,
        )

    chain = to_state(base_die)
    for _ in range(plan.explosion_depth - 1):
        chain = prepend_die(base_die, chain)
    return prepend_die(initial_die, chain)


def _combine_copies(die: Die, count: int, combine: Combiner) -> Die:
    """Combine `count` copies of `die` by doubling. icepool's own sum recurses once per die."""
    if count == 1:
        return die
    half = _combine_copies(die, count // 2, combine)
    doubled = half.binary_operator(half, combine)
    return doubled.binary_operator(die, combine) if count % 2 else doubled


def _compute_exploding_pool(
    plan: PoolPlan, explosion: Explode, initial_die: Die, base_die: Die
) -> Die:
    def to_scores(partial_die: Die) -> Die:
        return _apply_modifiers(partial_die, plan.after_explosion, base_die).map(plan.score_value)

    if not plan.keeps:
        chain = _compute_explosion_chain(
            plan, explosion, initial_die, base_die, to_scores, operator.add
        )
        return _combine_copies(chain, plan.count, operator.add)

    tracked_dice = plan.tracked_dice
    includes_other_dice = plan.keeps[0].kind in ("dh", "dl")

    def to_states(partial_die: Die) -> Die:
        return _apply_modifiers(partial_die, plan.after_explosion, base_die).map(
            lambda value: ((value,), 0)
        )

    def merge_states(left: PoolState, right: PoolState) -> PoolState:
        faces = sorted(left[0] + right[0])
        tracked_faces = faces[tracked_dice.kept_slice] if tracked_dice else faces
        other_score = (
            sum(map(plan.score_value, faces)) - sum(map(plan.score_value, tracked_faces))
            if includes_other_dice
            else 0
        )
        return tuple(tracked_faces), left[1] + right[1] + other_score

    def score_state(state: PoolState) -> int:
        faces, other_score = state
        return other_score + sum(
            plan.score_value(faces[index]) for index in plan.get_kept_indexes(len(faces))
        )

    pool = single_chain = _compute_explosion_chain(
        plan, explosion, initial_die, base_die, to_states, merge_states
    )
    for _ in range(plan.count - 1):
        pool = pool.binary_operator(single_chain, merge_states)
    return pool.map(score_state, star=False)
