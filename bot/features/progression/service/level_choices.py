"""Make the choices that a level leaves open."""

from collections.abc import Sequence
from copy import replace

from bot.application import character_lookup
from bot.application.authorization import require_playable_character
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import (
    STALE_CARD_NOTICE,
    CharacterViewModel,
    build_view_model,
    save_character_change,
)
from bot.features.characters.state import CharacterRevision
from rules.common.errors import UserError
from rules.sheet import diff, growth, level_choices


@read_transaction
async def get_choices_view(context: TableContext, character_id: int) -> CharacterViewModel:
    character = await character_lookup.get_posted_character(context, character_id)
    require_playable_character(context, character)
    if not level_choices.list_level_choices(character.evaluator):
        raise UserError(f"{character.name} has nothing left to choose. /sheet shows the sheet.")
    return await build_view_model(context, character)


@deduplicated_write
async def apply_choice(
    context: TableContext,
    character_revision: CharacterRevision,
    question_index: int,
    answers: Sequence[str],
) -> CharacterViewModel:
    character = await character_lookup.get_posted_character(context, character_revision.id)
    require_playable_character(context, character)
    questions = level_choices.list_level_choices(character.evaluator)
    if character.revision != character_revision.revision or question_index >= len(questions):
        return await build_view_model(context, character, STALE_CARD_NOTICE)
    if character.proposal:
        raise UserError(
            f"A change to {character.name}'s choices waits for approval. Have it approved, or drop"
            " it with /character edit, then choose again."
        )
    question = questions[question_index]
    sheet = level_choices.apply_level_choice(
        character.evaluator, question, answers, context.roll_recorder
    )
    old_keys = growth.list_rolled_keys(character.system, character.evaluator.sheet)
    if old_keys - growth.list_rolled_keys(character.system, sheet) and not context.is_gm:
        raise UserError(
            "This level's dice are already rolled, and that choice would replace them. Ask a GM to"
            f" make it from {character.name}'s /sheet."
        )
    after = replace(character, posted_sheet=sheet)
    description = f"{question.label.rpartition(': ')[2]}: {', '.join(answers)}"
    changes = ", ".join(diff.diff_values(character.evaluator, after.evaluator)[:12])
    notice = f"{description}. {changes}".rstrip()
    return await save_character_change(context, character, after, f"chose {notice}", notice)
