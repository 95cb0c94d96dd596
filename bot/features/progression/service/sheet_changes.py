"""Save and log a GM's change to a sheet."""

from copy import replace
from dataclasses import dataclass

from bot.application.event_recording import record_event
from bot.application.table_context import TableContext
from bot.features.characters.service import CharacterViewModel, build_change_view, save_character
from rules.character.model import Character
from rules.sheet import diff
from rules.sheet.model import Sheet


@dataclass(frozen=True, slots=True)
class SheetChange:
    before: Character
    character_view: CharacterViewModel
    """Pass it to `update_request_cards`, because an open request displays the sheet's values."""

    @property
    def after(self) -> Character:
        return self.character_view.character


async def save_sheet_change(
    context: TableContext, before: Character, sheet: Sheet, description: str, reason: str = ""
) -> SheetChange:
    """Save `sheet` on the character `before`, and log `description` with the changed values."""
    after = save_character(context, replace(before, posted_sheet=sheet))
    changes = ", ".join(diff.diff_values(before.evaluator, after.evaluator))
    record_event(context, f"{description}: {changes}" if changes else description, after, reason)
    return SheetChange(before, await build_change_view(context, before, after))
