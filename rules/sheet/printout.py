"""The system-independent, preformatted data that the sheet templates render."""

from dataclasses import dataclass
from enum import StrEnum

from rules.common.text import format_number


class SheetPage(StrEnum):
    """The titles of a sheet's pages, in display order."""

    STATS = "Stats"
    ACTIONS = "Actions"
    ITEMS = "Items"
    STORY = "Story"
    CHECKS = "Checks"


@dataclass(frozen=True, slots=True)
class Stat:
    name: str
    short: str
    score: int
    modifier: str = ""
    group: str = ""


@dataclass(frozen=True, slots=True)
class Resource:
    name: str
    current: int
    maximum: int | None
    group: str = ""
    short: str = ""

    @property
    def value_text(self) -> str:
        return format_number(self.current) + ("" if self.maximum is None else f"/{self.maximum}")

    def __str__(self) -> str:
        return f"{self.name} {self.value_text}"


@dataclass(frozen=True, slots=True)
class Value:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class Trait:
    name: str
    value: str
    group: str = ""
    trained: bool = False
    equals_modifier: bool = False
    """Whether the trait is untrained and its value is its stat's modifier."""


@dataclass(frozen=True, slots=True)
class Detail:
    label: str
    text: str


@dataclass(frozen=True, slots=True)
class ListingRow:
    name: str
    note: str = ""
    is_active: bool = False
    """Whether an item is equipped or a spell is prepared."""


@dataclass(frozen=True, slots=True)
class ListingGroup:
    heading: str
    rows: tuple[ListingRow, ...]


@dataclass(frozen=True, slots=True)
class Listing:
    title: str
    summary: str
    groups: tuple[ListingGroup, ...]


@dataclass(frozen=True, slots=True)
class Printout:
    name: str
    subtitle: str
    """The game, the level and the player."""
    stats: tuple[Stat, ...]
    resources: tuple[Resource, ...] = ()
    values: tuple[Value, ...] = ()
    traits: tuple[Trait, ...] = ()
    details: tuple[Detail, ...] = ()
    notes: tuple[str, ...] = ()
    """Footnotes: the creation method, the house values and the game's credit."""
    listings: tuple[Listing, ...] = ()
    conditions: tuple[str, ...] = ()
