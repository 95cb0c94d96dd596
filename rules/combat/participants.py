"""A character or a foe, as the user or the target of a change."""

from copy import replace
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from rules.character.model import Character
from rules.combat import foe_sheets
from rules.combat.initiative import Foe
from rules.game_system.creature_schema import Creature
from rules.game_system.system import GameSystem
from rules.sheet import dying
from rules.sheet.conditions import collect_active_conditions
from rules.sheet.current_values import settle_resources
from rules.sheet.evaluator import SheetEvaluator
from rules.sheet.model import Sheet


class HealthState(StrEnum):
    UNHURT = "unhurt"
    HURT = "hurt"
    BLOODIED = "bloodied"
    DOWN = "down"


@dataclass(frozen=True)
class Participant:
    id: int
    """The character's id, or the foe's, which is negative and unique within its channel."""
    system: GameSystem
    subject: Character | Foe

    @classmethod
    def from_character(cls, character: Character) -> Participant:
        return cls(character.id, character.system, character)

    @property
    def character(self) -> Character | None:
        return self.subject if isinstance(self.subject, Character) else None

    @property
    def foe(self) -> Foe | None:
        return self.subject if isinstance(self.subject, Foe) else None

    @property
    def player_id(self) -> int | None:
        """The player of a character or a companion."""
        subject = self.subject
        return subject.owner_id if isinstance(subject, Foe) else subject.player_id

    @property
    def name(self) -> str:
        return self.character.name if self.character else str(self.subject)

    @cached_property
    def evaluator(self) -> SheetEvaluator:
        if isinstance(self.subject, Foe):
            return foe_sheets.build_foe_evaluator(self.system, self.subject)
        return self.subject.evaluator

    @property
    def sheet(self) -> Sheet:
        return self.evaluator.sheet

    @property
    def creature(self) -> Creature | None:
        """The entry that gives a foe its actions and resistances."""
        return foe_sheets.find_creature(self.system, self.foe) if self.foe else None

    @property
    def health_resource(self) -> str | None:
        """The resource that damage changes, or None if the participant has none."""
        if self.foe:
            has_health = self.foe.maximum is not None
            return foe_sheets.get_foe_health_resource(self.system) if has_health else None
        name = self.system.health_resource
        return name if name in self.evaluator.trackable_names else None

    @property
    def defence(self) -> int | None:
        name = self.system.file.combat.defence
        if self.foe and (self.foe.defence is None or not name):
            return self.foe.defence
        return self.evaluator.get_value(self.system.resolve_name(name)) if name else None

    @property
    def state(self) -> HealthState | None:
        """The participant's health in a word, which is all that players learn of a foe's."""
        if self.foe:
            current, maximum = self.foe.hit_points, self.foe.maximum
        elif (name := self.health_resource) and self.evaluator.resource_rules[name].starts_full:
            current = self.evaluator.get_current_value(name)
            maximum = self.evaluator.get_maximum(name)
        else:
            return None
        if current is None or maximum is None:
            return None
        if current <= 0:
            return HealthState.DOWN
        if current * 2 <= maximum:
            return HealthState.BLOODIED
        return HealthState.HURT if current < maximum else HealthState.UNHURT

    @property
    def can_act(self) -> bool:
        """Whether it is able to act. A character at 0 is, unless its game has `dying` rules."""
        if (self.foe and self.foe.is_down) or (
            dying.get_dying_state(self.evaluator) is not dying.DyingState.UP
        ):
            return False
        conditions = collect_active_conditions(self.evaluator).values()
        return not any(condition.incapacitates for condition in conditions)

    def replace_sheet(self, sheet: Sheet) -> Participant:
        """Return a copy with `sheet`, for the next step of an operation. Nothing is saved."""
        if isinstance(self.subject, Character):
            return replace(self, subject=replace(self.subject, posted_sheet=sheet))
        sheet = settle_resources(SheetEvaluator(self.system, sheet))
        return replace(self, subject=foe_sheets.apply_foe_sheet(self.system, self.subject, sheet))
