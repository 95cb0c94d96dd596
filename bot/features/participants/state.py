"""Stored state of a channel's fight, and of a table's saved creatures."""

from copy import replace
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from pydantic import Field

from rules.character.request import MessageReference
from rules.combat.damage_log import DamageEntry
from rules.combat.initiative import Foe, InitiativeOrder, TurnPosition
from rules.sheet.model import DeathSaveTally


@dataclass(frozen=True, slots=True)
class PreviousFight:
    key: int
    order: InitiativeOrder
    damage_log: tuple[DamageEntry, ...] = ()


@dataclass(frozen=True, slots=True)
class TurnStart:
    """What was true when the turn at `position` began."""

    position: TurnPosition
    ended_conditions: frozendict[int, tuple[str, ...]]
    tally: DeathSaveTally | None
    """The combatant's tally if it was dying. A different tally means that it has saved since."""


@dataclass(frozen=True, slots=True)
class Fight:
    KIND: ClassVar[str] = "fight"
    IS_BATCH_LOADED: ClassVar[bool] = True

    id: int
    """The channel ID. A channel has one fight at a time."""
    key: int
    """ID of the interaction that started the fight.

    Components carry it, so those of an earlier fight have no effect.
    """
    order: InitiativeOrder = field(default_factory=InitiativeOrder)
    card: MessageReference | None = None
    ended: bool = False
    last_roll: tuple[int, str] | None = None
    """The latest roll's number and seed fingerprint."""
    previous: Annotated[PreviousFight | None, Field(alias="earlier")] = None
    """Kept for Resume, because a new fight can start before an accidental End is noticed."""
    notice: MessageReference | None = None
    """The turn notice whose button is live, or the summary of an ended fight."""
    notice_position: TurnPosition | None = None
    """The turn of `notice`, which lags until the next notice is posted."""
    notice_roll_number: int = 0
    """The table's next roll number when `notice` was posted."""
    damage_log: tuple[DamageEntry, ...] = ()
    turn_start: TurnStart | None = None
    death_save_rounds: frozendict[int, int] = frozendict()
    """By character id, the round of the latest death save."""

    def has_death_save(self, character_id: int) -> bool:
        """Return whether `character_id` has rolled a death save in the current round."""
        return self.death_save_rounds.get(character_id, -1) >= self.order.position.round

    def remove_foes_added_by(self, user_id: int) -> Fight:
        """Return a copy without the foes that `user_id` added or owns, here or in `previous`."""

        def remove_foes(order: InitiativeOrder) -> InitiativeOrder:
            return order.remove_combatants(
                [
                    foe_id
                    for foe_id, foe in order.foes.items()
                    if user_id in (foe.added_by, foe.owner_id)
                ]
            )

        previous = self.previous and replace(self.previous, order=remove_foes(self.previous.order))
        return replace(self, order=remove_foes(self.order), previous=previous)

    def create_successor(self, successor: PreviousFight) -> Fight:
        """Return the channel's next fight. This one becomes `previous` unless it is empty."""
        snapshot = PreviousFight(self.key, self.order, self.damage_log)
        # Foe ids are not reused, so that a button of an earlier fight cannot select a new foe.
        foes_added = max(self.order.foes_added, successor.order.foes_added)
        return Fight(
            self.id,
            successor.key,
            replace(successor.order, foes_added=foes_added),
            previous=snapshot if self.order.combatants else self.previous,
            damage_log=successor.damage_log,
        )


@dataclass(frozen=True, slots=True)
class SavedCreature:
    """A foe that a GM keeps for later fights. It never expires."""

    KIND: ClassVar[str] = "creature"

    id: int
    foe: Foe
