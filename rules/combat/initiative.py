"""The initiative order of a fight."""

from bisect import insort
from collections.abc import Collection, Iterable, Mapping
from copy import replace
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from rules.common.errors import UserError
from rules.common.text import normalize_name
from rules.rolls.model import AdvantageMode
from rules.sheet.model import Sheet

MAX_COMBATANTS = 75


@dataclass(frozen=True, slots=True)
class Foe:
    name: str
    added_by: int
    number: int = 0
    """Distinguishes foes with the same name. 0 for the first if it was added alone."""
    hit_points: int | None = None
    maximum: int | None = None
    game: str = ""
    """The id of the system that evaluates the foe."""
    creature: str = ""
    """The name of the system's creature that gives the foe its numbers and actions."""
    defence: int | None = None
    initiative_bonus: str = ""
    owner_id: int | None = None
    """The player who controls it, if it is a companion."""
    sheet: Sheet | None = None
    """What play has changed besides the hit points. See `foe_sheets`."""

    @property
    def is_down(self) -> bool:
        return self.hit_points == 0

    @property
    def suffix(self) -> str:
        return f" {self.number}" if self.number else ""

    def __str__(self) -> str:
        return self.name + self.suffix


@dataclass(frozen=True, slots=True)
class Combatant:
    id: int
    """The character ID, or for foes -1, -2 and so on, in the order added."""
    initiative: int
    foe: Foe | None = None
    bonus: str = ""
    advantage_mode: AdvantageMode | None = None
    is_fixed: bool = False
    """Whether a GM gave the initiative in place of a roll, so that no later round rolls it."""

    @property
    def modifier_text(self) -> str:
        """The bonus and the edge of the initiative roll, such as "+2, advantage"."""
        sign = "+" if self.bonus and self.bonus[0] not in "+-−" else ""
        return ", ".join(filter(None, [sign + self.bonus, self.advantage_mode]))

    @property
    def is_enemy(self) -> bool:
        return self.foe is not None and self.foe.owner_id is None

    @property
    def is_down(self) -> bool:
        return self.foe is not None and self.foe.is_down


@dataclass(frozen=True, slots=True)
class TurnPosition:
    """A round and its current combatant. Round 0 is the joining phase, before the first turn."""

    round: int = 0
    combatant_id: int = 0


