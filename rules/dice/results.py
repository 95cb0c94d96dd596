"""Roll results. They are named tuples because those are cheap to construct in bulk."""

from typing import NamedTuple

from rules.dice.nodes import Dice, Expr


class Die(NamedTuple):
    sides: int
    value: int
    # The rolled faces, several if explosions were compounded into this die. A clamp changes only
    # `value`.
    faces: tuple[int, ...]
    kept: bool = True
    rerolled: bool = False  # Replaced by the next die, and therefore not kept.
    exploded: bool = False
    score: int = 0  # When counting successes: 1 for a success, -1 for a failure.


class Pool(NamedTuple):
    """The dice of one term, such as `4d6kh3`."""

    term: Dice
    dice: tuple[Die, ...]
    total: int


class RollResult(NamedTuple):
    expr: Expr
    total: int  # For a comparison, the total of the left side.
    pools: tuple[Pool, ...]  # In left-to-right order.
    passed: bool | None = None

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple([die for pool in self.pools for die in pool.dice])

    @property
    def natural_d20(self) -> int | None:
        """The face of the only kept d20, or None unless exactly one is kept."""
        natural = None
        for pool in self.pools:
            for die in pool.dice:
                if die.sides != 20:
                    break
                if die.kept:
                    if natural is not None:
                        return None
                    natural = die.faces[0]
        return natural
