"""Stored state and route arguments of the fairness feature."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class PendingReveal:
    """An ended period, stored until its seed has been posted."""

    KIND: ClassVar[str] = "reveal"

    id: int
    """The table ID."""
    period: int


@dataclass(frozen=True, slots=True)
class RollLogQuery:
    """Filters for the roll log. A `player_id` or `character_id` of 0 matches all."""

    table_id: int
    player_id: int
    character_id: int
