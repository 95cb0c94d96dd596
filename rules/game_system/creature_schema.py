"""The schema of a system's creatures. A compendium supplies the same entries as a file."""

import re
from fractions import Fraction
from math import floor
from typing import Annotated

from pydantic import Field

from rules.game_system.action_schema import ActionSource
from rules.game_system.entry_schema import Entry
from rules.game_system.field_types import MAX_NUMBER, Formula, Name, Number

_TERM = r"(?:\d{0,7}[dD]\d{1,7}|\d{1,7})"
HIT_POINTS_PATTERN = re.compile(rf"\s*{_TERM}(?:\s*[+-]\s*{_TERM})*\s*", re.ASCII)
_TERM_PATTERN = re.compile(r"(?P<sign>-?)\s*(?=[\ddD])(?P<count>\d*)(?:[dD](?P<sides>\d+))?")


class Creature(Entry, ActionSource):
    hp: Formula = ""
    """A number, or dice whose average is used."""
    defence: Number | None = None
    initiative: Formula = ""
    """A bonus to the initiative roll. Empty rolls as a character with `numbers` does."""
    numbers: Annotated[frozendict[Name, Number], Field(max_length=100)] = frozendict()
    """Stats, traits, values and resource maximums, which replace the system's formulas."""


def compute_average_hit_points(creature: Creature) -> int | None:
    """Return the average of `hp`, which must match `HIT_POINTS_PATTERN`, rounded down."""
    if not creature.hp:
        return None
    total = Fraction()
    for term in _TERM_PATTERN.finditer(creature.hp):
        sign = -1 if term["sign"] == "-" else 1
        count = int(term["count"] or 1)
        total += sign * (count * Fraction(int(term["sides"]) + 1, 2) if term["sides"] else count)
    return max(1, min(floor(total), MAX_NUMBER))
