"""The array method: a fixed set of scores that the player assigns to stats."""

from collections.abc import Mapping
from typing import Literal

from rules.common.errors import UserError
from rules.game_system.field_types import Number
from rules.game_system.methods.assignment import assign_values, list_unassigned_values
from rules.game_system.methods.base import InputMode, ScoreConstraints, ScoreMethod, ScoreState


class ArrayMethod(ScoreMethod):
    kind: Literal["array"] = "array"
    scores: tuple[Number, ...]

    @property
    def input_mode(self) -> InputMode:
        return InputMode.ASSIGN

    def format_description(self) -> str:
        return f"Assign {', '.join(map(str, self.scores))}"

    def validate_constraints(self, constraints: ScoreConstraints) -> None:
        if len(self.scores) != len(constraints.stats):
            raise UserError(
                f"The array has {len(self.scores)} scores, but the game has"
                f" {len(constraints.stats)} stats. Give one score for each."
            )
        constraints.require_in_range("The array has", min(self.scores), max(self.scores))

    def apply_entries(
        self, constraints: ScoreConstraints, scores: ScoreState, entries: Mapping[str, int]
    ) -> frozendict[str, int]:
        return assign_values(constraints, self.scores, scores.assigned, entries)

    def get_unassigned_values(self, scores: ScoreState) -> list[int]:
        return list_unassigned_values(self.scores, scores.assigned)
