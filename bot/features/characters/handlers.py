"""Display a character's view model and synchronize its public request cards."""

from contextlib import suppress
from copy import replace

from bot.features.characters.creation.cards.draft import build_draft_card
from bot.features.characters.requests.cards.request import build_request_card
from bot.features.characters.requests.service import submission as submission_service
from bot.features.characters.service import CharacterViewModel
from bot.features.characters.sheets.cards.display import build_private_sheet_card
from bot.ui.card_updates import edit_or_repost_card
from bot.ui.components import Card, build_message_card
from bot.ui.error_reporting import echo_modal_values
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_stale_state
from rules.character.model import CharacterStatus
from rules.character.request import Request
from rules.common.errors import UserError

_REQUEST_POST_FAILURE_HINT = "GMs can still see it with /gm queue."


async def show_character(
    context: InteractionContext, view_model: CharacterViewModel, card: Card | None = None
) -> None:
    """Show the caller `card`, by default the draft or sheet card, then update the request cards."""
    character = view_model.character
    is_own_draft = (
        character.status is CharacterStatus.DRAFT and view_model.viewer_id == character.player_id
    )
    await context.update_or_send_ephemeral(
        card or build_character_card(view_model), subject_id=character.id if is_own_draft else None
    )
    await update_request_cards(context, view_model)


@handle_stale_state(CharacterViewModel)
async def show_current_character(
    context: InteractionContext, view_model: CharacterViewModel, notice: str
) -> None:
    await show_character(context, replace(view_model, notice=notice))
    await echo_modal_values(context)


def build_character_card(view_model: CharacterViewModel, page: int | None = None) -> Card:
    status = view_model.character.status
    if status is CharacterStatus.DELETED:
        return build_message_card(
            "That character is no longer at this table. Use /roll-stats to go on."
        )
    if status is CharacterStatus.DRAFT:
        return build_draft_card(view_model, page)
    return build_private_sheet_card(view_model, page or 0)


async def refresh_owner_card(context: InteractionContext, view_model: CharacterViewModel) -> None:
    """Update the owner's ephemeral card after another user's action."""
    character = view_model.character
    owner_view = replace(view_model, viewer_id=character.player_id, viewer_is_gm=False, notice="")
    card = (
        build_message_card("A GM discarded this draft. /roll-stats starts a new one.")
        if character.status is CharacterStatus.DELETED
        else build_character_card(owner_view)
    )
    await context.refresh_ephemeral(character.id, card)


async def update_request_cards(
    context: InteractionContext, view_model: CharacterViewModel, *, skip_source: bool = False
) -> None:
    """Edit the card of each changed request, and post a card for an open request that has none.

    Set `skip_source` if the interaction's source message is already updated.
    """
    for related_view in view_model.related_views:
        await update_request_cards(context, related_view)
    table = view_model.table
    for request in view_model.changed_requests:
        if skip_source and request.card and request.card == context.source_reference:
            continue
        if request.is_open:
            channel_id = table.house_rules.request_channel
            await publish_request_card(context, view_model, request, channel_id)
        elif request.card:
            card = build_request_card(table, view_model.character, request)
            await context.edit_message(request.card, card)


async def publish_request_card(
    context: InteractionContext,
    view_model: CharacterViewModel,
    request: Request,
    channel_id: int | None,
) -> None:
    """Edit the card of `request`, or post it in `channel_id` and store the message's location."""
    table, character = view_model.table, view_model.character
    card = build_request_card(table, character, request)
    message_reference = await edit_or_repost_card(
        context,
        card,
        request.card,
        channel_id=channel_id,
        failure_advice=_REQUEST_POST_FAILURE_HINT,
    )
    if message_reference is None:
        return
    # The request is saved and its buttons work, so a failure here must not be reported as its own.
    with suppress(UserError):
        character = await submission_service.record_request_message(
            context.caller, character.id, request.id, message_reference
        )
    for current_request in character.requests:
        # A concurrent change could not edit the card, because its location was not yet stored.
        if current_request.id == request.id and current_request.revision != request.revision:
            await context.edit_message(
                message_reference, build_request_card(table, character, current_request)
            )
