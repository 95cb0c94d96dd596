"""Roll a bound syntax tree.

Logged rolls are replayed from their draws, so the draw order is fixed. Terms are rolled left to
right. A term draws all its dice, then applies each operator in order, completing one die before the
next.
"""

from functools import lru_cache
from typing import Protocol

from rules.dice.arithmetic import evaluate_node, reject_unbound_name, resolve_dice_size
from rules.dice.errors import MAX_DICE, TOO_MANY_DICE_MESSAGE, DiceError
from rules.dice.nodes import (
    RELATIONS,
    Clamp,
    Comparison,
    CountSuccesses,
    Dice,
    Explode,
    Expr,
    Keep,
    Reroll,
    RollLine,
    RollStatement,
)
from rules.dice.results import Die, Pool, RollResult


class DiceSource(Protocol):
    def draw_face(self, sides: int) -> int:
        """Return an integer from 1 to `sides`, inclusive."""


def roll_expression(expr: Expr, source: DiceSource) -> RollResult:
    return _Roller(source).roll_expression(expr)


def roll_line(line: RollLine, source: DiceSource) -> tuple[tuple[RollResult, ...], ...]:
    """Return one result per repeat of each statement. `MAX_DICE` applies to the whole line."""
    return tuple(map(_Roller(source).roll_statement, line.statements))


class _Roller:
    __slots__ = ("_pools", "_remaining_dice", "_source")

    def __init__(self, source: DiceSource) -> None:
        self._source = source
        self._remaining_dice = MAX_DICE
        self._pools: list[Pool] = []

    def roll_statement(self, statement: RollStatement) -> tuple[RollResult, ...]:
        if statement.repeat_count == 1:
            return (self.roll_expression(statement.expr),)
        return tuple(self.roll_expression(statement.expr) for _ in range(statement.repeat_count))

    def roll_expression(self, expr: Expr) -> RollResult:
        self._pools.clear()
        total = int(evaluate_node(expr, reject_unbound_name, self._roll_term))
        passed = None
        if isinstance(expr, Comparison):
            passed = RELATIONS[expr.relation](
                total, int(evaluate_node(expr.right, reject_unbound_name, self._roll_term))
            )
        return RollResult(expr, total, tuple(self._pools), passed)

    def _roll_term(self, term: Dice) -> int:
        count, sides = resolve_dice_size(term)
        faces = term.get_faces(sides)
        dice = self._draw_dice(count, faces)
        counts_successes = False
        for operator in term.operators:
            match operator:
                case Keep():
                    _apply_keep(dice, operator)
                case Reroll():
                    dice = self._reroll_dice(dice, operator, faces)
                case Explode():
                    dice = self._explode_dice(dice, operator, faces)
                case Clamp():
                    dice = [_clamp_die(die, operator) for die in dice]
                case CountSuccesses():
                    dice = [_score_die(die, operator) for die in dice]
                    counts_successes = True
        total = 0
        for die in dice:
            if die.kept:
                total += die.score if counts_successes else die.value
        self._pools.append(Pool(term, tuple(dice), total))
        return total

    def _draw_dice(self, count: int, faces: range) -> list[Die]:
        self._remaining_dice -= count
        if self._remaining_dice < 0:
            raise DiceError(TOO_MANY_DICE_MESSAGE)
        draw_face, sides, offset = self._source.draw_face, len(faces), faces.start - 1
        return [_create_die(sides, draw_face(sides) + offset) for _ in range(count)]

    def _reroll_dice(self, dice: list[Die], operator: Reroll, faces: range) -> list[Die]:
        result_dice = []
        for die in dice:
            current_die = die
            while current_die.kept and operator.condition.matches_value(current_die.value):
                result_dice.append(_drop_die(current_die, rerolled=True))
                (current_die,) = self._draw_dice(1, faces)
                if operator.once:
                    break
            result_dice.append(current_die)
        return result_dice

    def _explode_dice(self, dice: list[Die], operator: Explode, faces: range) -> list[Die]:
        should_explode = operator.get_trigger(faces).matches_value
        result_dice = []
        for die in dice:
            if not (die.kept and should_explode(die.value)):
                result_dice.append(die)
                continue
            chain = [die, *self._draw_dice(1, faces)]
            while not operator.once and should_explode(chain[-1].value):
                chain += self._draw_dice(1, faces)
            if operator.compound:
                chain_faces = tuple([chain_die.faces[0] for chain_die in chain])
                result_dice.append(
                    Die(
                        die.sides,
                        sum(chain_die.value for chain_die in chain),
                        chain_faces,
                        exploded=True,
                    )
                )
            else:
                result_dice += [chain_die._replace(exploded=True) for chain_die in chain[:-1]]
                result_dice.append(chain[-1])
        return result_dice


# Common rolls produce the same few Die values, and a cache lookup is faster than construction.
@lru_cache(maxsize=1024)
def _create_die(sides: int, face: int) -> Die:
    return Die(sides, face, (face,))


@lru_cache(maxsize=256)
def _drop_die(die: Die, *, rerolled: bool = False) -> Die:
    return die._replace(kept=False, rerolled=rerolled)


def _apply_keep(dice: list[Die], operator: Keep) -> None:
    ranked_dice = sorted([(die.value, index) for index, die in enumerate(dice) if die.kept])
    del ranked_dice[operator.kept_slice]
    for _, index in ranked_dice:
        dice[index] = _drop_die(dice[index])


def _clamp_die(die: Die, operator: Clamp) -> Die:
    value = operator.apply_limit(die.value)
    return die._replace(value=value) if die.kept and value != die.value else die


def _score_die(die: Die, operator: CountSuccesses) -> Die:
    score = operator.score_value(die.value)
    return die._replace(score=score) if die.kept and score else die
