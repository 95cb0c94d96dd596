"""Player operations on their own draft."""

from collections.abc import Callable, Mapping, Sequence
from copy import replace

from bot.application import authorization, character_lookup
from bot.application.table_context import TableContext
from bot.application.transactions import deduplicated_write, read_transaction
from bot.features.characters.service import (
    CharacterViewModel,
    build_stale_error,
    build_view_model,
    require_current_revision,
    save_character_change,
)
from bot.features.characters.state import CharacterRevision
from rules.character.draft import Draft, DraftStage
from rules.character.model import Character, CharacterStatus
from rules.creation import grants, steps
from rules.game_system.system import GameSystem
from rules.sheet.questions import build_questions


async def load_own_draft(context: TableContext, character_id: int) -> Character:
    """Load the caller's character, or raise `StaleStateError` if it is no longer a draft."""
    character = await character_lookup.get_character(context, character_id)
    authorization.require_owner(context, character)
    if character.status is not CharacterStatus.DRAFT:
        raise await build_stale_error(context, character)
    return character


async def load_current_draft(
    context: TableContext, character_revision: CharacterRevision
) -> Character:
    """Load the caller's draft, or raise `StaleStateError` if its revision has changed."""
    character = await load_own_draft(context, character_revision.id)
    await require_current_revision(context, character, character_revision)
    return character


async def _apply_step(
    context: TableContext,
    character_revision: CharacterRevision,
    update_draft: Callable[[GameSystem, Draft], Draft],
    event_text: str = "",
) -> CharacterViewModel:
    character = await load_current_draft(context, character_revision)
    draft = update_draft(character.system, character.draft)
    return await save_character_change(
        context, character, replace(character, draft=draft), event_text
    )


def _add_house_grants(context: TableContext, draft: Draft) -> Draft:
    return grants.add_automatic_grants(
        draft, context.table.house_rules, context.caller.interaction_id
    )


@read_transaction
async def get_draft_view(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    return await build_view_model(context, await load_current_draft(context, character_revision))


@read_transaction
async def get_latest_draft_view(context: TableContext, character_id: int) -> CharacterViewModel:
    return await build_view_model(context, await load_own_draft(context, character_id))


@deduplicated_write
async def generate_scores(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    return await _apply_step(
        context,
        character_revision,
        lambda system, draft: _add_house_grants(
            context, steps.generate_scores(system, draft, context.roll_recorder)
        ),
    )


@deduplicated_write
async def reroll_scores(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    def update_draft(system: GameSystem, draft: Draft) -> Draft:
        return _add_house_grants(
            context, grants.reroll_scores(system, draft, context.roll_recorder)
        )

    return await _apply_step(context, character_revision, update_draft, "re-rolled the scores")


@deduplicated_write
async def swap_scores(
    context: TableContext, character_revision: CharacterRevision, first_stat: str, second_stat: str
) -> CharacterViewModel:
    event_text = f"swapped {first_stat} and {second_stat}"
    return await _apply_step(
        context,
        character_revision,
        lambda system, draft: grants.swap_scores(system, draft, first_stat, second_stat),
        event_text,
    )


@deduplicated_write
async def undo_swap(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    return await _apply_step(context, character_revision, grants.undo_swap, "undid a swap")


@deduplicated_write
async def roll_d6(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    event_text = "rolled the d6 of re-rolls"
    return await _apply_step(
        context,
        character_revision,
        lambda system, draft: grants.roll_d6(system, draft, context.roll_recorder),
        event_text,
    )


@deduplicated_write
async def reroll_die(
    context: TableContext, character_revision: CharacterRevision, roll_index: int
) -> CharacterViewModel:
    character = await load_current_draft(context, character_revision)
    draft = grants.reroll_die(character.system, character.draft, roll_index, context.roll_recorder)
    old_total, new_total = (
        steps.get_scores(draft_version).rolls[roll_index].total
        for draft_version in (character.draft, draft)
    )
    after = replace(character, draft=draft)
    return await save_character_change(
        context,
        character,
        after,
        "re-rolled a die",
        f"You re-rolled the {old_total} and got {new_total}.",
    )


@deduplicated_write
async def advance_stage(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    return await _apply_step(context, character_revision, steps.advance_stage)


@deduplicated_write
async def revisit_scores(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    return await _apply_step(context, character_revision, steps.revisit_scores)


@deduplicated_write
async def assign_score(
    context: TableContext, character_revision: CharacterRevision, stat_index: int
) -> CharacterViewModel:
    return await _apply_step(
        context,
        character_revision,
        lambda system, draft: steps.assign_next_score(
            system, draft, system.score_constraints.stats[stat_index]
        ),
    )


@deduplicated_write
async def undo_assignment(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    return await _apply_step(context, character_revision, steps.undo_assignment)


@deduplicated_write
async def spend_points(
    context: TableContext, character_revision: CharacterRevision, stat_index: int, delta: int
) -> CharacterViewModel:
    return await _apply_step(
        context,
        character_revision,
        lambda system, draft: steps.spend_points(
            system, draft, system.score_constraints.stats[stat_index], delta
        ),
    )


@deduplicated_write
async def enter_scores(
    context: TableContext, character_id: int, input_text: str
) -> CharacterViewModel:
    """Apply the scores in `input_text` to the latest draft, without a revision check."""
    character = await load_own_draft(context, character_id)
    draft = steps.enter_scores(character.system, character.draft, input_text)
    return await save_character_change(context, character, replace(character, draft=draft))


@deduplicated_write
async def select_options(
    context: TableContext,
    character_revision: CharacterRevision,
    question_index: int,
    options: Sequence[str],
) -> CharacterViewModel:
    def update_draft(system: GameSystem, draft: Draft) -> Draft:
        label = build_questions(system, draft.sheet)[question_index].label
        return steps.apply_answers(system, draft, {label: options})

    return await _apply_step(context, character_revision, update_draft)


@deduplicated_write
async def save_answers(
    context: TableContext,
    character_revision: CharacterRevision,
    answers: Mapping[str, Sequence[str]],
    *,
    confirm_scores: bool,
) -> CharacterViewModel:
    """Save the `answers` from a modal.

    With `confirm_scores`, also confirm the scores, unless the draft changed while the modal was
    open.
    """
    character = await load_own_draft(context, character_revision.id)
    system, is_current = character.system, character.revision == character_revision.revision
    draft = steps.apply_answers(system, character.draft, answers)
    if (
        confirm_scores
        and is_current
        and character.stage in (DraftStage.DICE, DraftStage.ALLOCATION)
    ):
        draft = steps.advance_stage(system, draft)
    notice = (
        "Saved. Your draft changed while you typed." if confirm_scores and not is_current else ""
    )
    return await save_character_change(
        context, character, replace(character, draft=draft), notice=notice
    )


@deduplicated_write
async def restart_draft(
    context: TableContext, character_revision: CharacterRevision
) -> CharacterViewModel:
    return await _apply_step(context, character_revision, grants.restart_draft, "started again")
