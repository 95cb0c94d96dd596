"""Random tables: rows of text over a dice roll."""

import re
from typing import Annotated

from pydantic import Field

from rules import dice
from rules.game_system.field_types import Formula, Paragraph, Section

INLINE_ROLL_PATTERN = re.compile(r"\[\[([^\[\]]*)\]\]")
"""Matches dice in a row's text, such as `[[2d6]] wolves`."""


class RandomTable(Section):
    dice: Formula
    rows: Annotated[frozendict[str, Paragraph], Field(min_length=1, max_length=200)]


def parse_table_dice(formula: str) -> dice.Expr:
    return dice.parse_formula(formula, has_digit_dice=True)
