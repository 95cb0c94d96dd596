"""Handlers for a player's operations on a request."""

from bot.features.characters.creation.cards.character_limit import build_character_limit_card
from bot.features.characters.handlers import show_character
from bot.features.characters.requests import routes
from bot.features.characters.requests.service import submission as submission_service
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets.cards.editing import build_edit_card
from bot.features.characters.state import CharacterRevision
from bot.ui.interaction_context import InteractionContext
from bot.ui.modals import Modal, build_text_field
from bot.ui.router import handle_component, handle_modal
from rules.character.request import RequestType


@handle_component(routes.SUBMIT_REQUEST)
async def submit_request(
    context: InteractionContext, character_revision: CharacterRevision
) -> None:
    view_model = await submission_service.submit_request(context.caller, character_revision)
    await _show_source_card(context, view_model)


@handle_component(routes.SUBMIT_CHANGE_REQUEST)
async def submit_change_request(
    context: InteractionContext, character_revision: CharacterRevision
) -> None:
    view_model = await submission_service.submit_request(
        context.caller, character_revision, is_sheet_change=True
    )
    await _show_source_card(context, view_model)


@handle_component(routes.EDIT_NOTE)
async def open_note_modal(context: InteractionContext, character_id: int) -> None:
    note = await submission_service.get_request_note(context.caller, character_id)
    hint = "It goes on the request card, where everyone can read it."
    field = build_text_field(
        "Note", note, key=routes.NOTE_KEY, required=False, multiline=True, description=hint
    )
    await context.open_modal(Modal("A note for the GM", [field]))


@handle_modal(routes.EDIT_NOTE)
async def submit_note(context: InteractionContext, character_id: int) -> None:
    view_model = await submission_service.set_request_note(
        context.caller, character_id, context.get_modal_value(routes.NOTE_KEY)
    )
    await _show_source_card(context, view_model)


@handle_component(routes.WITHDRAW_REQUEST)
async def withdraw_request(context: InteractionContext, character_id: int) -> None:
    view_model = await submission_service.withdraw_request(context.caller, character_id)
    await _show_source_card(context, view_model)


async def _show_source_card(context: InteractionContext, view_model: CharacterViewModel) -> None:
    """Show the updated version of the card from which the player submitted the request."""
    card_builders = {
        RequestType.RESTART: build_character_limit_card,
        RequestType.CHANGE: build_edit_card,
    }
    card_builder = card_builders.get(view_model.changed_requests[-1].request_type)
    await show_character(context, view_model, card_builder(view_model) if card_builder else None)
