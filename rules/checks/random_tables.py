"""Roll on a system's random tables."""

import re

from rules.common.text import format_number, index_spellings, normalize_whitespace, resolve_name
from rules.game_system.lookup import LookupTable
from rules.game_system.random_tables import INLINE_ROLL_PATTERN, parse_table_dice
from rules.game_system.schema import Detail
from rules.game_system.system import GameSystem
from rules.rolls.recorder import RollRecorder
from rules.sheet.questions import MAX_LONG_TEXT_LENGTH, MAX_SHORT_TEXT_LENGTH


def roll_on_table(system: GameSystem, name: str, recorder: RollRecorder) -> str:
    """Roll on the table `name`, and return the row's text with its own dice rolled."""

    def roll_inline_dice(match: re.Match[str]) -> str:
        return format_number(recorder.roll_total(parse_table_dice(match[1]), ""))

    table = system.file.random[name]
    total = recorder.roll_total(parse_table_dice(table.dice), name)
    row_text = LookupTable(table.rows, allows_gaps=True)(total)
    return normalize_whitespace(INLINE_ROLL_PATTERN.sub(roll_inline_dice, row_text))


def roll_detail(system: GameSystem, detail: Detail, recorder: RollRecorder) -> str:
    """Return the answer to `detail`, rolled on its random table."""
    name = resolve_name(detail.random or "", index_spellings(system.file.random), "random table")
    text = roll_on_table(system, name, recorder)
    if detail.options:
        return resolve_name(text, index_spellings(detail.options), "option")
    return text[: MAX_LONG_TEXT_LENGTH if detail.long else MAX_SHORT_TEXT_LENGTH].rstrip()
