"""The stored state of a save prompt."""

from dataclasses import dataclass
from typing import ClassVar

from rules.character.request import MessageReference


@dataclass(frozen=True, slots=True)
class SavePrompt:
    """The card that offers a concentration save."""

    KIND: ClassVar[str] = "save prompt"

    id: int
    """The card's message id."""
    caster_id: int
    card: MessageReference
