"""Handlers for a GM's operations on requests."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.application.errors import NotFoundError
from bot.features.characters.creation.handlers.draft_steps import SHEET_POST_FAILURE_HINT
from bot.features.characters.handlers import (
    publish_request_card,
    refresh_owner_card,
    update_request_cards,
)
from bot.features.characters.requests import routes
from bot.features.characters.requests.cards.decisions import (
    REVERSED_NOTIFICATION_CARD,
    build_reversal_notification,
    build_ruling_notification,
    build_stale_ruling_card,
)
from bot.features.characters.requests.cards.queue import build_decided_queue_card, build_queue_card
from bot.features.characters.requests.cards.request import (
    ERASED_REQUEST_CARD,
    RULING_LABELS,
    build_request_card,
)
from bot.features.characters.requests.service import rulings as rulings_service
from bot.features.characters.requests.service import submission as submission_service
from bot.features.characters.requests.service.rulings import RULING_DESCRIPTIONS, RequestViewModel
from bot.features.characters.requests.state import RequestRevision
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets.cards.display import build_public_sheet_card
from bot.ui.components import AccentColor, build_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.modals import Modal, build_text_field
from bot.ui.router import handle_component, handle_modal, handle_stale_state
from bot.ui.text import format_mention
from rules.character.request import Request, RequestType
from rules.common.errors import UserError
from rules.game_system.ruling import Ruling

_NOTIFICATION_FAILURE_HINT = "Tell the player to use /roll-stats or /sheet."


async def show_queue(context: InteractionContext, request_id: int = 0) -> None:
    table, entries = await rulings_service.get_request_queue(context.caller)
    await context.update_or_send_ephemeral(build_queue_card(table, entries, request_id))


@handle_component(routes.OPEN_QUEUE)
async def reopen_queue(context: InteractionContext) -> None:
    await show_queue(context)


@handle_component(routes.SELECT_REQUEST)
async def select_request(context: InteractionContext) -> None:
    await show_queue(context, int(context.selected_values[0]))


@handle_component(routes.DECIDE_REQUEST)
async def decide_request(
    context: InteractionContext, request_revision: RequestRevision, ruling: Ruling
) -> None:
    await _apply_ruling(context, request_revision, ruling)


@handle_component(routes.REJECT_REQUEST)
async def open_rejection_modal(
    context: InteractionContext, request_revision: RequestRevision, ruling: Ruling
) -> None:
    async with _clear_card_if_erased(context):
        await rulings_service.require_current_request(context.caller, request_revision)
    hint = "Optional. Everyone can read it."
    field = build_text_field(
        "Note", key=routes.NOTE_KEY, required=False, multiline=True, description=hint
    )
    await context.open_modal(Modal(RULING_LABELS[ruling], [field]))


@handle_modal(routes.REJECT_REQUEST)
async def submit_rejection(
    context: InteractionContext, request_revision: RequestRevision, ruling: Ruling
) -> None:
    await _apply_ruling(context, request_revision, ruling, context.get_modal_value(routes.NOTE_KEY))


@handle_component(routes.REOPEN_REQUEST)
async def reopen_request(context: InteractionContext, request_revision: RequestRevision) -> None:
    async with _clear_card_if_erased(context):
        view_model, old_request = await rulings_service.reopen_request(
            context.caller, request_revision
        )
    character, request = view_model.character, _get_request(view_model, request_revision.id)
    await _update_source_card(context, view_model, request)
    if old_request.notification:
        await context.edit_message(old_request.notification, REVERSED_NOTIFICATION_CARD)
    await context.send_public(
        build_reversal_notification(character, request, context.caller.user_id),
        character.channel_id,
        failure_advice=_NOTIFICATION_FAILURE_HINT,
    )
    await update_request_cards(context, view_model, skip_source=True)
    await refresh_owner_card(context, view_model)


async def give_grant(context: InteractionContext, player_id: int, ruling: Ruling) -> None:
    view_model, request_id = await rulings_service.give_grant(context.caller, player_id, ruling)
    request = _get_request(view_model, request_id)
    await context.update_or_send_ephemeral(
        build_card(
            f"You {RULING_DESCRIPTIONS[ruling]} for {format_mention(player_id)}.",
            accent=AccentColor.SUCCESS,
        )
    )
    if request.is_unsolicited:
        await publish_request_card(context, view_model, request, view_model.character.channel_id)
    else:
        await _notify_player(context, view_model, request)
    await update_request_cards(context, view_model)
    await refresh_owner_card(context, view_model)


async def _apply_ruling(
    context: InteractionContext, request_revision: RequestRevision, ruling: Ruling, note: str = ""
) -> None:
    async with _clear_card_if_erased(context):
        view_model = await rulings_service.decide_request(
            context.caller, request_revision, ruling, note
        )
    request = _get_request(view_model, request_revision.id)
    await _update_source_card(context, view_model, request)
    await _notify_player(context, view_model, request)
    await update_request_cards(context, view_model, skip_source=True)
    await refresh_owner_card(context, view_model)


@handle_stale_state(RequestViewModel)
async def show_current_request(
    context: InteractionContext, view_model: RequestViewModel, reason: str
) -> None:
    """Update the source card, and tell the GM why the ruling was not applied."""
    request, note = view_model.request, context.get_modal_value(routes.NOTE_KEY)
    await _update_source_card(context, view_model.character_view, request)
    await context.send_ephemeral(build_stale_ruling_card(request, reason, note))


@asynccontextmanager
async def _clear_card_if_erased(context: InteractionContext) -> AsyncIterator[None]:
    """Clear a request card that outlived its character, because the erasure could not edit it."""
    try:
        yield
    except NotFoundError as error:
        source = None if context.is_source_ephemeral else context.source_reference
        if error.object_name == "character" and source:
            await context.try_edit_message(source, ERASED_REQUEST_CARD)
            # Reporting an `ObsoleteControlError` would restore the card with a disabled button.
            raise UserError(str(error)) from error
        raise


async def _update_source_card(
    context: InteractionContext, view_model: CharacterViewModel, request: Request
) -> None:
    table, character = view_model.table, view_model.character
    if context.source_reference and not context.is_source_ephemeral:
        await context.edit_message(
            context.source_reference, build_request_card(table, character, request)
        )
    else:
        await context.update_or_send_ephemeral(build_decided_queue_card(table, character, request))


async def _notify_player(
    context: InteractionContext, view_model: CharacterViewModel, request: Request
) -> None:
    character, decision = view_model.character, request.decision
    if decision is None:
        return
    if decision.ruling is Ruling.APPROVE and request.request_type is RequestType.APPROVAL:
        gm_mention = format_mention(decision.gm_id)
        intro_markdown = f"{gm_mention} approved your sheet, {format_mention(character.player_id)}."
        notification = build_public_sheet_card(character, intro_markdown, ping=True)
        failure_hint = SHEET_POST_FAILURE_HINT
    else:
        notification = build_ruling_notification(character, request.request_type, decision)
        failure_hint = _NOTIFICATION_FAILURE_HINT
    message_reference = await context.send_public(
        notification, character.channel_id, failure_advice=failure_hint
    )
    if message_reference and message_reference.channel_id != character.channel_id:
        await context.send_ephemeral(
            f"I couldn't post where the draft began, so it is here. {_NOTIFICATION_FAILURE_HINT}"
        )
    if message_reference and decision.ruling is not Ruling.APPROVE:
        with suppress(UserError):  # The ruling is saved, so a failure here is not its own.
            await submission_service.record_request_message(
                context.caller, character.id, request.id, message_reference, is_notification=True
            )


def _get_request(view_model: CharacterViewModel, request_id: int) -> Request:
    return next(request for request in view_model.character.requests if request.id == request_id)
