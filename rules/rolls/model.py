"""The logged roll, which contains all the dice of one interaction."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from rules.dice import RollResult
from rules.rolls.hash_chain import DieRoll, RolledExpression, SeedKind


class Visibility(StrEnum):
    PUBLIC = "public"
    PRIVATE = "private"
    BLIND = "blind"
    DRAFT = "draft"
    """Private until the sheet is posted."""

    @property
    def is_secret(self) -> bool:
        return self in (Visibility.PRIVATE, Visibility.BLIND)


class AdvantageMode(StrEnum):
    ADVANTAGE = "advantage"
    DISADVANTAGE = "disadvantage"


@dataclass(frozen=True, slots=True)
class CheckParameters:
    """The inputs of a check, sufficient to roll it again."""

    name: str
    difficulty: int | None = None
    bonus: str = ""
    advantage_mode: Annotated[AdvantageMode | None, Field(alias="edge")] = None


@dataclass(frozen=True, slots=True)
class CheckResult:
    """The result of a check. Any field can be unset, for example if there was no difficulty."""

    target: int | None = None
    passed: bool | None = None
    outcome: str = ""
    is_critical: bool = False
    """A critical success if `passed` is true, and a critical failure if it is false."""
    total: int | None = None
    """The total as the rule recomputed it, if that differs from the total of the dice."""

    def apply_to_result(self, result: RollResult) -> RollResult:
        total = result.total if self.total is None else self.total
        return result._replace(total=total, passed=self.passed)


@dataclass(frozen=True, slots=True)
class RollMetadata:
    """Descriptive data about a roll. It is excluded from the digest, so it can be erased."""

    title: str = ""
    player_name: str = ""
    character_name: str = ""
    input_text: Annotated[str, Field(alias="typed")] = ""
    """The expression as the player entered it."""
    notation: str = ""
    """The bound expression with its labels, from which the card is rendered again."""
    check: CheckParameters | None = None
    check_result: Annotated[CheckResult | None, Field(alias="verdict")] = None
    pass_condition: Annotated[str, Field(alias="passes")] = ""
    """The required relation of a check's total to its target, as written in the system file."""
    portrait_digest: str = ""
    """The character's `portrait_digest` at the time of the roll."""
    row_text: str = ""
    """The result of a roll on a random table."""


@dataclass(frozen=True, slots=True)
class RollReference:
    """Identifies a roll by its number and the fingerprint of its seed."""

    number: int
    fingerprint: str


@dataclass(frozen=True, slots=True)
class Roll:
    interaction_id: int
    table_id: int
    number: int
    period: int
    fingerprint: str
    notation_version: int
    dice: tuple[DieRoll, ...]
    parts: tuple[RolledExpression, ...]
    salt: str
    hash: str
    visibility: Visibility
    player_id: int | None
    character_id: int | None
    metadata: Annotated[RollMetadata, Field(alias="caption")]
    created_at: Annotated[datetime, Field(alias="at")]
    channel_id: int | None = None
    """None if the roll is for the whole table, or was made by release 0.1.0."""
    seed_kind: SeedKind = SeedKind.ORDINARY

    def is_visible_to(
        self, user_id: int, *, is_gm: bool, channel_ids: Collection[int] = ()
    ) -> bool:
        """Return whether `user_id`, who is known to see `channel_ids`, may see this roll."""
        if is_gm:
            return True
        if user_id == self.player_id:
            return self.visibility is not Visibility.BLIND
        return self.visibility is Visibility.PUBLIC and self.channel_id in (None, *channel_ids)
