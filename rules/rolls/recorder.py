"""Record all the dice of one interaction, to be logged as one roll."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules import dice
from rules.rolls.hash_chain import DieRoll, RolledExpression


class RollRecorder:
    """Wraps a dice source, recording each draw and each rolled expression."""

    def __init__(self, source: dice.DiceSource) -> None:
        self._source = source
        self.dice: list[DieRoll] = []
        self.parts: list[RolledExpression] = []
        self.part_ranges: dict[int, range] = {}
        """The indexes in `parts` by character id, in a roll for several characters."""

    @contextmanager
    def attribute_to_character(self, character_id: int) -> Iterator[None]:
        """Attribute the expressions that are rolled within this context to `character_id`."""
        start = len(self.parts)
        yield
        if len(self.parts) > start:
            self.part_ranges[character_id] = range(start, len(self.parts))

    def draw_face(self, sides: int) -> int:
        face = self._source.draw_face(sides)
        self.dice.append((sides, face))
        return face

    def roll_expression(self, expr: dice.Expr, label: str) -> dice.RollResult:
        result = dice.roll_expression(expr, self)
        self._record_result(result, label)
        return result

    def roll_line(self, line: dice.RollLine) -> tuple[tuple[dice.RollResult, ...], ...]:
        results = dice.roll_line(line, self)
        for statement, statement_results in zip(line.statements, results, strict=True):
            for result in statement_results:
                self._record_result(result, statement.label)
        return results

    def roll_total(self, expr: dice.Expr, label: str) -> int:
        """Return the total of the bound formula `expr`, recording it only if it contains dice."""
        if dice.has_dice(expr):
            return self.roll_expression(expr, label).total
        return dice.roll_expression(expr, self).total

    def _record_result(self, result: dice.RollResult, label: str) -> None:
        formula = dice.format_notation(result.expr, include_labels=False)
        self.parts.append(RolledExpression(label, formula, result.total))
