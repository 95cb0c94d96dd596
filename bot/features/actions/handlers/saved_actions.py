"""Handlers for /action."""

from bot.features.actions.cards.saved_actions import build_saved_action_card
from bot.features.actions.service import saved_actions as saved_actions_service
from bot.features.actions.service.saved_actions import SavedActionViewModel
from bot.features.characters.handlers import update_request_cards
from bot.ui.interaction_context import InteractionContext
from rules.sheet.model import SavedAction


async def handle_add_command(
    context: InteractionContext, owner_name: str | None, name: str, action: SavedAction
) -> None:
    view = await saved_actions_service.add_action(context.caller, owner_name, name, action)
    await _send_card(context, view)


async def handle_remove_command(
    context: InteractionContext, owner_name: str | None, name: str
) -> None:
    await _send_card(
        context, await saved_actions_service.remove_action(context.caller, owner_name, name)
    )


async def _send_card(context: InteractionContext, view: SavedActionViewModel) -> None:
    card = build_saved_action_card(view)
    if view.participant.player_id:
        await context.send_public(card, failure_advice="/sheet shows the change.")
    else:
        await context.send_ephemeral(card)
    for character_view in view.saved_changes.character_views:
        await update_request_cards(context, character_view)
