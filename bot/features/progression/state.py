"""Stored card states and route arguments for character progression."""

from dataclasses import dataclass, field
from typing import ClassVar

from rules.sheet.point_allocation import PointsByTarget


@dataclass(frozen=True, slots=True)
class PointAllocation:
    """A character's pending point allocation, by point type. `id` is the character's id."""

    KIND: ClassVar[str] = "points"

    id: int
    revision: int = 0
    entries: dict[str, PointsByTarget] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class AllocationRevision:
    """The allocation revision and point type that a card displayed.

    `point_type_index` is the type's index in the system file, or -1 if no points are unspent.
    """

    character_id: int
    revision: int
    point_type_index: int


@dataclass(frozen=True, slots=True)
class LevelGain:
    character_id: int
    level: int
    keys: tuple[str, ...]
    """Keys of the terms that this level added to `Sheet.fixed`."""


@dataclass(frozen=True, slots=True)
class LevelUp:
    """State of one /gm level-up command, as version 0.1.0 stored it for Undo."""

    KIND: ClassVar[str] = "level-up"

    id: int
    gains: tuple[LevelGain, ...]
