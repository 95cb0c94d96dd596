"""Stored state of the rolls feature."""

from dataclasses import dataclass
from typing import ClassVar

from rules.character.request import MessageReference


@dataclass(frozen=True, slots=True)
class RollPlaceholder:
    """The public card of a hidden roll, which a reveal from any other card must replace."""

    KIND: ClassVar[str] = "roll-placeholder"

    id: int
    """The roll's interaction ID."""
    card: MessageReference
