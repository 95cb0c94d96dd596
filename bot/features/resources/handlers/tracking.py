"""Handlers for /track: damage, healing and spending resources."""

from bot.application.caller import Caller
from bot.features.characters.handlers import update_request_cards
from bot.features.characters.undo.handlers import show_undone_card
from bot.features.participants.service.lookup import get_visible_participant
from bot.features.resources import routes
from bot.features.resources.cards.tracking import build_tracking_card
from bot.features.resources.service import released_undo
from bot.features.resources.service import tracking as tracking_service
from bot.features.resources.service.tracking import TrackingViewModel
from bot.ui.components import build_message_card
from bot.ui.interaction_context import InteractionContext
from bot.ui.redelivery import apply_or_get_original
from bot.ui.router import handle_component
from rules.sheet.resources import Direction

_POST_FAILURE_HINT = "/sheet shows the change."


async def handle_track_command(
    context: InteractionContext, character_name: str | None, resource: str, change_text: str
) -> None:
    caller = context.caller
    view = await apply_or_get_original(
        tracking_service.track_resource(caller, character_name, resource, change_text),
        lambda: tracking_service.get_original_result(caller, caller.interaction_id),
    )
    await _send_tracking_card(context, view)


@handle_component(routes.CHOOSE_DIRECTION)
async def handle_direction_button(
    context: InteractionContext, change_id: int, direction: Direction
) -> None:
    view = await apply_or_get_original(
        tracking_service.apply_pending_change(context.caller, change_id, direction),
        lambda: tracking_service.get_original_result(context.caller, change_id),
    )
    await context.update_or_send_ephemeral(
        build_message_card(f"Done: {view.tracked_change.applied_change}.")
    )
    await _send_tracking_card(context, view)


@handle_component(routes.UNDO_CHANGE)
async def handle_undo_button(context: InteractionContext, change_id: int) -> None:
    view = await released_undo.undo_tracked_change(context.caller, change_id)
    await show_undone_card(context, view)


async def get_resource_choices(caller: Caller, character_name: str | None) -> list[tuple[str, str]]:
    evaluator = (await get_visible_participant(caller, character_name)).evaluator
    return [(str(evaluator.get_resource(name)), name) for name in evaluator.trackable_names]


async def _send_tracking_card(context: InteractionContext, view: TrackingViewModel) -> None:
    if view.tracked_change.applied_change is None or view.participant.player_id is None:
        await context.send_ephemeral(build_tracking_card(view))
    else:
        await context.send_public(build_tracking_card(view), failure_advice=_POST_FAILURE_HINT)
    for character_view in view.character_views:
        await update_request_cards(context, character_view)
