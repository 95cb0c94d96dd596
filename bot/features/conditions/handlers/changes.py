"""Handlers for /condition."""

from bot.features.actions.handlers.uses import send_use_card
from bot.features.characters.handlers import update_request_cards
from bot.features.conditions.cards import build_change_card
from bot.features.conditions.service import changes as changes_service
from bot.features.conditions.service.changes import ConditionsViewModel
from bot.ui.interaction_context import InteractionContext

_POST_FAILURE_HINT = "/sheet shows the conditions."


async def handle_add_command(
    context: InteractionContext, name: str, target_names: str | None, rounds: int | None
) -> None:
    view = await changes_service.add_condition(context.caller, name, target_names, rounds)
    if isinstance(view, ConditionsViewModel):
        await _show_changes(context, view)
    else:
        await send_use_card(context, view)


async def handle_remove_command(
    context: InteractionContext, name: str, target_names: str | None
) -> None:
    view = await changes_service.remove_condition(context.caller, name, target_names)
    await _show_changes(context, view)


async def _show_changes(context: InteractionContext, view: ConditionsViewModel) -> None:
    await context.send_public(build_change_card(view), failure_advice=_POST_FAILURE_HINT)
    for character_view in view.saved.character_views:
        await update_request_cards(context, character_view)
