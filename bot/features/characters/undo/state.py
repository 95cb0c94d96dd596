"""The stored state of an Undo button."""

from dataclasses import dataclass
from typing import ClassVar

from rules.sheet.undo import SheetPatch

CHARACTER_TARGET = "character"


@dataclass(frozen=True, slots=True)
class TargetPatch:
    """One sheet's patch. `kind` selects the loader that finds the sheet by `target_id`."""

    target_id: int
    patch: SheetPatch
    kind: str = CHARACTER_TARGET
    container_id: int = 0
    """The id of the card state that holds the sheet, if it is not a character's."""


@dataclass(frozen=True, slots=True)
class UndoRecord:
    """What one operation changed on any number of sheets."""

    KIND: ClassVar[str] = "undo"

    id: int
    description: str
    """Plain text without character names, such as "HP 16 → 12" or "Level up"."""
    patches: tuple[TargetPatch, ...]
    player_id: int | None = None
    """The player who may undo it. GMs always may."""
    allows_partial: bool = False
    """Whether the other sheets are reverted when one cannot be."""
    is_undone: bool = False
    is_transfer: bool = False
    """Whether every sheet must be in play, because reverting only one would duplicate items."""
    source_id: int = 0
    """The participant that acted. `description` may be its text, so both are erased together."""
    erased_count: int = 0
    """The number of patches that were erased with their characters."""
