"""Handlers for /gm history and its pagination."""

from bot.features.tables import routes
from bot.features.tables.cards.history import build_history_card
from bot.features.tables.service import history as history_service
from bot.features.tables.state import PageCursor
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def show_history(context: InteractionContext, character_name: str | None) -> None:
    view = await history_service.get_latest_history(context.caller, character_name)
    await context.update_or_send_ephemeral(build_history_card(view))


@handle_component(routes.SHOW_HISTORY_PAGE)
async def show_history_page(
    context: InteractionContext, character_id: int, cursor: PageCursor
) -> None:
    view = await history_service.get_history_page(context.caller, character_id, cursor)
    await context.update_or_send_ephemeral(build_history_card(view))
