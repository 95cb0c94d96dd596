"""Handlers for /dice luck and the components of its card."""

from bot.features.fairness import routes
from bot.features.fairness.cards.luck import build_luck_card
from bot.features.fairness.service import luck as luck_service
from bot.ui.interaction_context import InteractionContext
from bot.ui.router import handle_component


async def show_luck(
    context: InteractionContext, player_id: int, table_id: int | None = None, sides: int = 0
) -> None:
    view = await luck_service.compute_luck(context.caller, table_id, player_id, sides)
    await context.update_or_send_ephemeral(build_luck_card(view, context.caller.user_id))


@handle_component(routes.SHOW_LUCK)
async def change_luck_filter(context: InteractionContext, table_id: int, player_id: int) -> None:
    sides = int(context.selected_values[0]) if context.selected_values else 0
    await show_luck(context, player_id, table_id, sides)


@handle_component(routes.POST_LUCK)
async def post_luck(context: InteractionContext, table_id: int, player_id: int, sides: int) -> None:
    view = await luck_service.compute_luck(
        context.caller, table_id, player_id, sides, is_public=True
    )
    await context.send_public(build_luck_card(view))
