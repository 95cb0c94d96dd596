"""The point-buy method: scores bought from a fixed budget, each at a listed cost."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from rules.common.errors import UserError
from rules.common.text import format_count, format_list
from rules.game_system.field_types import MAX_NUMBER, Number
from rules.game_system.methods.base import (
    InputMode,
    ScoreConstraints,
    ScoreMethod,
    ScoreRoll,
    ScoreState,
)

MAX_COSTS = 100

# Not strict: TOML keys are strings.
_ScoreKey = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]


class PointBuyMethod(ScoreMethod):
    kind: Literal["point-buy"] = "point-buy"
    points: Annotated[Number, Field(ge=1)]
    costs: Annotated[frozendict[_ScoreKey, Number], Field(min_length=2, max_length=MAX_COSTS)]

    @property
    def input_mode(self) -> InputMode:
        return InputMode.SPEND

    def format_description(self) -> str:
        return f"Spend {self.points} points on scores {self._format_scores()}"

    @property
    def _is_sparse(self) -> bool:
        """Whether no two scores are adjacent, as with the die sizes 4, 6 and 8."""
        return not any(score + 1 in self.costs for score in self.costs)

    def _format_scores(self) -> str:
        if self._is_sparse:
            return f"from {format_list(sorted(self.costs), 'or')}"
        return f"from {min(self.costs)} to {max(self.costs)}"

    def validate_constraints(self, constraints: ScoreConstraints) -> None:
        for (score, cost), (next_score, next_cost) in pairwise(sorted(self.costs.items())):
            if next_score != score + 1 and not self._is_sparse:
                raise UserError(f"The costs have a hole. Add a cost for a score of {score + 1}.")
            if next_cost <= cost:
                raise UserError(f"A score of {next_score} must cost more than a score of {score}.")
        constraints.require_in_range("The costs include", min(self.costs), max(self.costs))
        minimum_cost = self.costs[min(self.costs)] * len(constraints.stats)
        if minimum_cost > self.points:
            raise UserError(
                f"The lowest scores already cost {minimum_cost}. Give at least that many points."
            )

    def get_initial_scores(
        self, constraints: ScoreConstraints, rolls: tuple[ScoreRoll, ...]
    ) -> frozendict[str, int]:
        return frozendict.fromkeys(constraints.stats, min(self.costs))

    def apply_entries(
        self, constraints: ScoreConstraints, scores: ScoreState, entries: Mapping[str, int]
    ) -> frozendict[str, int]:
        for stat, score in entries.items():
            if score not in self.costs:
                raise UserError(f"{stat} can't be {score}. Choose {self._format_scores()}.")
        assigned = scores.assigned | frozendict(entries)
        if (excess_points := self._compute_cost(assigned) - self.points) > 0:
            raise UserError(
                f"That is {format_count(excess_points, 'point')} more than your {self.points}."
                " Lower a score."
            )
        return assigned

    def apply_step(
        self, constraints: ScoreConstraints, scores: ScoreState, stat: str, delta: int
    ) -> frozendict[str, int]:
        """Move `stat` by `delta` positions among the listed scores."""
        listed_scores, score = sorted(self.costs), scores.assigned[stat]
        index = listed_scores.index(score) + delta
        new_score = listed_scores[index] if 0 <= index < len(listed_scores) else score + delta
        return self.apply_entries(constraints, scores, {stat: new_score})

    def get_remaining_points(self, scores: ScoreState) -> int:
        return self.points - self._compute_cost(scores.assigned)

    def is_complete(self, constraints: ScoreConstraints, scores: ScoreState) -> bool:
        """Return whether the remaining points are too few to raise any score."""
        remaining_points = self.get_remaining_points(scores)
        return not any(
            self.costs[next_score] - self.costs[score] <= remaining_points
            for score, next_score in pairwise(sorted(self.costs))
            if score in scores.assigned.values()
        )

    def _compute_cost(self, assigned: Mapping[str, int]) -> int:
        return sum(self.costs[score] for score in assigned.values())
