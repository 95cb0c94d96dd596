"""Stored state and route arguments of the tables feature."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from rules.table.settings_changes import NamedId


@dataclass(frozen=True, slots=True)
class PendingTable:
    """A new table that awaits the decision whether to move its channel's characters."""

    KIND: ClassVar[str] = "new-table"

    id: int
    name: str
    channel: NamedId


@dataclass(frozen=True, slots=True)
class ImportSummary:
    """The contents of a valid table archive."""

    name: str
    system_name: str
    """Empty if the table has no uploaded system."""
    character_count: int
    draft_count: int
    player_count: int
    request_count: int
    event_count: int
    roll_count: int
    unproven_roll_count: int


@dataclass(frozen=True, slots=True)
class PendingImport:
    """The uploaded parts of a table archive, which await a GM's confirmation."""

    KIND: ClassVar[str] = "import"

    id: int
    """The table ID."""
    revision: int = 0
    """The ID of the interaction that uploaded the latest part."""
    version: int | None = None
    header_digest: str | None = None
    """None, like `version`, until the first part is uploaded."""
    part_numbers: tuple[int, ...] = ()
    file_sizes: dict[str, int] = field(default_factory=dict)
    """The unpacked size of each `ArchiveFile`, by path."""
    notes: tuple[str, ...] = ()
    summary: ImportSummary | None = None
    """Set once the archive is complete and valid."""


@dataclass(frozen=True, slots=True)
class ArchiveFile:
    """A stored `PackedFile` of a `PendingImport`. `id` is a hash of its path."""

    KIND: ClassVar[str] = "import-file"

    id: int
    size_bytes: int
    content: str


@dataclass(frozen=True, slots=True)
class TableRevision:
    """A table ID and the revision of its settings when a card was rendered."""

    id: int
    revision: int


@dataclass(frozen=True, slots=True)
class TableDeletionTarget:
    """The table to delete.

    A default table is recreated with the same ID, so `fingerprint` identifies the instance.
    """

    table_id: int
    fingerprint: str


@dataclass(frozen=True, slots=True)
class PageCursor:
    """A page position relative to an adjacent event, so that new events do not shift the page."""

    event_number: int = 0
    """Number of the adjacent event, or 0 for the latest page."""
    newer: bool = False


class MethodType(StrEnum):
    DICE = "dice"
    ARRAY = "array"
    POINT_BUY = "point-buy"
    MANUAL = "manual"
