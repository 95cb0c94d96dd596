"""Edit a posted sheet."""

from collections.abc import Mapping, Sequence
from copy import replace

from bot.application import authorization, character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import (
    STALE_CARD_NOTICE,
    CharacterViewModel,
    build_view_model,
    save_character_change,
)
from bot.features.characters.state import CharacterRevision
from rules.character import editing
from rules.character.model import Character
from rules.common.line_parsing import parse_integer
from rules.sheet.questions import build_questions


@read_transaction
async def get_editor_view(context: TableContext, character_id: int) -> CharacterViewModel:
    return await build_view_model(context, await _load_editable_character(context, character_id))


@deduplicated_write
async def save_answers(
    context: TableContext,
    character_id: int,
    answers: Mapping[str, Sequence[str]],
    checksums: Sequence[str] = (),
) -> CharacterViewModel:
    """Apply the `answers` from an edit modal.

    `checksums` identify the field values when the modal opened, so that newer edits are preserved.
    """
    character = await _load_editable_character(context, character_id)
    return await _apply_answers(
        context, character, editing.merge_concurrent_edits(character, answers, checksums)
    )


@deduplicated_write
async def select_options(
    context: TableContext,
    character_revision: CharacterRevision,
    question_index: int,
    options: Sequence[str],
) -> CharacterViewModel:
    character = await _load_editable_character(context, character_revision.id)
    if character.revision != character_revision.revision:
        return await build_view_model(context, character, STALE_CARD_NOTICE)
    questions = build_questions(character.system, editing.get_edited_sheet(character))
    return await _apply_answers(context, character, {questions[question_index].label: options})


@deduplicated_write
async def override_values(
    context: TableContext, character_id: int, input_texts: Mapping[str, str]
) -> CharacterViewModel:
    """Override the settable values. A blank entry in `input_texts` restores the formula."""
    character = await _load_editable_character(context, character_id)
    overrides, changes = dict(character.sheet.set_values), []
    for name, definition in character.system.file.values.items():
        if definition.settable and name in input_texts:
            previous_value = overrides.pop(name, None)
            if input_texts[name].strip():
                overrides[name] = parse_integer(input_texts[name], name)
            if overrides.get(name) != previous_value:
                changes.append(f"set {name} to {overrides.get(name, 'its formula')}")
    after = replace(
        character, posted_sheet=replace(character.sheet, set_values=frozendict(overrides))
    )
    return await save_character_change(context, character, after, ", ".join(changes), "Saved.")


@deduplicated_write
async def discard_proposal(context: TableContext, character_id: int) -> CharacterViewModel:
    character = await _load_editable_character(context, character_id)
    return await save_character_change(context, character, replace(character, proposal=None))


@deduplicated_write
async def approve_proposal(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    """Apply the pending proposal without a request. The caller must be a GM."""
    character = await _load_editable_character(context, character_revision.id)
    authorization.require_gm(context, "approve a change")
    if character.revision != character_revision.revision or character.proposal is None:
        return await build_view_model(context, character, STALE_CARD_NOTICE)
    event_text = f"changed {'; '.join(editing.describe_proposal(character))}"
    after = editing.accept_proposal(character, context.roll_recorder)
    return await save_character_change(
        context, character, after, event_text, "The change is on the sheet."
    )


async def _load_editable_character(context: TableContext, character_id: int) -> Character:
    character = await character_lookup.get_posted_character(context, character_id)
    authorization.require_playable_character(context, character)
    return character


async def _apply_answers(
    context: TableContext, character: Character, answers: Mapping[str, Sequence[str]]
) -> CharacterViewModel:
    after = editing.edit_profile(character, answers)
    old_answers = {
        question.label: question.answers
        for question in build_questions(character.system, character.sheet)
    }
    new_answers = {
        question.label: question.answers
        for question in build_questions(character.system, after.sheet)
    }
    edited_labels = [label for label in new_answers if new_answers[label] != old_answers.get(label)]
    event_text = f"edited {', '.join(edited_labels)}" if edited_labels else ""
    return await save_character_change(
        context, character, after, event_text, "Saved." if edited_labels else ""
    )
