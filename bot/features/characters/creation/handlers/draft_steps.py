"""Handlers for the components and modals of a draft card."""

from typing import cast

from bot.application.errors import StaleStateError
from bot.features.characters.creation import routes
from bot.features.characters.creation.cards.allocation_stage import build_scores_modal
from bot.features.characters.creation.cards.dice_stage import build_keep_confirmation_card
from bot.features.characters.creation.cards.draft import build_choices_card, build_draft_card
from bot.features.characters.creation.cards.questions import build_question_modal
from bot.features.characters.creation.service import draft_steps as draft_steps_service
from bot.features.characters.creation.service import posting as posting_service
from bot.features.characters.handlers import (
    show_character,
    update_request_cards,
)
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets.cards.display import build_public_sheet_card, build_saved_card
from bot.features.characters.sheets.cards.editing import build_edit_card
from bot.features.characters.sheets.service import editing as editing_service
from bot.features.characters.state import CharacterRevision
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_modal
from rules.character.draft import DraftStage
from rules.character.model import CharacterStatus
from rules.sheet.questions import QuestionLocation, build_questions

SHEET_POST_FAILURE_HINT = "Use /sheet, then Post to table, to show it."


@handle_component(routes.SHOW_DRAFT_PAGE)
async def show_draft_page(context: InteractionContext, character_id: int, page: int) -> None:

    view_model = await draft_steps_service.get_latest_draft_view(context.caller, character_id)
    card = build_draft_card(view_model, None if page == routes.DEFAULT_PAGE else page)
    await show_character(context, view_model, card)


@handle_component(routes.GENERATE_SCORES)
async def generate_scores(
    context: InteractionContext, character_revision: CharacterRevision
) -> None:
    view_model = await draft_steps_service.generate_scores(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.REROLL_SCORES)
async def reroll_scores(context: InteractionContext, character_revision: CharacterRevision) -> None:
    view_model = await draft_steps_service.reroll_scores(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.SWAP_SCORES)
async def swap_scores(context: InteractionContext, character_revision: CharacterRevision) -> None:
    first_stat, second_stat = context.selected_values
    view_model = await draft_steps_service.swap_scores(
        context.caller, character_revision, first_stat, second_stat
    )
    await show_character(context, view_model)


@handle_component(routes.UNDO_SWAP)
async def undo_swap(context: InteractionContext, character_revision: CharacterRevision) -> None:
    view_model = await draft_steps_service.undo_swap(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.ROLL_D6)
async def roll_d6(context: InteractionContext, character_revision: CharacterRevision) -> None:
    view_model = await draft_steps_service.roll_d6(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.REROLL_DIE)
async def reroll_die(context: InteractionContext, character_revision: CharacterRevision) -> None:
    view_model = await draft_steps_service.reroll_die(
        context.caller, character_revision, int(context.selected_values[0])
    )
    await show_character(context, view_model)


@handle_component(routes.PROMPT_KEEP_CONFIRMATION)
async def prompt_keep_confirmation(
    context: InteractionContext, character_revision: CharacterRevision
) -> None:
    view_model = await draft_steps_service.get_draft_view(context.caller, character_revision)
    await show_character(context, view_model, build_keep_confirmation_card(view_model.character))


@handle_component(routes.ADVANCE_STAGE)
async def advance_stage(context: InteractionContext, character_revision: CharacterRevision) -> None:
    view_model = await draft_steps_service.advance_stage(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.REVISIT_SCORES)
async def revisit_scores(
    context: InteractionContext, character_revision: CharacterRevision
) -> None:
    view_model = await draft_steps_service.revisit_scores(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.ASSIGN_SCORE)
async def assign_score(
    context: InteractionContext, character_revision: CharacterRevision, stat_index: int
) -> None:
    view_model = await draft_steps_service.assign_score(
        context.caller, character_revision, stat_index
    )
    await show_character(context, view_model)


