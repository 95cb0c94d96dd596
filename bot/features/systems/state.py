"""Stored state of an unconfirmed system upload."""

from dataclasses import dataclass
from typing import ClassVar

from rules.game_system.loader import load_system
from rules.game_system.system import GameSystem


@dataclass(frozen=True, slots=True)
class PendingUpload:
    """A validated system file that awaits a GM's confirmation."""

    KIND: ClassVar[str] = "upload"

    id: int
    source: str
    """Empty to remove the table's upload."""

    @property
    def upload(self) -> GameSystem | None:
        return load_system(self.source) if self.source else None
