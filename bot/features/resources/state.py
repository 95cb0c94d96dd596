"""Stored state of rests and tracked resource changes."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from pydantic import Field

from rules.sheet.resources import ResourceChange


@dataclass(frozen=True, slots=True)
class RestResult:
    character_id: int
    rest_type: Annotated[str, Field(alias="kind")]
    changes: Annotated[tuple[ResourceChange, ...], Field(alias="shifts")]
    baseline: tuple[tuple[str, int], ...] = ()
    """The value after the rest of each resource that spending recovers. A loss ends the rest."""
    ended_conditions: tuple[str, ...] = ()

    @property
    def descriptions(self) -> list[str]:
        return [*map(str, self.changes), *self.ended_conditions]


@dataclass(frozen=True, slots=True)
class Rest:
    KIND: ClassVar[str] = "rest"

    id: int
    pending_character_ids: Annotated[tuple[int, ...], Field(alias="waiting")]
    """Characters for whose game no rest type has been selected yet."""
    results: Annotated[tuple[RestResult, ...], Field(alias="rested")] = ()
    undone: bool = False
    """Only version 0.1.0 set this."""


@dataclass(frozen=True, slots=True)
class TrackedChange:
    """State of one /track command.

    It is pending until `applied_change` is set. Only version 0.1.0 set `undo_change`.
    """

    KIND: ClassVar[str] = "track"

    id: int
    character_id: int
    resource: str
    input_text: Annotated[str, Field(alias="typed")]
    applied_change: Annotated[ResourceChange | None, Field(alias="shift")] = None
    roll_id: int | None = None
    undo_change: Annotated[ResourceChange | None, Field(alias="undoing")] = None
    absorbed_changes: tuple[ResourceChange, ...] = ()
