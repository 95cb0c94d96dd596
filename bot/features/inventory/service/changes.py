"""Save a change to items or spells, with its history entry and its Undo record."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass

from bot.application.table_context import TableContext
from bot.features.characters.service import CharacterViewModel, save_character_change
from bot.features.characters.undo.service import record_undo
from rules.character.model import Character
from rules.sheet import diff
from rules.sheet.model import Sheet


@dataclass(frozen=True, slots=True)
class ChangeViewModel:
    character_views: list[CharacterViewModel]
    """The changed characters. The first is the subject of `description`."""
    description: str
    value_changes: list[str]
    undo_id: int | None
    notes: Sequence[str] = ()


async def save_change(
    context: TableContext,
    character: Character,
    sheet: Sheet,
    description: str,
    other_changes: Sequence[tuple[Character, Sheet, str]] = (),
) -> ChangeViewModel:
    """Save `sheet` and `other_changes` as one operation. `description` is a past-tense phrase."""
    changes = [(character, sheet, description), *other_changes]
    views = [
        await save_character_change(context, before, replace(before, posted_sheet=after), text)
        for before, after, text in changes
    ]
    pairs = [(change[0], view.character) for change, view in zip(changes, views, strict=True)]
    return ChangeViewModel(
        views,
        description,
        diff.diff_values(character.evaluator, views[0].character.evaluator),
        record_undo(context, description, pairs, is_transfer=bool(other_changes)),
    )
