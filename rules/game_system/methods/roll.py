"""The roll method: one roll per stat, assigned in order or by the player."""

from collections.abc import Mapping
from typing import Literal

from rules.common.errors import UserError
from rules.common.text import resolve_name
from rules.game_system.field_types import Formula, Name
from rules.game_system.methods.assignment import assign_values, list_unassigned_values
from rules.game_system.methods.base import (
    InputMode,
    ScoreConstraints,
    ScoreMethod,
    ScoreRoll,
    ScoreState,
    compute_score_bounds,
)
from rules.game_system.ruling import Ruling


class RollMethod(ScoreMethod):
    kind: Literal["roll"] = "roll"
    dice: Formula
    dice_for: frozendict[Name, Formula] = frozendict()
    assign: bool = False

    @property
    def input_mode(self) -> InputMode:
        return InputMode.ASSIGN if self.assign else InputMode.FIXED

    @property
    def allowed_grants(self) -> tuple[Ruling, ...]:
        # Scores from different dice are not interchangeable.
        is_swappable = not self.assign and not self.dice_for
        return (Ruling.REROLL, Ruling.SWAPS) if is_swappable else (Ruling.REROLL,)

    def format_description(self) -> str:
        stats_text = "most stats" if self.dice_for else "each stat"
        return f"{self.dice} for {stats_text}, {'assigned freely' if self.assign else 'in order'}"

    def validate_constraints(self, constraints: ScoreConstraints) -> None:
        if self.assign and self.dice_for:
            raise UserError("Stats with their own dice can't be assigned freely. Remove “assign”.")
        for formula in self.get_formulas(constraints):
            constraints.require_in_range(
                f"{formula} can give", *compute_score_bounds(formula, len(constraints.stats))
            )

    def get_formulas(self, constraints: ScoreConstraints) -> tuple[str, ...]:
        formula_overrides = {
            resolve_name(stat, constraints.spellings, "stat"): dice
            for stat, dice in self.dice_for.items()
        }
        return tuple(formula_overrides.get(stat, self.dice) for stat in constraints.stats)

    def get_initial_scores(
        self, constraints: ScoreConstraints, rolls: tuple[ScoreRoll, ...]
    ) -> frozendict[str, int]:
        if self.assign:
            return frozendict()
        return frozendict(zip(constraints.stats, (roll.total for roll in rolls), strict=True))

    def apply_entries(
        self, constraints: ScoreConstraints, scores: ScoreState, entries: Mapping[str, int]
    ) -> frozendict[str, int]:
        if not self.assign:
            raise UserError(
                "These scores stay in the order they were rolled. Ask the GM for swaps."
            )
        return assign_values(constraints, _get_roll_totals(scores), scores.assigned, entries)

    def get_unassigned_values(self, scores: ScoreState) -> list[int]:
        return list_unassigned_values(_get_roll_totals(scores), scores.assigned)


def _get_roll_totals(scores: ScoreState) -> tuple[int, ...]:
    return tuple(roll.total for roll in scores.rolls)
