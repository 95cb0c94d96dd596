"""Grants: permissions to re-roll, swap or restart, given by a GM or a house rule."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from rules.game_system.ruling import Ruling

GRANT_NOUNS = {
    Ruling.REROLL: "re-roll",
    Ruling.SWAPS: "swap",
    Ruling.D6: "die re-roll",
    Ruling.RESTART: "restart",
}
"""The name of one use of each kind of grant."""


@dataclass(frozen=True, slots=True)
class Grant:
    id: int
    kind: Ruling
    gm_id: int | None
    """None for a grant from a house rule."""
    amount: int = 1
    """The number of uses. For a d6 grant, 0 until it is rolled and then the rolled value."""
    use_count: Annotated[int, Field(alias="used")] = 0
    is_expired: Annotated[bool, Field(alias="lapsed")] = False

    @property
    def awaits_roll(self) -> bool:
        return self.amount == 0 and not self.is_expired

    @property
    def remaining_uses(self) -> int:
        return 0 if self.is_expired else self.amount - self.use_count

    @property
    def is_unused(self) -> bool:
        is_rolled = self.kind is Ruling.D6 and self.amount > 0
        return not (self.use_count or is_rolled)


def create_grant(grant_id: int, ruling: Ruling, gm_id: int | None, swap_count: int = 1) -> Grant:
    amounts = {Ruling.SWAPS: swap_count, Ruling.D6: 0}
    return Grant(grant_id, ruling, gm_id, amounts.get(ruling, 1))
