"""The pool method: a rolled number of points, all of which are spent on stats."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from rules.common.errors import UserError
from rules.common.text import format_count
from rules.game_system.methods.base import (
    InputMode,
    ScoreConstraints,
    ScoreMethod,
    ScoreRoll,
    ScoreState,
)
from rules.game_system.ruling import Ruling


class PoolMethod(ScoreMethod):
    kind: Literal["pool"] = "pool"
    count: Annotated[int, Field(ge=1, le=20)]
    sides: Annotated[int, Field(ge=2, le=100)]
    rerolls: bool = False
    """Whether the GM can grant a d6 of re-rolls."""

    @property
    def input_mode(self) -> InputMode:
        return InputMode.SPEND

    @property
    def allowed_grants(self) -> tuple[Ruling, ...]:
        return (Ruling.D6,) if self.rerolls else (Ruling.REROLL,)

    def format_description(self) -> str:
        return f"Roll {self.count}d{self.sides} and spend the total"

    def validate_constraints(self, constraints: ScoreConstraints) -> None:
        if constraints.min is not None and constraints.min > 0:
            raise UserError(
                f"Stats start at 0 with a pool, but the lowest score is {constraints.min}."
            )
        if constraints.max is None:
            return
        max_pool, capacity = self.count * self.sides, constraints.max * len(constraints.stats)
        if max_pool > capacity:
            raise UserError(
                f"The pool can reach {max_pool}, but the stats can only take {capacity} points."
                " Use fewer dice, or raise the cap."
            )

    def get_formulas(self, constraints: ScoreConstraints) -> tuple[str, ...]:
        return (f"1d{self.sides}",) * self.count

    def get_initial_scores(
        self, constraints: ScoreConstraints, rolls: tuple[ScoreRoll, ...]
    ) -> frozendict[str, int]:
        return frozendict.fromkeys(constraints.stats, 0)

    def apply_entries(
        self, constraints: ScoreConstraints, scores: ScoreState, entries: Mapping[str, int]
    ) -> frozendict[str, int]:
        assigned = {stat: points + entries.get(stat, 0) for stat, points in scores.assigned.items()}
        for stat, points in assigned.items():
            if points < 0:
                points_text = format_count(scores.assigned[stat], "point")
                raise UserError(
                    f"{stat} has {points_text} in it, so you can't take back more than that."
                )
            constraints.require_in_range(f"That takes {stat} to", points, points)
        requested_points = sum(entries.values())
        remaining_points = self.get_remaining_points(scores)
        # A re-rolled die can leave the pool below the points already spent.
        if remaining_points < 0 < requested_points:
            excess_text = format_count(-remaining_points, "point")
            raise UserError(f"You have spent {excess_text} too many. Take some back first.")
        if requested_points > max(remaining_points, 0):
            raise UserError(
                f"That is {format_count(requested_points, 'point')}, but you have"
                f" {remaining_points} left. Spend {requested_points - remaining_points} fewer."
            )
        return frozendict(assigned)

    def apply_step(
        self, constraints: ScoreConstraints, scores: ScoreState, stat: str, delta: int
    ) -> frozendict[str, int]:
        return self.apply_entries(constraints, scores, {stat: delta})

    def get_remaining_points(self, scores: ScoreState) -> int:
        return scores.rolled_total - sum(scores.assigned.values())

    def is_complete(self, constraints: ScoreConstraints, scores: ScoreState) -> bool:
        return self.get_remaining_points(scores) == 0