@dataclass(frozen=True, slots=True)
class InitiativeOrder:
    combatants: tuple[Combatant, ...] = ()
    position: Annotated[TurnPosition, Field(alias="now")] = TurnPosition()
    lowest_first: bool = False
    foes_added: int = 0
    is_by_side: bool = False
    is_rolled_each_round: bool = False
    stored_rounds: frozendict[int, tuple[tuple[int, int], ...]] = frozendict()
    """The (combatant id, initiative) pairs of recent rounds, if each round is rolled."""

    @property
    def current_combatant(self) -> Combatant | None:
        current_id = self.position.combatant_id
        return next(
            (combatant for combatant in self.combatants if combatant.id == current_id), None
        )

    @property
    def character_ids(self) -> list[int]:
        return [combatant.id for combatant in self.combatants if combatant.foe is None]

    @property
    def foes(self) -> dict[int, Foe]:
        return {combatant.id: combatant.foe for combatant in self.combatants if combatant.foe}

    def get_combatant(self, combatant_id: int) -> Combatant:
        for combatant in self.combatants:
            if combatant.id == combatant_id:
                return combatant
        raise UserError("That combatant has left the fight. Choose another.")

    def require_capacity(self, count: int) -> None:
        if count > (remaining_capacity := MAX_COMBATANTS - len(self.combatants)):
            raise UserError(
                f"A fight holds {MAX_COMBATANTS} combatants, and has room for"
                f" {remaining_capacity} more. A GM can remove some with Manage."
            )

    def add_combatants(self, new_combatants: Iterable[Combatant]) -> InitiativeOrder:
        """Return a copy with `new_combatants` added and the position unchanged.

        A tie goes to the players' side, then to the combatant added first.
        """
        sign = 1 if self.lowest_first else -1
        combatants = list(self.combatants)
        for combatant in new_combatants:
            # Inserting, unlike sorting, keeps the ties that a GM has ordered.
            insort(
                combatants, combatant, key=lambda entry: (sign * entry.initiative, entry.is_enemy)
            )
        self.require_capacity(len(combatants) - len(self.combatants))
        return replace(self, combatants=tuple(combatants))

    def add_foes(self, new_foes: list[tuple[Combatant, Foe]]) -> InitiativeOrder:
        """Return a copy with each foe added as its combatant, which receives an id.

        The foes share one name, and are numbered after existing foes with that name.
        """
        name = normalize_name(new_foes[0][1].name)
        used_numbers = [
            max(foe.number, 1) for foe in self.foes.values() if normalize_name(foe.name) == name
        ]
        first_number = max(used_numbers, default=0) + 1 if used_numbers or len(new_foes) > 1 else 0
        new_combatants = [
            replace(
                combatant,
                id=-self.foes_added - 1 - index,
                foe=replace(foe, number=first_number + index),
            )
            for index, (combatant, foe) in enumerate(new_foes)
        ]
        return replace(
            self.add_combatants(new_combatants), foes_added=self.foes_added + len(new_foes)
        )

    def replace_foes(self, foes: Mapping[int, Foe]) -> InitiativeOrder:
        combatants = (
            replace(combatant, foe=foes[combatant.id]) if combatant.id in foes else combatant
            for combatant in self.combatants
        )
        return replace(self, combatants=tuple(combatants))

    def remove_combatants(self, combatant_ids: Collection[int]) -> InitiativeOrder:
        """Return a copy without `combatant_ids`.

        Advance the turn if the current combatant is removed.
        """
        remaining = tuple(
            combatant for combatant in self.combatants if combatant.id not in combatant_ids
        )
        position = self.position
        if position.combatant_id in combatant_ids:
            candidates = [
                combatant for combatant in remaining if not combatant.is_down
            ] or remaining
            position = self._find_adjacent_position(1, candidates) if candidates else TurnPosition()
        return replace(self, combatants=remaining, position=position)

    def advance_turn(self) -> InitiativeOrder:
        """Return a copy at the next turn, skipping foes with 0 hit points."""
        return replace(
            self, position=self._find_adjacent_position(1, self._require_active_combatants())
        )

    def rewind_turn(self) -> InitiativeOrder:
        """Return a copy at the previous turn, or at round 0 from the first turn."""
        if not self.position.round:
            raise UserError("No turn has been taken yet. Press Start.")
        previous_position = self._find_adjacent_position(-1, self._require_active_combatants())
        return replace(
            self, position=previous_position if previous_position.round else TurnPosition()
        )

    def _require_active_combatants(self) -> list[Combatant]:
        active_combatants = [combatant for combatant in self.combatants if not combatant.is_down]
        if not active_combatants:
            raise UserError("Nobody can take a turn. Press Join or Add foes first.")
        return active_combatants

    def _find_adjacent_position(self, step: int, candidates: Collection[Combatant]) -> TurnPosition:
        combatant_ids = [combatant.id for combatant in self.combatants]
        candidate_ids = {combatant.id for combatant in candidates}
        combatant_count = len(combatant_ids)
        # `turn_index` counts from 0 across all rounds, so round 0 ends at -1.
        turn_index = -1
        if self.position.round:
            current_index = combatant_ids.index(self.position.combatant_id)
            turn_index = (self.position.round - 1) * combatant_count + current_index
        turn_index += step
        while combatant_ids[turn_index % combatant_count] not in candidate_ids:
            turn_index += step
        round_index, combatant_index = divmod(turn_index, combatant_count)
        return TurnPosition(round_index + 1, combatant_ids[combatant_index])
