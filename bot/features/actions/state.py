"""Stored state of the actions feature."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from rules.character.request import MessageReference
from rules.combat.actions.amendments import Amendment
from rules.combat.actions.effects import Effects
from rules.combat.actions.model import Resolution
from rules.combat.resistances import Resistances
from rules.rolls.model import AdvantageMode, RollReference

_NO_EFFECTS = Effects()


class Consent(StrEnum):
    GIVEN = "given"
    REQUIRED = "required"
    DECLINED = "declined"


@dataclass(frozen=True, slots=True)
class ParticipantEntry:
    """One participant's part in a use. Its name is never stored, so erasure need not visit it."""

    participant_id: int
    consent: Consent = Consent.GIVEN
    effects: Effects = field(default_factory=Effects)
    is_applied: bool = False
    changes: tuple[str, ...] = ()
    resistances: Resistances = field(default_factory=Resistances)
    """As they were when `effects` was first applied."""
    protects_conditions: bool = False
    """Whether only the actor's own conditions can be replaced, as when a player targets a foe."""

    @property
    def applied_effects(self) -> Effects:
        return self.effects if self.is_applied else _NO_EFFECTS

    @property
    def is_waiting(self) -> bool:
        return self.consent is Consent.REQUIRED and self.effects.needs_consent


@dataclass(frozen=True, slots=True)
class ActionUse:
    KIND: ClassVar[str] = "action-use"

    id: int
    """Also the id of its Undo record."""
    user_id: int
    resolution: Resolution
    entries: tuple[ParticipantEntry, ...]
    """The actor's, then the other targets'."""
    advantage_mode: AdvantageMode | None = None
    repeat_count: int = 0
    """The number of attacks before this one in a series of extra attacks."""
    is_repeated: bool = False
    rolls: tuple[RollReference, ...] = ()
    has_undo: bool = False
    pending_amendment: Amendment | None = None
    revision: int = 0
    card: MessageReference | None = None
    ends_turn: bool = False
    """Whether the foe's turn is to end once no attack awaits a ruling."""

    @property
    def concentration_id(self) -> int | None:
        return self.id if self.resolution.needs_concentration else None


@dataclass(frozen=True, slots=True)
class TargetSelection:
    """The targets that are selected on the pages of one picker."""

    KIND: ClassVar[str] = "action-targets"

    id: int
    participant_ids: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Picker:
    """The state of a picker, which its custom_ids carry. The field order is part of the routes."""

    id: int
    """The interaction that opened it. It becomes the use's id, so a picker is used only once."""
    actor_id: int
    action_key: int = 0
    """From `get_action_key`. 0 selects the first action."""
    slot_level: int = 0
    edge: int = 0
    """1 is advantage, and -1 is disadvantage."""
    repeat_count: int = 0
    action_page: int = 0
    target_page: int = 0
    keeps_turn: bool = False
    """Whether a foe stays the current combatant after the action."""


EDGE_MODES = {1: AdvantageMode.ADVANTAGE, 0: None, -1: AdvantageMode.DISADVANTAGE}
