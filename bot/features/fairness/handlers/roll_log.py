"""Handlers for /dice log."""

from bot.features.fairness import routes
from bot.features.fairness.cards.roll_log import build_roll_log_card
from bot.features.fairness.service import roll_log as roll_log_service
from bot.features.fairness.state import RollLogQuery
from bot.features.rolls.handlers.rolls import show_recorded_roll
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def show_roll_log(
    context: InteractionContext,
    player_id: int | None,
    character_name: str | None,
    roll_number: int | None,
) -> None:
    page = await roll_log_service.search_roll_log(
        context.caller, player_id, character_name, roll_number
    )
    await context.update_or_send_ephemeral(build_roll_log_card(page))


@handle_component(routes.SHOW_LOG_PAGE)
async def show_roll_log_page(
    context: InteractionContext, query: RollLogQuery, start_number: int, newer: bool
) -> None:
    page = await roll_log_service.get_roll_log_page(
        context.caller, query, start_number, newer=newer
    )
    await context.update_or_send_ephemeral(build_roll_log_card(page))


@handle_component(routes.SHOW_ROLL)
async def show_selected_roll(context: InteractionContext) -> None:
    await show_recorded_roll(context, int(context.selected_values[0]))
