"""Recompute a logged roll from its dice, so that a card shows exactly what was logged."""

from collections.abc import Iterable
from typing import NamedTuple

from rules import dice
from rules.rolls.model import Roll


class ReplayedRoll(NamedTuple):
    line: dice.RollLine
    results: tuple[tuple[dice.RollResult, ...], ...]
    """One result per repeat of each statement. A check's only result has `passed` set."""


class FixedDiceSource:
    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = iter(faces)

    def draw_face(self, sides: int) -> int:  # noqa: ARG002
        return next(self._faces)


def replay_roll(roll: Roll) -> ReplayedRoll:
    source, metadata = FixedDiceSource(face for _, face in roll.dice), roll.metadata
    if not metadata.notation:
        statements = [
            dice.RollStatement(_parse_logged_formula(part.formula), label=part.label)
            for part in roll.parts
        ]
        results = [(dice.roll_expression(statement.expr, source),) for statement in statements]
        return ReplayedRoll(dice.RollLine(tuple(statements)), tuple(results))
    line = dice.parse_line(metadata.notation, trusted=True)
    if metadata.check_result is None:
        return ReplayedRoll(line, dice.roll_line(line, source))
    result = dice.roll_expression(line.statements[0].expr, source)
    return ReplayedRoll(line, ((metadata.check_result.apply_to_result(result),),))


def _parse_logged_formula(notation: str) -> dice.Expr:
    return dice.parse_line(notation, trusted=True).statements[0].expr
