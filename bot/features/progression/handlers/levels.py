"""Handlers for /gm level-up and the buttons on its card."""

from bot.features.characters.handlers import update_request_cards
from bot.features.characters.undo.handlers import show_undone_card
from bot.features.progression import routes
from bot.features.progression.cards.levels import build_level_up_card
from bot.features.progression.service import levels as levels_service
from bot.ui.card_updates import HISTORY_HINT
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def handle_level_up_command(context: InteractionContext, character_name: str | None) -> None:
    view = await levels_service.apply_level_up(context.caller, character_name)
    await context.send_public(build_level_up_card(view), failure_advice=HISTORY_HINT)
    for sheet_change in view.sheet_changes:
        await update_request_cards(context, sheet_change.character_view)


@handle_component(routes.UNDO_LEVEL_UP)
async def handle_level_undo_button(context: InteractionContext, level_up_id: int) -> None:
    view = await levels_service.undo_released_level_up(context.caller, level_up_id)
    await show_undone_card(context, view)
