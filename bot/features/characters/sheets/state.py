"""Types whose values are stored or encoded in custom_ids."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar


class ExportFormat(StrEnum):
    A4 = "pdf"
    LETTER = "letter"
    PNG = "png"
    JSON = "json"


@dataclass(frozen=True, slots=True)
class ErasedCharacterCount:
    """The number of rolled or played characters erased from a table since a GM acknowledged it."""

    KIND: ClassVar[str] = "erased"

    id: int
    """The table ID."""
    count: int
    last_at: int
    includes_unrolled: bool = False
    """Whether one had no dice, so that new sheets without dice also need approval."""