@handle_component(routes.UNDO_ASSIGNMENT)
async def undo_assignment(
    context: InteractionContext, character_revision: CharacterRevision
) -> None:
    view_model = await draft_steps_service.undo_assignment(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.SPEND_POINTS)
async def spend_points(
    context: InteractionContext,
    character_revision: CharacterRevision,
    stat_index: int,
    delta: int,
    page: int,
) -> None:
    view_model = await draft_steps_service.spend_points(
        context.caller, character_revision, stat_index, delta
    )
    await show_character(context, view_model, build_draft_card(view_model, page))


@handle_component(routes.ENTER_SCORES)
async def open_scores_modal(context: InteractionContext, character_id: int) -> None:
    view_model = await draft_steps_service.get_latest_draft_view(context.caller, character_id)
    await context.open_modal(build_scores_modal(view_model.character))


@handle_modal(routes.ENTER_SCORES)
async def submit_scores(context: InteractionContext, character_id: int) -> None:
    view_model = await draft_steps_service.enter_scores(
        context.caller, character_id, context.get_modal_value(routes.SCORES_KEY)
    )
    await show_character(context, view_model)


@handle_component(routes.SHOW_CHOICES)
async def show_choices(context: InteractionContext, character_id: int, page: int) -> None:
    view_model = await draft_steps_service.get_latest_draft_view(context.caller, character_id)
    is_finished = view_model.character.stage is DraftStage.PREVIEW
    card = build_choices_card(view_model, page) if is_finished else None
    await show_character(context, view_model, card)


@handle_component(routes.SELECT_OPTIONS)
async def select_options(
    context: InteractionContext, character_revision: CharacterRevision, question_index: int
) -> None:
    view_model = await draft_steps_service.select_options(
        context.caller, character_revision, question_index, context.selected_values
    )
    await show_character(context, view_model)


@handle_component(routes.OPEN_QUESTION_MODAL)
async def open_question_modal(
    context: InteractionContext,
    character_revision: CharacterRevision,
    _confirm_scores: bool,
    location: QuestionLocation,
    page: int,
) -> None:
    # The Fix button must restore the rejected input even if the draft's revision has changed.
    if context.prefill_values:
        view_model = await draft_steps_service.get_latest_draft_view(
            context.caller, character_revision.id
        )
    else:
        view_model = await draft_steps_service.get_draft_view(context.caller, character_revision)
    system, sheet = view_model.character.system, view_model.character.draft.sheet
    questions, first_stat = build_questions(system, sheet), system.score_constraints.stats[0]
    await context.open_modal(build_question_modal(questions, location, page, first_stat))


@handle_modal(routes.SUBMIT_ANSWERS)
async def submit_answers(
    context: InteractionContext, character_revision: CharacterRevision, confirm_scores: bool
) -> None:
    try:
        view_model = await draft_steps_service.save_answers(
            context.caller, character_revision, context.modal_values, confirm_scores=confirm_scores
        )
    except StaleStateError as error:
        current_view = cast("CharacterViewModel", error.view_model)
        if current_view.character.status is not CharacterStatus.LIVING:
            raise
        # A GM approved the sheet while the modal was open, so the answers are applied as an edit.
        view_model = await editing_service.save_answers(
            context.caller, character_revision.id, context.modal_values
        )
        await show_character(context, view_model, build_edit_card(view_model))
    else:
        await show_character(context, view_model)


@handle_component(routes.RESTART_DRAFT)
async def restart_draft(context: InteractionContext, character_revision: CharacterRevision) -> None:
    view_model = await draft_steps_service.restart_draft(context.caller, character_revision)
    await show_character(context, view_model)


@handle_component(routes.POST_DRAFT)
async def post_draft(context: InteractionContext, character_revision: CharacterRevision) -> None:
    view_model = await posting_service.post_draft(context.caller, character_revision)
    character = view_model.character
    await context.update_or_send_ephemeral(build_saved_card(character))
    await context.send_public(
        build_public_sheet_card(character), failure_advice=SHEET_POST_FAILURE_HINT
    )
    await update_request_cards(context, view_model)
