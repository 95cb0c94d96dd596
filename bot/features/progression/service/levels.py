"""Apply and undo level-ups."""

from dataclasses import dataclass

from bot.application import party_lookup
from bot.application.authorization import require_gm
from bot.application.errors import ObsoleteControlError
from bot.application.roll_recording import record_roll
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.undo.service import (
    UndoViewModel,
    find_record,
    record_undo,
    revert_record,
)
from bot.features.characters.undo.state import TargetPatch, UndoRecord
from bot.features.progression.service.sheet_changes import SheetChange, save_sheet_change
from bot.features.progression.state import LevelUp
from rules.character.model import Character
from rules.rolls.model import Roll, RollMetadata
from rules.sheet import growth
from rules.sheet.undo import SheetPatch
from storage.queries import card_states


@dataclass(frozen=True, slots=True)
class LevelUpViewModel:
    undo_id: int | None
    sheet_changes: list[SheetChange]
    skipped_characters: list[Character]
    """Characters at their game's maximum level, or whose game has no levels."""
    roll: Roll | None


@deduplicated_write
async def apply_level_up(context: TableContext, character_name: str | None) -> LevelUpViewModel:
    """Add one level to `character_name`, or to each eligible character in the party."""
    require_gm(context, "give a level")
    targets = await party_lookup.resolve_character_or_party(context, character_name)
    # If no character is eligible, levelling the first one raises the error that explains why.
    eligible_characters = [
        character for character in targets if character.sheet.level < character.system.max_level
    ] or targets[:1]
    sheet_changes = []
    for character in eligible_characters:
        with context.roll_recorder.attribute_to_character(character.id):
            sheet = growth.apply_level_up(character.system, character.sheet, context.roll_recorder)
        sheet_changes.append(
            await save_sheet_change(context, character, sheet, f"gave level {sheet.level}")
        )
    subject = eligible_characters[0] if len(eligible_characters) == 1 else None
    roll = (
        record_roll(context, RollMetadata(title="A new level"), subject)
        if context.has_unrecorded_roll
        else None
    )
    pairs = [(change.before, change.after) for change in sheet_changes]
    undo_id = record_undo(context, "Level up", pairs, allows_partial=True)
    eligible_ids = {character.id for character in eligible_characters}
    return LevelUpViewModel(
        undo_id,
        sheet_changes,
        [character for character in targets if character.id not in eligible_ids],
        roll,
    )


@deduplicated_write
async def undo_released_level_up(context: TableContext, level_up_id: int) -> UndoViewModel:
    """Undo a level from a card that version 0.1.0 posted."""
    require_gm(context, "undo a level")
    if stored_record := await find_record(context, level_up_id):
        return await revert_record(context, stored_record)
    level_up = await card_states.get_state(context.tx, context.table.id, LevelUp, level_up_id)
    if level_up is None:
        raise ObsoleteControlError(
            "That level is undone, or too old to undo. /gm history shows which."
        )
    living_characters = await party_lookup.get_living_characters(
        context, (gain.character_id for gain in level_up.gains)
    )
    patches = []
    for gain in level_up.gains:
        if character := living_characters.get(gain.character_id):
            results = {key: character.sheet.fixed.get(key) for key in gain.keys}
            patch = SheetPatch(
                {"level": gain.level - 1, "fixed": {}}, {"level": gain.level, "fixed": results}
            )
            patches.append(TargetPatch(character.id, patch))
    record = UndoRecord(level_up_id, "Level up", tuple(patches), allows_partial=True)
    return await revert_record(context, record)
