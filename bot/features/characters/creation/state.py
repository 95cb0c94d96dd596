"""The stored state of the card for entering a character from paper."""

from dataclasses import dataclass
from typing import ClassVar

from rules.creation.paper_entry import PaperSheet


@dataclass(frozen=True, slots=True)
class PaperEntry:
    KIND: ClassVar[str] = "paper"

    id: int
    """The id of the player, who has at most one entry at a table."""
    system_id: str
    paper: PaperSheet
