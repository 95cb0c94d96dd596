"""Group a dice term's operators into the stages in which its odds are computed."""

import math
from dataclasses import dataclass

from rules.dice.arithmetic import get_trigger_faces, resolve_dice_size
from rules.dice.nodes import Clamp, CountSuccesses, Dice, Explode, Keep, Reroll

_TRUNCATION_PROBABILITY = 1e-6  # Explosion chains at most this probable are truncated.


@dataclass(frozen=True, slots=True)
class PoolPlan:
    """A dice term's operators by stage. A clamp preserves order, so it can precede any keep."""

    count: int
    faces: range
    before_explosion: tuple[Reroll | Clamp, ...]  # Applied to the initial dice only.
    explosion: Explode | None
    after_explosion: tuple[Reroll | Clamp, ...]
    keeps: tuple[Keep, ...]
    success_counter: CountSuccesses | None

    @property
    def exploding_face_count(self) -> int:
        return len(get_trigger_faces(self.explosion, self.faces)) if self.explosion else 0

    @property
    def explosion_depth(self) -> int:
        """The maximum number of dice that one die can add. The last one does not explode."""
        if self.explosion is None:
            return 0
        probability = self.exploding_face_count / len(self.faces)
        if self.explosion.once or not probability:
            return 1
        return math.ceil(math.log(_TRUNCATION_PROBABILITY, probability))

    @property
    def adds_dice(self) -> bool:
        return self.explosion is not None and not self.explosion.compound

    def get_kept_indexes(self, count: int) -> range:
        """Return the indexes of the kept dice among `count` dice sorted in ascending order."""
        indexes = range(count)
        for keep in self.keeps:
            indexes = indexes[keep.kept_slice]
        return indexes

    @property
    def tracked_dice(self) -> Keep | None:
        """The dice of an exploding pool whose faces must be tracked, or None for all of them."""
        first_keep = self.keeps[0]
        if first_keep.kind in ("kh", "kl"):
            return first_keep
        if len(self.keeps) == 1:
            return Keep("kh" if first_keep.kind == "dh" else "kl", first_keep.count)
        return None

    def score_value(self, value: int) -> int:
        return self.success_counter.score_value(value) if self.success_counter else value


def build_pool_plan(dice: Dice) -> PoolPlan:
    count, sides = resolve_dice_size(dice)
    before_explosion: list[Reroll | Clamp] = []
    after_explosion: list[Reroll | Clamp] = []
    keeps = []
    explosion = success_counter = None
    for operator in dice.operators:
        match operator:
            case Explode():
                explosion = operator
            case Keep():
                keeps.append(operator)
            case CountSuccesses():
                success_counter = operator
            case _:
                (after_explosion if explosion else before_explosion).append(operator)
    faces = dice.get_faces(sides)
    return PoolPlan(
        count,
        faces,
        tuple(before_explosion),
        explosion,
        tuple(after_explosion),
        tuple(keeps),
        success_counter,
    )
