"""Convert a completed draft into the player's active character."""

from copy import replace

from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write
from bot.features.characters.creation.service.draft_steps import load_current_draft
from bot.features.characters.creation.state import PaperEntry
from bot.features.characters.service import (
    CharacterViewModel,
    build_stale_error,
    save_character_change,
)
from bot.features.characters.state import CharacterRevision
from rules.character.draft import PAPER_SOURCE
from rules.character.model import Character, CharacterStatus
from rules.creation import request_lifecycle, steps
from rules.creation.paper_entry import PaperSheet
from storage.queries import card_states, rolls


@deduplicated_write
async def post_draft(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    character = await load_current_draft(context, character_revision)
    if request_lifecycle.is_awaiting_approval(character, context.table):
        raise await build_stale_error(context, character)
    return await save_character_change(
        context, character, activate_draft(context, character), "posted the sheet"
    )


def activate_draft(context: TableContext, character: Character) -> Character:
    """Return `character` as a living, active character with its final sheet, without saving it.

    Publish the draft's rolls.
    """
    sheet = steps.finalize_sheet(character.system, character.draft, context.roll_recorder)
    if character.draft.import_source == PAPER_SOURCE:
        entry = PaperEntry(character.player_id, character.system.id, PaperSheet())
        card_states.delete_state(context.tx, context.table.id, entry)
    rolls.publish_draft_rolls(context.tx, character.id)
    return replace(
        character,
        status=CharacterStatus.LIVING,
        active=True,
        posted_sheet=sheet,
        rolled_on_posting=context.has_unrecorded_roll,
    )
