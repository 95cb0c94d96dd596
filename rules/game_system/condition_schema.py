"""The schema of conditions, dying and concentration. See docs/system-combat.md."""

from typing import Annotated

from pydantic import Field

from rules.game_system.action_schema import ActionSource, Tags
from rules.game_system.entry_schema import Entry
from rules.game_system.field_types import Formula, Name, Section

MAX_CONDITIONS = 100

ALL_CHECKS = "all checks"
ATTACKS = "attacks"
ATTACKS_AGAINST = "attacks against"
"""Subjects that any system has. A tag can precede the last two, as in `melee attacks`."""
DAMAGE_VARIABLE = "damage"

_Count = Annotated[int, Field(strict=True, ge=0, le=20)]
_Threshold = Annotated[_Count, Field(ge=1)]


class Condition(Entry, ActionSource):
    """A subject is a check, a group of checks, or one of the constants above."""

    advantage: Tags = ()
    disadvantage: Tags = ()
    bonuses: Annotated[frozendict[Name, Formula], Field(max_length=20)] = frozendict()
    """Added to the rolls of a subject, or to a value such as a defence."""
    fails: Tags = ()
    """The subjects that fail whatever the dice show."""
    critical: Tags = ()
    """The attacks that are critical whenever they hit."""
    incapacitates: bool = False
    """Whether it ends the bearer's concentration."""
    includes: Annotated[tuple[Name, ...], Field(max_length=5)] = ()
    exclusive: Name | None = None
    """The group of which a bearer has at most one condition."""


Conditions = Annotated[frozendict[Name, Condition], Field(max_length=MAX_CONDITIONS)]


class DyingRules(Section):
    """What happens to a character whose health is 0 or less."""

    condition: Name | None = None
    check: Name | None = None
    """The death save. With None, only `condition` and `fatal_damage` apply."""
    successes: _Threshold = 3
    failures: _Threshold = 3
    critical_failures: _Threshold = 1
    """The failures that a critical failure counts as."""
    critical_healing: _Count = 0
    """The health that a critical success restores."""
    damage_failures: _Count = 0
    critical_damage_failures: _Count | None = None
    fatal_damage: Formula = ""
    """The damage beyond 0, from one hit, that kills at once."""


class ConcentrationRules(Section):
    check: Name
    difficulty: Formula = ""
    """A formula that can read `damage`. Empty uses the check's own target."""
