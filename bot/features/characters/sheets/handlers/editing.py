"""Handlers for editing a posted sheet."""

from bot.features.characters.creation.cards.questions import (
    build_question_modal,
    paginate_modal_questions,
)
from bot.features.characters.handlers import show_character
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets import routes
from bot.features.characters.sheets.cards.editing import build_edit_card, build_overrides_modal
from bot.features.characters.sheets.service import editing as editing_service
from bot.features.characters.sheets.service import roster as roster_service
from bot.features.characters.state import CharacterRevision
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component, handle_modal
from rules.character.editing import compute_field_checksum, get_edited_sheet
from rules.sheet.questions import QuestionLocation, build_questions


async def edit_character(context: InteractionContext, character_name: str | None) -> None:
    view_model = await roster_service.find_controlled_character(context.caller, character_name)
    view_model = await editing_service.get_editor_view(context.caller, view_model.character.id)
    await _show_editor(context, view_model)


@handle_component(routes.SHOW_EDITOR_PAGE)
async def show_editor_page(context: InteractionContext, character_id: int, page: int) -> None:
    view_model = await editing_service.get_editor_view(context.caller, character_id)
    await context.update_or_send_ephemeral(build_edit_card(view_model, page))


@handle_component(routes.SELECT_OPTIONS)
async def select_options(
    context: InteractionContext, character_revision: CharacterRevision, question_index: int
) -> None:
    view_model = await editing_service.select_options(
        context.caller, character_revision, question_index, context.selected_values
    )
    await _show_editor(context, view_model)


@handle_component(routes.OPEN_QUESTION_MODAL)
async def open_question_modal(
    context: InteractionContext, character_id: int, location: QuestionLocation, page: int
) -> None:
    character = (await editing_service.get_editor_view(context.caller, character_id)).character
    profile_questions = build_questions(character.system, get_edited_sheet(character))
    modal = build_question_modal(
        profile_questions, location, page, character.system.score_constraints.stats[0]
    )
    if not context.prefill_values:
        checksums = (
            compute_field_checksum(question.label, question.answers)
            for question in paginate_modal_questions(profile_questions, location)[page]
        )
        context.custom_id = routes.SUBMIT_ANSWERS(character_id, location, page, ".".join(checksums))
    await context.open_modal(modal)


@handle_modal(routes.SUBMIT_ANSWERS)
async def submit_answers(
    context: InteractionContext,
    character_id: int,
    _location: QuestionLocation,
    _page: int,
    checksums: str,
) -> None:
    view_model = await editing_service.save_answers(
        context.caller, character_id, context.modal_values, checksums.split(".")
    )
    await _show_editor(context, view_model)


@handle_component(routes.OVERRIDE_VALUES)
async def open_overrides_modal(context: InteractionContext, character_id: int) -> None:
    view_model = await editing_service.get_editor_view(context.caller, character_id)
    await context.open_modal(build_overrides_modal(view_model.character))


@handle_modal(routes.OVERRIDE_VALUES)
async def submit_overrides(context: InteractionContext, character_id: int) -> None:
    input_texts = {name: "".join(values) for name, values in context.modal_values.items()}
    view_model = await editing_service.override_values(context.caller, character_id, input_texts)
    await _show_editor(context, view_model)


@handle_component(routes.DISCARD_PROPOSAL)
async def discard_proposal(context: InteractionContext, character_id: int) -> None:
    view_model = await editing_service.discard_proposal(context.caller, character_id)
    await _show_editor(context, view_model)


@handle_component(routes.APPROVE_PROPOSAL)
async def approve_proposal(
    context: InteractionContext, character_revision: CharacterRevision
) -> None:
    view_model = await editing_service.approve_proposal(context.caller, character_revision)
    await _show_editor(context, view_model)


async def _show_editor(context: InteractionContext, view_model: CharacterViewModel) -> None:
    await show_character(context, view_model, build_edit_card(view_model))
