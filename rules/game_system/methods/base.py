"""The interface and data types that all score generation methods share."""

from abc import abstractmethod
from collections.abc import Mapping
from copy import replace
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache, partial
from typing import Annotated

from pydantic import Field

from rules import dice
from rules.common.errors import UserError
from rules.dice.binding import rewrite_tree
from rules.dice.intervals import compute_dice_interval
from rules.dice.nodes import Chain, Dice, Explode, Number
from rules.game_system.field_types import Hint, Name, Section
from rules.game_system.ruling import Ruling

MAX_DICE_PER_SCORE = 20
MAX_TOTAL_RANGE = 2000
"""Maximum range of the sum of all scores. With the dice limit, it keeps its distribution cheap."""
_EXPLOSION_BOUND = 100_000


class InputMode(Enum):
    """How the player enters the scores, which determines the card's components."""

    FIXED = auto()
    ASSIGN = auto()
    SPEND = auto()
    MANUAL = auto()


@dataclass(frozen=True, slots=True)
class ScoreConstraints:
    """The stats that need a score, and the allowed range of a score before bonuses."""

    stats: tuple[str, ...]
    spellings: frozendict[str, str]
    min: int | None
    max: int | None

    def require_in_range(self, message_prefix: str, low: int, high: int) -> None:
        if self.min is not None and low < self.min:
            raise UserError(
                f"{message_prefix} {low}, but the lowest score in this game is {self.min}."
            )
        if self.max is not None and high > self.max:
            raise UserError(
                f"{message_prefix} {high}, but the highest score in this game is {self.max}."
            )


@dataclass(frozen=True, slots=True)
class ScoreRoll:
    total: int
    kept: tuple[int, ...]
    dropped: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class ScoreState:
    rolls: Annotated[tuple[ScoreRoll, ...], Field(alias="thrown")] = ()
    assigned: Annotated[frozendict[str, int], Field(alias="placed")] = frozendict()
    """Each stat's score before bonuses, in order of assignment."""

    @property
    def rolled_total(self) -> int:
        return sum(roll.total for roll in self.rolls)


class ScoreMethod(Section):
    name: Name
    hint: Hint = ""

    @property
    @abstractmethod
    def input_mode(self) -> InputMode: ...

    @property
    def allowed_grants(self) -> tuple[Ruling, ...]:
        """The grants, such as a reroll, that a GM can give for this method's dice."""
        return ()

    @abstractmethod
    def format_description(self) -> str: ...

    def validate_constraints(self, constraints: ScoreConstraints) -> None:
        """Raise `UserError` if the method cannot be completed within `constraints`."""

    def is_compatible(self, constraints: ScoreConstraints) -> bool:
        try:
            self.validate_constraints(constraints)
        except UserError:
            return False
        return True

    def get_formulas(self, constraints: ScoreConstraints) -> tuple[str, ...]:
        """Return the dice formulas that are rolled when the method starts."""
        return ()

    def get_initial_scores(
        self, constraints: ScoreConstraints, rolls: tuple[ScoreRoll, ...]
    ) -> frozendict[str, int]:
        return frozendict()

    @abstractmethod
    def apply_entries(
        self, constraints: ScoreConstraints, scores: ScoreState, entries: Mapping[str, int]
    ) -> frozendict[str, int]:
        """Return the assigned scores after applying `entries`, the parsed input line."""

    def apply_step(
        self, constraints: ScoreConstraints, scores: ScoreState, stat: str, delta: int
    ) -> frozendict[str, int]:
        """Return the assigned scores after a + or − button changes `stat` by `delta`."""
        return self.apply_entries(constraints, scores, {stat: scores.assigned.get(stat, 0) + delta})

    def get_unassigned_values(self, scores: ScoreState) -> list[int]:
        """Return the values that are not assigned yet, in descending order."""
        return []

    def get_remaining_points(self, scores: ScoreState) -> int:
        return 0

    def is_complete(self, constraints: ScoreConstraints, scores: ScoreState) -> bool:
        return len(scores.assigned) == len(constraints.stats)


@lru_cache(maxsize=512)
def compute_score_bounds(formula: str, stat_count: int) -> tuple[int, int]:
    """Return the minimum and maximum of `formula`, which must be finite and within the limits."""
    expr = dice.parse_formula(formula)
    if not dice.has_dice(expr):
        raise UserError(f"“{formula}” has no dice in it. Use something like 3d6, or an array.")
    bounds = dice.compute_bounds(rewrite_tree(expr, _replace_unbounded_dice))
    if bounds is None:
        raise UserError(f"“{formula}” could divide by zero. Change the divisor.")
    if bounds != dice.compute_bounds(
        rewrite_tree(expr, partial(_replace_unbounded_dice, bound=2 * _EXPLOSION_BOUND))
    ):
        raise UserError(f"“{formula}” has no highest result. Cap it, as in min({formula}, 18).")
    if (
        dice.count_dice(expr) > MAX_DICE_PER_SCORE
        or (bounds[1] - bounds[0]) * stat_count > MAX_TOTAL_RANGE
    ):
        raise UserError(
            f"“{formula}” is too large. A score takes at most {MAX_DICE_PER_SCORE} dice, and the"
            f" highest and lowest totals of all scores may be at most {MAX_TOTAL_RANGE:,} apart."
        )
    return bounds


def _replace_unbounded_dice(node: dice.Expr, bound: int = _EXPLOSION_BOUND) -> dice.Expr | None:
    """Replace dice that can explode indefinitely with an expression that extends to `bound`.

    If a formula's bounds do not depend on `bound`, the formula caps those dice.
    """
    if not isinstance(node, Dice) or dice.compute_bounds(node) is not None:
        return None
    operators = [
        replace(operator, once=True) if isinstance(operator, Explode) else operator
        for operator in node.operators
    ]
    low, _ = compute_dice_interval(replace(node, operators=tuple(operators)))
    excess_die = Dice(1, bound)
    negative_terms = (("-", excess_die),) if low < 0 else ()
    return Chain(Number(low - 1), (("+", excess_die), *negative_terms))
